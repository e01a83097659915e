from threading import Event

from inrush_core import InrushError, task
from inrush_water.web.jobs import Jobs


def test_progress_is_seen_and_work_that_is_out_of_date_is_skipped():
    jobs, started, may_end, ran = Jobs(), Event(), Event(), []

    def slow():
        with task("Fitting", 4) as advance:
            advance()
            started.set()
            may_end.wait()

    first = jobs.latest("baseline", 1, "", slow)
    started.wait()
    assert first.progress() == {"done": False, "share": 0.25}
    assert jobs.latest("baseline", 1, "", slow) is first
    jobs.latest("baseline", 2, "", lambda: ran.append(2))
    last = jobs.latest("baseline", 3, "", lambda: ran.append(3))
    may_end.set()
    last.wait(None)
    assert ran == [3]


def test_a_failure_is_kept_until_it_is_shown_and_then_tried_again():
    def refuse():
        raise InrushError("the file is in use")

    jobs = Jobs()
    (failed := jobs.latest("sites", 1, "", refuse)).wait(None)
    assert jobs.latest("sites", 1, "", lambda: 7) is failed
    failed.error_shown = True
    (again := jobs.latest("sites", 1, "", lambda: 7)).wait(None)
    assert again.result == 7


def test_work_that_gives_way_ends_at_its_next_step():
    jobs, started, may_go_on, steps = Jobs(), Event(), Event(), []

    def slow():
        with task("Advising", 2) as advance:
            started.set()
            may_go_on.wait()
            advance()
            steps.append("second")

    first = jobs.latest("advice", 1, "", slow, gives_way=True)
    started.wait()
    last = jobs.latest("advice", 2, "", lambda: 7, gives_way=True)
    may_go_on.set()
    last.wait(None)
    assert (bool(first.error), steps, last.result) == (True, [], 7)

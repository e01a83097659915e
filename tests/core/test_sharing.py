"""Fits that are shared among cores, and giving them up."""

import pytest

from inrush_core import load_recipe, share_fits, track_progress, using_cores


@pytest.mark.parametrize("count", [0, 1, 5])
def test_results_keep_the_order_of_the_items(count):
    with using_cores(2):
        found = share_fits(load_recipe("elm"), str, range(count), "fitting")
    assert found == [str(number) for number in range(count)]


def test_an_error_from_heed_ends_the_work_at_the_next_step():
    fitted = []

    def heed():
        if len(fitted) == 2:
            raise TimeoutError

    with track_progress(heed) as tasks, pytest.raises(TimeoutError):
        share_fits(load_recipe("elm"), fitted.append, range(5), "fitting")
    assert (fitted, tasks) == ([0, 1], [])

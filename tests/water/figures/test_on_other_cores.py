"""A figure that a worker draws is the one that this process would."""

import pytest

from frozen import frozen_mine
from inrush_core import run, workers
from inrush_water import monitor
from inrush_water.present.monitoring.report import render_monitor_report
from inrush_water.present.reports import pictures
from inrush_water.present.research.files import run_files
from monitoring.made_series import site


@pytest.fixture(scope="module")
def first_in_a_worker():
    """In place of `share_out`, which would start none for so little."""
    with workers.new_worker() as worker:
        yield lambda work, items, advance: worker.submit(work, items[:1]).result()


def test_a_site_for_word(first_in_a_worker, monkeypatch):
    result = monitor(frozen_mine(), site([0] * 5 + [0.5]))
    with pictures.as_bitmaps():
        here = render_monitor_report(result, "en")
        monkeypatch.setattr(pictures, "share_out", first_in_a_worker)
        assert render_monitor_report(result, "en") == here
    assert here.count("data:image/png") == 2


def test_a_figure_for_a_paper(first_in_a_worker, monkeypatch):
    result = run("elm", frozen_mine(), overrides={"evaluate.repeats": 1})
    monkeypatch.setattr(pictures, "share_out", lambda work, items, advance: work(items[:1]))
    here = run_files(result, "en")["figures/confusion.png"]()
    monkeypatch.setattr(pictures, "share_out", first_in_a_worker)
    assert run_files(result, "en")["figures/confusion.png"]() == here

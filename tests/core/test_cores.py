"""Fits in step, and in workers, give exactly what they give alone."""

import os
import time

import numpy as np
import pytest
from joblib import cpu_count

from frozen import frozen_mine
from inrush_core import InrushError, load_recipe, using_cores, validate, workers
from inrush_core.evaluation.fits import fit_in_step
from inrush_core.fitting.lockstep import Request, in_step

SHORT = {"optimizer.iterations": 3, "optimizer.population": 8}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("gwo-elm", SHORT | {"optimizer.iterations": 20}),
        ("gwo-elm", SHORT | {"optimizer.use": "ssa", "preprocess": ["minmax", "noise"]}),
        ("gwo-elm", SHORT | {"search.fitness": "macro-f1", "learner.hidden": 40}),
        ("gwo-elm", SHORT | {"search.split": "redrawn", "intercept": True}),
        ("ga-dsvd-esn", SHORT),
        ("pca-issa-bp", SHORT | {"learner.epochs": 150, "learner.goal": 0.03}),
        ("issa-bp", SHORT | {"learner.epochs": 5, "learner.dropout": 0.2}),
        ("issa-bp", SHORT | {"learner.epochs": 5, "learner.validation": 0.2}),
        ("n-bp", {"learner.epochs": 40}),
        ("elman", {"learner.epochs": 5}),
    ],
)
def test_a_fit_in_step_equals_the_fit_alone(name, changes):
    recipe = load_recipe(name, changes | {"evaluate.repeats": 1})
    dataset = frozen_mine(43).dataset()
    for fold in validate(recipe, dataset).folds:
        [single] = fit_in_step(recipe, [(dataset.rows, fold.split)])
        np.testing.assert_array_equal(fold.outputs, single.outputs)
        assert fold.facts == single.facts


def test_an_error_reaches_only_the_fit_that_caused_it():
    def halves(numbers):
        if 3 in numbers:
            raise InrushError("odd")
        return [number // 2 for number in numbers]

    def fit(number):
        try:
            return (yield Request(halves, None, number))
        except InrushError:
            return None

    assert in_step([fit(2), fit(3), fit(8)]) == [1, None, 4]


def waits_for_a_worker(marker, in_worker):
    parent = os.getpid()

    def work(items):
        if os.getpid() != parent and items:
            marker.touch()
            in_worker()
        for _ in range(1200 * (os.getpid() == parent)):
            time.sleep(0 if marker.exists() else 0.05)
        return [(item, os.getpid()) for item in items]

    return work


@pytest.mark.skipif(cpu_count() < 2, reason="needs two cores")
@pytest.mark.parametrize(("in_worker", "processes"), [(int, 2), (lambda: os._exit(1), 1)])
def test_workers_share_the_items_and_one_that_dies_loses_none(tmp_path, in_worker, processes):
    work, shown = waits_for_a_worker(tmp_path / "taken", in_worker), []
    with using_cores(2):
        items, pids = zip(*workers.share_out(work, range(6), shown.append), strict=True)
    assert (items, len(set(pids)), sum(shown)) == (tuple(range(6)), processes, 6)


@pytest.mark.skipif(cpu_count() < 2, reason="needs two cores")
def test_a_block_keeps_its_worker_until_it_ends(tmp_path):
    psutil = pytest.importorskip("psutil")
    with using_cores(2):
        first, second = (
            {pid for _, pid in workers.share_out(work, range(6), id)} - {os.getpid()}
            for work in [waits_for_a_worker(tmp_path / name, int) for name in "ab"]
        )
        assert first == second and psutil.pid_exists(*first)
    assert not psutil.pid_exists(*first)


def test_a_fit_in_a_worker_equals_the_fit_here():
    recipe, dataset = load_recipe("gwo-elm", SHORT), frozen_mine().dataset()
    here = validate(recipe, dataset, jobs=-1).folds[-1]
    with workers.new_worker() as worker:
        [there] = worker.submit(fit_in_step, recipe, [(dataset.rows, here.split)]).result()
    np.testing.assert_array_equal(there.outputs, here.outputs)

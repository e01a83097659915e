from functools import partial
from itertools import islice

import attrs
import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from frozen import frozen_mine
from inrush_core import (
    Box,
    InrushError,
    Model,
    Optimizer,
    PluginError,
    fit,
    load_recipe,
    minimize,
)
from inrush_core.fitting import fitness, lockstep
from inrush_core.fitting.search import Objective, starting_weights, tuned, weight_count
from inrush_core.fitting.stages import apply_learner, fit_learner, with_targets
from inrush_plugins.optimizers.gwo import GreyWolf, _draws, hunt

BOX = Box(np.full(4, -5.0), np.full(4, 5.0))
HIDDEN = {"search.space.learner.hidden": {"int": [3, 12]}}
SCORES = {
    "error-rate": metrics.accuracy_score,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "macro-f1": partial(metrics.f1_score, average="macro"),
}


def sphere(points):
    return ((points - [2, -1, -2, 1]) ** 2).sum(axis=1)


def both_ways(name, changes, rows=43, count=12):
    """The batched fitness of random candidates, and that of each fitted alone on each fold."""
    recipe = load_recipe(name, changes)
    objective = Objective(recipe, with_targets(recipe, frozen_mine(rows).dataset().rows), 5)
    points = objective.box().sample(count, np.random.default_rng(0))
    batched, alone = lockstep.alone(objective(points)), []
    for point in points:
        each = tuned(recipe, point)  # without [search.trial]'s shortcuts
        found = []
        for folds in objective._inner_folds(each):
            weights = starting_weights(each, point, weight_count(each, folds.rows))
            for train, scored in zip(folds.train, folds.scored, strict=True):
                assert not set(folds.rows.groups[train]) & set(folds.rows.groups[scored])
                state = fit_learner(each, folds.rows.take(train), 5, weights)
                test = folds.rows.take(scored)
                outputs = apply_learner(each, state, test.x, None)
                predicted = Model(each, state).decode(outputs).argmax(axis=1)
                found.append((test.labels, predicted, (outputs - test.targets) ** 2))
        labels, predicted, squares = map(np.concatenate, zip(*found, strict=True))
        score = SCORES.get(each.search.fitness)
        alone.append(1 - score(labels, predicted) if score else squares.mean())
    return batched, np.array(alone)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"learner.hidden": 60},
        {"targets": "codes"},
        {"search.fitness": "error-rate"},
        {"search.fitness": "error-rate", "search.split": "redrawn", "targets": "codes"},
        {"readout": {"use": "tikhonov", "damping": 0.1}},
        {"readout": {"use": "dsvd", "damping": 0.1}},
        {"preprocess": ["minmax", "noise"]},
        {"preprocess": ["minmax", "smote", "pca"], "search.fitness": "macro-f1"},
        {"search.fitness": "balanced-accuracy"},
        {"intercept": True},
        HIDDEN | {"intercept": True, "readout": {"use": "dsvd", "damping": 0.1}},
        {"search.max_rows": 20},
        HIDDEN,
        HIDDEN | {"search.weights": False},
        {"readout.use": "tikhonov", "search.space.readout.damping": {"log": [0.01, 1]}},
        {
            "preprocess": ["minmax", "pca"],
            "search.space.preprocess.pca.variance": {"float": [0.85, 1]},
        },
    ],
    ids=str,
)
def test_a_stacked_population_equals_its_members(changes):
    np.testing.assert_allclose(*both_ways("gwo-elm", changes), rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "changes", "rows"),
    [
        ("gwo-elm", {"learner.hidden": 20}, 300),
        ("gwo-elm", {"learner.hidden": 30}, 43),
        ("gwo-elm", {"learner.hidden": 100}, 300),
        ("gwo-elm", {"learner.hidden": 30, "readout.use": "tikhonov"}, 43),
        ("gwo-elm", {"learner.hidden": 30, "readout": {"use": "dsvd", "damping": "gcv"}}, 43),
        ("gwo-elm", {"readout.use": "tikhonov", "preprocess": ["minmax", "noise"]}, 43),
        ("ga-dsvd-esn", {}, 32),
    ],
    ids=str,
)
def test_quick_ranking_chooses_as_well_as_the_stable_fit(name, changes, rows):
    batched, alone = both_ways(name, changes, rows, count=20)
    assert np.quantile(np.abs(batched / alone - 1), 0.8) < 0.05
    assert alone[batched.argmin()] <= 1.03 * alone.min()


def test_chunks_and_the_plain_loop_change_nothing(monkeypatch):
    double = {"search.trial": None}
    whole = both_ways("gwo-elm", double)[0]
    monkeypatch.setattr(fitness, "CHUNK_FLOATS", 7000)
    np.testing.assert_allclose(both_ways("gwo-elm", double)[0], whole)
    monkeypatch.setattr(fitness, "_features", lambda *_: [])
    np.testing.assert_allclose(both_ways("gwo-elm", double)[0], whole, rtol=1e-5)


def test_the_winner_is_the_model_that_is_fitted():
    model = fit(
        load_recipe("gwo-elm", HIDDEN | {"optimizer.iterations": 4}), frozen_mine().dataset().rows
    )
    assert model.evaluations == 120
    assert len(model.state["learner/layer"]) == model.chosen["learner.hidden"]


def test_a_candidate_that_raises_loses_and_is_reported():
    changes = {
        "optimizer": {"use": "random", "iterations": 1, "population": 6},
        "learner.epochs": 1,
    }
    changes["search.space.learner.hidden"] = {"choice": [3, 190]}
    model = fit(load_recipe("bp", changes), frozen_mine().dataset().rows)
    assert model.chosen == {"learner.hidden": 3}
    assert 0 < model.facts()["failed_candidates"] < 6
    assert "trainlm" in model.notes()[-1]


def test_a_population_too_large_to_hold_is_refused():
    recipe = load_recipe("gwo-elm", {"optimizer.population": 10_000, "learner.hidden": 2000})
    with pytest.raises(InrushError, match="over the limit"):
        fit(recipe, frozen_mine().dataset().rows)


@pytest.mark.parametrize(
    ("settings", "target", "evaluations", "reason"),
    [
        ({"iterations": 7}, None, 70, "iterations"),
        ({"evaluations": 95}, None, 95, "evaluations"),
        ({}, 1e9, 10, "target"),
    ],
)
def test_the_driver_counts_stops_and_keeps_the_best(settings, target, evaluations, reason):
    scores = []

    def objective(points):
        scores.extend(sphere(points))
        return sphere(points)

    found = minimize(
        GreyWolf(population=10, **settings), objective, BOX, np.random.default_rng(0), target
    )
    assert (found.evaluations, len(scores), found.stopped_by) == (evaluations, evaluations, reason)
    assert found.fitness == min(scores) == sphere(found.point[None])[0] == found.curve[-1, 1]


@pytest.mark.parametrize(("point", "words"), [(0.0, "budget"), (9.0, "outside"), (np.nan, "NaN")])
def test_the_driver_stops_a_faulty_optimizer(point, words):
    @attrs.frozen
    class Stuck(Optimizer):
        def propose(self, box, budget, rng):
            while True:
                yield np.full((3, 4), point)

    with pytest.raises(PluginError, match=words):
        minimize(Stuck(population=3, iterations=2), sphere, BOX, np.random.default_rng(0))


def test_one_worked_move_of_the_wolves():
    # A = 1, -1, 0 and C = 1, 2, 0.2, so the steps are 1 - |1 - 5|, 2 + |4 - 5| and 3.
    draws = 2 * np.array([[0.75, 0.25, 0.5], [0.5, 1.0, 0.1]])[..., None, None] - 1
    moved = hunt(np.array([[5.0]]), np.array([[1.0], [2.0], [3.0]]), 2.0, draws)
    assert moved.item() == pytest.approx((-3 + 3 + 3) / 3)


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_the_wolves_draws_are_uniform_and_fresh(bits):
    draws = np.array(list(islice(_draws((2, 3, 7, 11), np.random.Generator(bits(0))), 200)))
    assert stats.kstest(draws.ravel(), stats.uniform(-1, 2).cdf).pvalue > 0.01
    assert np.abs(np.corrcoef(draws.reshape(200, -1)) - np.eye(200)).max() < 0.25


def test_a_box_holds_what_it_clips():
    uneven = Box(np.array([0.0, -1.0]), np.ones(2))
    assert uneven.clip(np.array([[-3.0, -3.0], [0.5, 2.0]])).tolist() == [[0, -1], [0.5, 1]]
    assert uneven.holds(np.array([[0.0, -1.0]])) and not uneven.holds(np.array([[-1.0, 0.0]]))
    assert BOX.clip(9.0).tolist() == [5.0] * 4


def test_the_siege_spends_extra_evaluations_near_the_leader():
    plain, siege = (
        minimize(GreyWolf(population=10, siege=on), sphere, BOX, np.random.default_rng(0))
        for on in (False, True)
    )
    assert plain.evaluations == 500 < siege.evaluations < 1000
    assert siege.fitness < 0.05

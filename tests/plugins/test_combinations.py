"""The plugins together, through recipes."""

import itertools
import json

import attrs
import numpy as np
import pytest

from inrush_core import Dataset, bundled_recipes, fit, load_recipe, read_dataset, validate

OPTIMIZERS = ["ga", "gwo", "issa", "pso", "random", "ssa"]
READOUTS = ["dsvd", "pinv", "tikhonov"]
NETWORK = {"epochs": 15, "trainer": "trainlm", "hidden": 4}
# Each learner's quick settings, and a setting to search.
LEARNERS = {
    "elm": ({}, "hidden", {"int": [6, 10]}),
    "esn": ({}, "size", {"int": [5, 15]}),
    "crj": ({}, "jump", {"int": [2, 12]}),
    "crhj": ({"size": 18, "noise": 0.01}, "jump_weight_2", {"float": [0, 0.5]}),
    "bp": (NETWORK, "hidden", {"int": [3, 5]}),
    "elman": (NETWORK, "activation", {"choice": ["tanh", "logistic"]}),
    "lda": ({}, "shrinkage", {"float": [0, 0.5]}),
    "svm": ({}, "cost", {"log": [1, 100]}),
    "knn": ({}, "neighbors", {"int": [1, 5]}),
    "random-forest": ({"trees": 3}, "min_leaf", {"int": [1, 3]}),
    "kernel-elm": ({}, "width", {"log": [0.5, 2]}),
    "extra-trees": ({"trees": 5}, "cuts", {"int": [2, 6]}),
    "discriminant": ({}, "shrinkage", {"float": [0.1, 0.5]}),
}
WITH_READOUT = ["elm", "esn", "crj", "crhj"]
WITH_WEIGHTS = ["elm", "bp", "elman"]
PAPERS = [name for name in bundled_recipes() if name != "default"]


def table(learner, readout="tikhonov", **settings):
    return {
        "preprocess": [{"use": "minmax"}],
        "learner": {"use": learner, **LEARNERS[learner][0], **settings},
        **({"readout": {"use": readout}} if learner in WITH_READOUT else {}),
    }


def clusters(seed):
    labels = np.arange(36) % 3
    x = np.eye(3)[labels] + 0.1 * np.random.default_rng(seed).normal(size=(36, 3))
    return as_dataset(x, labels)


def as_dataset(x, labels):
    columns = tuple(f"x{at}" for at in range(x.shape[1]))
    return Dataset(tuple(map(str, range(len(x)))), tuple(map(str, labels)), columns, x)


@pytest.mark.parametrize(
    ("learner", "readout", "optimizer"),
    [
        (learner, readout, optimizer)
        for learner, optimizer in itertools.product(LEARNERS, OPTIMIZERS)
        for readout in (READOUTS if learner in WITH_READOUT else [None])
    ],
)
def test_every_optimizer_and_readout_works_with_every_learner(learner, readout, optimizer):
    _, key, entry = LEARNERS[learner]
    search = {"folds": 2, "weights": learner in WITH_WEIGHTS, "space": {f"learner.{key}": entry}}
    budget = {"use": optimizer, "population": 4, "evaluations": 9}
    recipe = load_recipe(table(learner, readout) | {"optimizer": budget, "search": search})
    model, unseen = fit(recipe, clusters(0).rows), clusters(1).rows
    assert model.evaluations == 9
    assert np.isfinite(model.facts()["curve_mean"]).all()
    assert np.mean(model.predict(unseen.x) == unseen.labels) > 0.8


@pytest.mark.parametrize("learner", LEARNERS)
def test_rows_get_the_same_answer_alone_together_or_reversed(learner):
    noisy = {"dropout": 0.2} if learner in ("bp", "elman") else {}
    model, x = fit(load_recipe(table(learner, **noisy)), clusters(0).rows), clusters(1).values[:8]
    together = model.outputs(x)
    assert model.outputs(x[::-1])[::-1] == pytest.approx(together, abs=1e-9)
    assert np.vstack([model.outputs(row[None]) for row in x]) == pytest.approx(together, abs=1e-9)


@pytest.mark.parametrize(
    ("learner", "settings"),
    [("esn", {"feedback_scale": 1.0}), ("crj", {}), ("crhj", {}), ("elman", {})],
)
def test_sequence_mode_scores_chance_on_noise_sorted_by_source(learner, settings):
    noise = as_dataset(np.random.default_rng(0).normal(size=(300, 4)), np.arange(300) // 100)
    result = validate(load_recipe(table(learner, mode="sequential", **settings)), noise)
    assert result.metrics.accuracy == pytest.approx(1 / 3, abs=0.09)
    assert any("shuffle" in note for note in result.notes)


@pytest.mark.parametrize("learner", ["esn", "crj", "crhj", "elman"])
def test_sequence_mode_remembers_the_sample_of_the_day_before(learner):
    rng = np.random.default_rng(0)
    x = rng.choice([-1, 1], (150, 1)) * rng.uniform(0.5, 1, (150, 1))
    days = np.datetime64("2020-01-01") + np.arange(150)
    dated = attrs.evolve(as_dataset(x, np.roll(x[:, 0] > 0, 1)), dates=days)
    shuffled = dated.take(rng.permutation(150))
    settings = {"hidden": 10, "epochs": 300, "trainer": "traingdx"} if learner == "elman" else {}
    for mode, expected in [("sequential", 1), ("independent", 0.5)]:
        result = validate(load_recipe(table(learner, mode=mode, **settings)), shuffled)
        assert result.metrics.accuracy == pytest.approx(expected, abs=0.12)


def shortened(name):
    recipe = load_recipe(name)
    overrides = ["evaluate.folds=2", "evaluate.repeats=1"]
    if recipe.optimizer:
        overrides += ["optimizer.population=5", "optimizer.iterations=2"]
    if hasattr(recipe.learner.plugin, "epochs"):
        overrides += [f"learner.epochs={min(recipe.learner.plugin.epochs, 300)}"]
    return overrides


@pytest.mark.parametrize("name", PAPERS)
def test_every_recipe_beats_guessing_on_the_simulated_mine(name, cli, mine_csv):
    flags = [word for override in shortened(name) for word in ("--set", override)]
    done = cli("run", name, "--data", mine_csv, "--json", *flags)
    assert done.status == 0, done.err
    assert json.loads(done.out)["accuracy"] > 0.4  # guessing gives 0.25


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("ga-n-bp", ["targets=codes"]),
        ("ga-dsvd-esn", ["targets=codes", "learner.mode=sequential", "learner.feedback_scale=0.1"]),
        ("gwo-elm", ["optimizer.siege=true", "search.fitness=error-rate", "search.split=redrawn"]),
        ("elman", ["learner.mode=concurrent", "learner.validation=0.15"]),
    ],
)
def test_the_papers_own_forms_run(name, overrides, mine_csv):
    recipe = load_recipe(name, shortened(name) + overrides)
    assert validate(recipe, read_dataset(mine_csv)).metrics.accuracy > 0.4

"""What a search does to a score when its fitness is the error on the test set.

    python benchmarks/fitness_on_test_set.py TABLE [--trials 30]

Each trial parts the sites into training rows (3/5), a test set (1/5) and fresh samples (1/5). The
leaky search picks the starting weights with the least squared error on the test set, and its score
on that set is what a paper would report. The honest search is the recipe's own, inside the
training rows. No search sees the fresh samples. With shuffled labels there is nothing to learn, so
whatever is reported above chance is the leak.
"""

import argparse

import attrs
import numpy as np

from inrush_core import Box, Model, assign_folds, fit, load_recipe, minimize, read_dataset
from inrush_core.cli import print_table
from inrush_core.fitting.fitness import Population, score
from inrush_core.fitting.inner_folds import InnerFolds
from inrush_core.fitting.lockstep import alone
from inrush_core.fitting.stages import apply_preprocess, fit_learner, fit_preprocess

RECIPES = {
    "gwo-elm": [],
    # The network that is reported must be the one that was ranked, so both train equally long.
    "issa-bp": ["learner.epochs=100", "search.trial="],
}


def leaky_fit(recipe, rows, train, test, seed):
    """The recipe's model, but with weights chosen by their error on the test rows."""
    learned, training = fit_preprocess(recipe, rows.take(train), seed)
    seen = rows.take(train | test)
    seen = attrs.evolve(seen, x=apply_preprocess(recipe, learned, seen.x))
    folds = InnerFolds(seen, train[train | test][None], test[train | test][None])
    limits = np.ones(recipe.learner.plugin.weight_count(seen.x.shape[1], seen.source_count))

    def objective(points):
        same = [recipe] * len(points), [recipe.learner.plugin] * len(points)
        return alone(score(Population(*same, points, [folds], seed), []))

    box = Box(-limits, limits)
    best = minimize(recipe.optimizer, objective, box, np.random.default_rng(seed))
    state = learned | fit_learner(recipe, training, seed, best.point)
    return Model(attrs.evolve(recipe, optimizer=None), state | {"columns": np.array(rows.columns)})


def trial(recipe, rows, seed, shuffled):
    """Accuracy on the test set and on fresh samples, for the leaky search and the honest one."""
    rng = np.random.default_rng(seed)
    if shuffled:
        order = rng.permutation(len(rows))
        rows = attrs.evolve(rows, labels=rows.labels[order], targets=rows.targets[order])
    fold = assign_folds(rows.labels, rows.groups, 5, rng)
    fold = rng.permutation(5)[fold]
    train, test, fresh = fold > 1, fold == 0, fold == 1
    models = leaky_fit(recipe, rows, train, test, seed), fit(recipe, rows.take(train), seed)
    return [
        np.mean(model.predict(rows.x[side]) == rows.labels[side])
        for model in models
        for side in (test, fresh)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table")
    parser.add_argument("--trials", type=int, default=30)
    arguments = parser.parse_args()
    rows = read_dataset(arguments.table).labelled().rows
    lines = []
    for name, overrides in RECIPES.items():
        recipe = load_recipe(name, overrides)
        for labels in ("true", "shuffled"):
            seeds = range(arguments.trials)
            found = 100 * np.array([trial(recipe, rows, s, labels == "shuffled") for s in seeds])
            cells = (f"{each.mean():.0f} ± {each.std(ddof=1):.0f}" for each in found.T)
            lines.append([name, labels, *cells])
    sides = ["leaky: reported", "leaky: fresh", "honest: test", "honest: fresh"]
    print_table(["recipe", "labels", *sides], lines, left=2)
    print(
        f"Percent correct: mean ± standard deviation of {arguments.trials} trials. "
        f"The largest class is {np.bincount(rows.labels).max() / len(rows):.0%}."
    )


if __name__ == "__main__":
    main()

"""The default recipe beside standard classifiers, on the same folds of any folder of tables.

python benchmarks/accuracy.py FOLDER [--tables NAME ...] [--recipes RECIPE ...] [--draws 20]
"""

import argparse
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial

import attrs
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from suite import SMALL_ROWS, Split, load_suite, reference_splits, small_draws
from threadpoolctl import threadpool_limits

from inrush_core import Array, Dataset, Recipe, Rows, fit, load_recipe

Method = Callable[[Rows, Array, int], Array]
"""Training rows, rows to classify and a seed in; source numbers out."""

SVM_GRID = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": [0.01, 0.1, 1]}
RESAMPLES = 4000


def with_recipe(recipe: Recipe, rows: Rows, x: Array, seed: int) -> Array:
    return fit(recipe, rows, seed).scores(x).argmax(axis=1)


def forest(rows: Rows, x: Array, seed: int) -> Array:
    trees = RandomForestClassifier(300, random_state=seed)
    return (
        make_pipeline(SimpleImputer(strategy="median"), trees).fit(rows.x, rows.labels).predict(x)
    )


def lda(rows: Rows, x: Array, seed: int) -> Array:
    model = make_pipeline(SimpleImputer(strategy="median"), LinearDiscriminantAnalysis())
    return model.fit(rows.x, rows.labels).predict(x)


def tuned_svm(rows: Rows, x: Array, seed: int) -> Array:
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), SVC())
    folds = GroupKFold(min(3, len(set(rows.groups))), shuffle=True, random_state=seed)
    search = GridSearchCV(model, SVM_GRID, cv=folds)
    return search.fit(rows.x, rows.labels, groups=rows.groups).predict(x)


@attrs.frozen(eq=False)
class Outcome:
    """Whether each method was right, for each held-out row of each split."""

    right: dict[str, Array]
    labels: Array
    units: Array
    """What an interval resamples: the site, or the draw."""

    def accuracy(self, method: str) -> float:
        return 100 * self.right[method].mean()

    def balanced(self, method: str) -> float:
        right = self.right[method]
        return 100 * np.mean([right[self.labels == each].mean() for each in set(self.labels)])

    def leads(self, method: str, other: str, rng: np.random.Generator) -> Array:
        """The difference in accuracy, in paired resamples of the units."""
        unit = np.unique(self.units, return_inverse=True)[1]
        lead = np.bincount(unit, self.right[method].astype(float) - self.right[other])
        picks = rng.integers(len(lead), size=(RESAMPLES, len(lead)))
        return 100 * lead[picks].sum(axis=1) / np.bincount(unit)[picks].sum(axis=1)


def compare(
    table: Dataset, splits: Sequence[Split], methods: dict[str, Method], *, by_draw: bool = False
) -> Outcome:
    rows = table.rows
    test = np.concatenate([split.test for split in splits])
    right = {}
    for name, method in methods.items():
        answers = [
            method(rows.take(split.train), rows.x[split.test], seed)
            for seed, split in enumerate(splits)
        ]
        right[name] = np.concatenate(answers) == rows.labels[test]
    draws = np.concatenate([np.full(len(split.test), split.repeat) for split in splits])
    return Outcome(right, rows.labels[test], draws if by_draw else rows.groups[test])


def print_table(title: str, header: Sequence[str], lines: Sequence[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for cells in (header, ["---"] * len(header), *lines):
        print(f"| {' | '.join(cells)} |", flush=True)


def report(title: str, outcomes: dict[str, Outcome], methods: Sequence[str]) -> None:
    names, rng = [*outcomes, "mean"], np.random.default_rng(0)
    scores = np.array(
        [[(each.accuracy(m), each.balanced(m)) for m in methods] for each in outcomes.values()]
    )
    scores = np.concatenate([scores, scores.mean(axis=0, keepdims=True)])
    largest = [
        100 * np.bincount(each.labels).max() / len(each.labels) for each in outcomes.values()
    ]
    lines = [
        [name, f"{share:.1f}", *(f"{plain:.1f} ({balanced:.1f})" for plain, balanced in line)]
        for name, share, line in zip(names, [*largest, np.mean(largest)], scores, strict=True)
    ]
    print_table(f"{title}: % correct (balanced)", ["table", "largest source", *methods], lines)

    first, *others = methods
    leads = np.array([[each.leads(first, o, rng) for o in others] for each in outcomes.values()])
    leads = np.concatenate([leads, leads.mean(axis=0, keepdims=True)])
    low, high = np.percentile(leads, [2.5, 97.5], axis=2)
    cells = np.stack([scores[:, :1, 0] - scores[:, 1:, 0], low, high], axis=2)
    lines = [
        [name, *("{:+.1f} [{:+.1f}, {:+.1f}]".format(*cell) for cell in line)]
        for name, line in zip(names, cells, strict=True)
    ]
    print_table(f"{title}: lead of {first} [95% paired interval]", ["table", *others], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--tables", nargs="+", default=[], help="file names without the suffix")
    parser.add_argument("--recipes", nargs="+", default=["default", "pca-bp"])
    parser.add_argument("--draws", type=int, default=20, help="40-row draws from each large table")
    parser.add_argument("--seed", type=int, default=0, help="another value gives other folds")
    given = parser.parse_args()

    methods: dict[str, Method] = {n: partial(with_recipe, load_recipe(n)) for n in given.recipes}
    methods |= {"forest": forest, "LDA": lda, "tuned SVM": tuned_svm}
    folded, drawn = {}, {}
    for name, table in load_suite(given.folder, given.tables).items():
        print(f"{name}: {len(table)} rows", file=sys.stderr)
        folded[name] = compare(table, reference_splits(table, given.seed), methods)
        if len(table) >= SMALL_ROWS and (
            draws := [*small_draws(table, given.draws, 40, given.seed)]
        ):
            drawn[name] = compare(table, draws, methods, by_draw=True)
    report("Cross-validation", folded, list(methods))
    if drawn:
        report("40-row baselines", drawn, list(methods))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        main()

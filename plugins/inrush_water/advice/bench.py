"""One set of folds, on which a change to the training rows is tried."""

from collections.abc import Callable, Sequence
from functools import partial

import attrs
import numpy as np

from inrush_core import (
    Array,
    Dataset,
    Fold,
    Recipe,
    Rows,
    Split,
    fit_rows,
    share_fits,
    softmax,
    to_logits,
    tr,
    validate_dataset,
)
from inrush_water.features.kinds import site_weights
from inrush_water.verdict.knowledge import Grouping, Knowledge

MOST_ROWS = 1000
FEW_SITES = 3


@attrs.frozen(eq=False)
class Bench:
    """Its sources are those of the answers, with each group in place of its members."""

    recipe: Recipe
    dataset: Dataset
    grouping: Grouping
    splits: tuple[Split, ...]
    tested: Array
    """The rows that the splits test, one split after another."""
    chances: Array
    """(tested, sources) with nothing changed."""

    @classmethod
    def of(
        cls, recipe: Recipe, dataset: Dataset, knowledge: Knowledge, folds: Sequence[Fold] = ()
    ) -> "Bench":
        """`folds` are those of the whole dataset's validation, if it has been made."""
        dataset = dataset.labelled()
        if len(dataset) > MOST_ROWS:
            dataset, folds = _drawn(dataset, recipe.seed), ()
        grouping = attrs.evolve(knowledge, priors={}).grouping(dataset.sources)
        folds = folds or validate_dataset(recipe, dataset).folds
        splits = tuple(fold.split for fold in folds)
        chances = _as_chances(recipe, [fold.scores for fold in folds]) @ grouping.matrix
        tested = np.concatenate([split.test for split in splits])
        return cls(recipe, dataset, grouping, splits, tested, chances)

    @property
    def names(self) -> tuple[str, ...]:
        return self.grouping.names

    @property
    def labels(self) -> Array:
        labels: Array = self.grouping.group_of[self.dataset.rows.labels[self.tested]]
        return labels

    @property
    def right(self) -> Array:
        right: Array = self.chances.argmax(axis=1) == self.labels
        return right

    def sites(self) -> Array:
        """(sources,) how many independent sites each has."""
        rows = self.dataset.rows
        pairs = np.column_stack([self.grouping.group_of[rows.labels], rows.groups])
        return np.bincount(np.unique(pairs, axis=0)[:, 0])

    def right_with(
        self, change: Callable[[Rows], Rows] = lambda rows: rows, leaving_out: Array | None = None
    ) -> Array:
        """(tested,) whether each is named rightly, once each training set is changed."""
        splits = self.splits
        if leaving_out is not None:
            splits = tuple(attrs.evolve(s, train=s.train[~leaving_out[s.train]]) for s in splits)
        scored = partial(_scores, self.recipe, self.dataset.rows, change)
        scores = share_fits(
            self.recipe, scored, splits, tr("Validating {name}", name=self.recipe.name)
        )
        chances = _as_chances(self.recipe, scores) @ self.grouping.matrix
        return attrs.evolve(self, chances=chances).right

    def recalls(self, right: Array) -> Array:
        """(sources,) the share of each that is right."""
        tested = np.maximum(np.bincount(self.labels, minlength=len(self.names)), 1)
        recalls: Array = np.bincount(self.labels, right, len(self.names)) / tested
        return recalls

    def as_one(self, members: list[int]) -> tuple[float, float]:
        """The accuracy and the largest source's share, if these sources counted as one."""
        target = np.arange(len(self.names))
        target[members] = members[0]
        labels = target[self.labels]
        named = (self.chances @ np.eye(len(target))[target]).argmax(axis=1)
        return float((named == labels).mean()), float(np.bincount(labels).max() / len(labels))

    def group_option(self, name: str, sources: Sequence[str]) -> tuple[str, str]:
        members = (member for each in sources for member in self.grouping.members_of(each))
        return "--group", f"{name}={','.join(members)}"

    def apartness(self, first: int, second: int) -> float:
        """How often a sample of one source and one of another are put the right way round."""
        odds = self.chances[:, first] / self.chances[:, second]
        above, below = odds[self.labels == first], np.sort(odds[self.labels == second])
        if not len(above) or not len(below):
            return 1.0
        places = np.searchsorted(below, above) + np.searchsorted(below, above, side="right")
        return float(places.mean() / 2 / len(below))


def _scores(recipe: Recipe, rows: Rows, change: Callable[[Rows], Rows], split: Split) -> Array:
    training, test = change(rows.take(split.train)), rows.take(split.test)
    x = test.x[:, [rows.columns.index(name) for name in training.columns]]
    return fit_rows(recipe, training, split.seed).scores(x, test.times)


def _drawn(dataset: Dataset, seed: int) -> Dataset:
    """About `MOST_ROWS` rows, from as many sites as may be, and one of even the rarest source."""
    order = np.lexsort(dataset.values.T)
    turns = np.random.default_rng(seed).exponential(1 / site_weights(dataset.groups)[order])
    order = order[np.argsort(turns)]
    firsts = np.unique(dataset.rows.labels[order], return_index=True)[1]
    return dataset.take(np.union1d(order[:MOST_ROWS], order[firsts]))


def _as_chances(recipe: Recipe, by_split: list[Array]) -> Array:
    scores = np.concatenate(by_split)
    if recipe.learner.plugin.gives_probabilities:
        return softmax(to_logits(scores, True))
    # Estimates of one-hot targets are roughly probabilities already.
    chances: Array = np.maximum(scores, 0) + 0.01 * softmax(to_logits(scores, False)) + 1e-12
    return chances

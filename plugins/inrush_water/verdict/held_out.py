"""What each baseline sample looked like to models that had not seen its site."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs
import numpy as np

from inrush_core import Array, Dataset, Recipe, State, fit_rows, to_logits
from inrush_water.verdict.knowledge import Grouping

if TYPE_CHECKING:
    from inrush_core import Validation

LATEST_SHARE = 0.25
"""The latest period holds about this share of the dated samples..."""
LEAST_SITES = 10
"""...and it and the earlier ones each need this many sites..."""
LEAST_DAYS = 180
"""...and their middles this far apart, or they are one campaign."""


@attrs.frozen(eq=False)
class HeldOut:
    """All that calibration rests on. Kept with a saved model, so any confidence can be asked."""

    rows: Array
    """Positions in the baseline: all of them, unless the validation went forward in time."""
    labels: Array
    groups: Array
    folds: Array
    """(rows,) each row's fold in the first repeat."""
    logits: Array
    """(repeats, rows, sources)."""
    learnable: Array
    """(repeats, rows): False where holding a row out left its source with no sample."""
    pool: Array
    """Positions in the baseline of the rows that could be learned from."""

    @classmethod
    def gather(cls, validation: "Validation") -> "HeldOut":
        dataset, plugin = validation.dataset, validation.recipe.learner.plugin
        whole = cls._blank(dataset, validation.folds[-1].split.repeat + 1, np.arange(len(dataset)))
        for fold in validation.folds:
            split, logits = fold.split, to_logits(fold.scores, plugin.gives_probabilities)
            whole._enter(split.repeat, split.fold, split.train, split.test, logits)
        return whole.take(whole.folds >= 0)

    @classmethod
    def latest(cls, recipe: Recipe, dataset: Dataset) -> "HeldOut | None":
        """The latest period, as seen from the earlier ones; None if the dates make no two."""
        plugin, rows = recipe.learner.plugin, dataset.rows
        if plugin.sequential or not (found_periods := periods(dataset)):
            return None
        earlier, later = found_periods
        whole = cls._blank(dataset, 1, earlier)
        # Two halves, because a well that is sampled in both periods cannot be on both sides.
        halves = np.unique(rows.groups[later], return_inverse=True)[1] % 2
        for half in range(2):
            test = later[halves == half]
            train = earlier[~np.isin(rows.groups[earlier], rows.groups[test])]
            if len(set(rows.labels[train].tolist())) < 2:
                return None
            scores = fit_rows(recipe, rows.take(train)).scores(rows.x[test])
            whole._enter(0, half, train, test, to_logits(scores, plugin.gives_probabilities))
        found = whole.take(whole.folds >= 0).learned()
        return found if len(set(found.groups.tolist())) >= LEAST_SITES else None

    @classmethod
    def _blank(cls, dataset: Dataset, repeats: int, pool: Array) -> "HeldOut":
        count, rows = len(dataset), dataset.rows
        logits = np.zeros((repeats, count, len(dataset.sources)))
        unseen, learnable = np.full(count, -1), np.zeros((repeats, count), dtype=bool)
        return cls(np.arange(count), rows.labels, rows.groups, unseen, logits, learnable, pool)

    def _enter(self, repeat: int, fold: int, train: Array, test: Array, logits: Array) -> None:
        self.logits[repeat, test] = logits
        self.learnable[repeat, test] = np.isin(self.labels[test], self.labels[train])
        if repeat == 0:
            self.folds[test] = fold

    def take(self, rows: Array) -> "HeldOut":
        return HeldOut(
            self.rows[rows],
            self.labels[rows],
            self.groups[rows],
            self.folds[rows],
            self.logits[:, rows],
            self.learnable[:, rows],
            self.pool,
        )

    def learned(self) -> "HeldOut":
        """The rows whose source every model knew."""
        return self.take(np.flatnonzero(self.learnable.all(axis=0)))

    def by_fold(self) -> Iterator[Array]:
        """A mask of each fold's rows."""
        return (self.folds == fold for fold in sorted(set(self.folds.tolist())))

    def sites(self, grouping: Grouping) -> Array:
        """(groups of sources,) how many independent sites each has."""
        return count_sites(grouping.group_of[self.labels], self.groups, len(grouping.names))

    def to_arrays(self) -> dict[str, Array]:
        return attrs.asdict(self, recurse=False)

    @classmethod
    def from_arrays(cls, arrays: State, baseline_rows: int) -> "HeldOut":
        own = {name: array for name, array in arrays.items() if "/" not in name}
        found = cls(**{"pool": np.arange(baseline_rows)} | own)
        if (
            not found.learnable.shape
            == found.logits.shape[:2]
            == (len(found.logits), len(found.labels))
        ):
            raise ValueError("the held-out arrays differ in length")
        return found


def count_sites(labels: Array, groups: Array, count: int) -> Array:
    pairs = np.flatnonzero(np.bincount(groups * count + labels))
    return np.bincount(pairs % count, minlength=count)


def periods(dataset: Dataset) -> tuple[Array, Array] | None:
    """The positions of the earlier and of the latest rows, where most rows have dates."""
    if dataset.dates is None or np.isnat(dataset.dates).mean() > 0.5:
        return None
    dated = np.flatnonzero(~np.isnat(dataset.dates))
    days = dataset.dates[dated].astype(float)
    share = min(max(LATEST_SHARE, 1.2 * LEAST_SITES / len(dated)), 0.5)
    start = np.quantile(days, 1 - share, method="lower")
    is_late = days >= start if start > days.min() else days > start
    earlier, later = dated[~is_late], dated[is_late]
    if min(len(set(dataset.groups[rows].tolist())) for rows in (earlier, later)) < LEAST_SITES:
        return None
    apart = np.median(days[is_late]) - np.median(days[~is_late])
    return (earlier, later) if apart >= LEAST_DAYS else None

"""What the damped readouts share: a filter on the singular values, and the choice of its λ."""

from functools import partial
from typing import ClassVar, Literal, TypeAlias

import attrs
import numpy as np

from inrush_core import Array, Facts, Readout, State, setting, tr
from inrush_plugins.readouts import criteria
from inrush_plugins.readouts.spectrum import Spectrum

Damping: TypeAlias = float | Literal["l-curve", "gcv", "leave-one-out"]

# λ is sought between these multiples of the largest singular value. An analysis has three or
# four good digits, so a corner further down is made by rounding.
LEAST_DAMPING, MOST_DAMPING = 1e-6, 10
# Grid points and refinements, for a final fit and for ranking candidates.
FINE_GRID, COARSE_GRID = (200, 4), (24, 1)
# Refitting costs an SVD a row. Beyond this many, one row changes the penalty too little to matter.
MAX_REFITTED_ROWS = 100
# With about as many features as rows, one stray small singular value makes a false corner, or a
# false minimum of GCV, that hardly damps at all. Its leave-one-out error gives it away.
CHECKED_DAMPINGS = np.array([1e-3, 1e-2, 1e-1])
MAX_ERROR_RATIO = 2.0


@attrs.frozen
class DampedReadout(Readout):
    batched: ClassVar[bool] = True
    power: ClassVar[int]
    """The filter is s^power / (s^power + λ^power)."""

    damping: Damping = setting("l-curve", low=0, high=1e100, help="λ, or the rule that chooses it.")

    def solve(self, features: Array, targets: Array) -> State:
        return self._solve(features, targets, None, ranking=False)

    def solve_grouped(self, features: Array, targets: Array, groups: Array) -> State:
        return self._solve(features, targets, groups, ranking=False)

    def rank(self, features: Array, targets: Array) -> Array:
        return self._solve(features, targets, None, ranking=True)["weights"]

    def rank_grouped(self, features: Array, targets: Array, groups: Array) -> Array:
        return self._solve(features, targets, groups, ranking=True)["weights"]

    def facts(self, state: State) -> Facts:
        return {"damping": float(state["damping"])}

    def notes(self, state: State) -> list[str]:
        if not state["fell_back"]:
            return []
        if self.damping == "gcv":
            return [tr("GCV had no usable minimum, so leave-one-out chose the damping.")]
        return [tr("The L-curve had no usable corner, so leave-one-out chose the damping.")]

    def _solve(self, features: Array, targets: Array, groups: Array | None, ranking: bool) -> State:
        lead, (rows, width), outputs = features.shape[:-2], features.shape[-2:], targets.shape[-1]
        targets = np.broadcast_to(targets, (*lead, rows, outputs))
        by_rule = isinstance(self.damping, str)
        quick = ranking and by_rule
        spectrum = judged = Spectrum.of(_flat(features), _flat(targets), quick)
        if by_rule and groups is not None:
            judged = Spectrum.of(_pooled(features, groups), _pooled(targets, groups), quick)
        damping, fell_back = self._choose(judged, quick)
        weights = spectrum.weights(
            criteria.filters(spectrum, damping[:, None], self.power)[0][:, 0]
        )
        return {
            "weights": weights.reshape(*lead, width, outputs),
            "damping": damping.reshape(lead),
            "fell_back": fell_back.reshape(lead),
        }

    def _choose(self, spectrum: Spectrum, quick: bool) -> tuple[Array, Array]:
        largest = spectrum.safe_s[:, 0]
        failed = np.zeros(len(largest), dtype=bool)
        if not isinstance(self.damping, str):
            return np.full(len(largest), float(self.damping)), failed
        if self.damping == "leave-one-out":
            return self._leave_one_out(spectrum, quick), failed
        grid = COARSE_GRID if quick else FINE_GRID
        if self.damping == "gcv":
            gcv = partial(criteria.gcv, spectrum, power=self.power)
            damping, _, inside = criteria.best_on_grid(
                gcv, LEAST_DAMPING * largest, MOST_DAMPING * largest, *grid
            )
            interpolates = (spectrum.s > 0).sum(axis=1) >= spectrum.rows
            failed = ~inside & (damping < largest) & interpolates
        else:
            smallest = np.where(spectrum.s > 0, spectrum.s, largest[:, None]).min(axis=1)
            low = np.maximum(smallest, LEAST_DAMPING * largest)
            bend = partial(criteria.negative_curvature, spectrum, power=self.power)
            damping, value, inside = criteria.best_on_grid(bend, low, largest, *grid)
            failed = ~inside | (value >= 0)
        trials = np.column_stack([damping, largest[:, None] * CHECKED_DAMPINGS])
        with np.errstate(all="ignore"):
            errors = criteria.press(spectrum, 2, quick)(trials)  # the one filter it is exact for
        failed |= errors[:, 0] > MAX_ERROR_RATIO * errors.min(axis=1)
        if failed.any():
            damping[failed] = self._leave_one_out(spectrum.take(failed), quick)
        return damping, failed

    def _leave_one_out(self, spectrum: Spectrum, quick: bool) -> Array:
        largest = spectrum.safe_s[:, 0]
        # PRESS is exact only where the penalty does not depend on the rows, as Tikhonov's does not.
        refit = self.power != 2 and not quick and spectrum.rows.max() <= MAX_REFITTED_ROWS
        if refit and len(largest) > 1:
            alone = (spectrum.take(np.array([at])) for at in range(len(largest)))
            return np.concatenate([self._leave_one_out(each, quick) for each in alone])
        if refit:
            error = criteria.refitted_error(spectrum, self.power)
        else:
            error = criteria.press(spectrum, self.power, quick)
        grid = COARSE_GRID if quick else (43, FINE_GRID[1])
        return criteria.best_on_grid(error, LEAST_DAMPING * largest, MOST_DAMPING * largest, *grid)[
            0
        ]


def _flat(problems: Array) -> Array:
    return problems.reshape(-1, *problems.shape[-2:])


def _pooled(values: Array, groups: Array) -> Array:
    """A row for each group: its mean times √size, which weighs in least squares as its rows did.

    Leaving out such a row leaves out a whole site, so no repeat sample vouches for another.
    """
    rows, width = values.shape[-2:]
    groups = np.broadcast_to(groups, values.shape[-1 - groups.ndim : -1]).reshape(-1, rows)
    values = values.reshape(-1, len(groups), rows, width)  # candidates share their folds' groups
    pooled, most = np.zeros(values.shape), 1
    for at, own in enumerate(groups):
        order = np.argsort(own, kind="stable")
        _, starts, sizes = np.unique(own[order], return_index=True, return_counts=True)
        pooled[:, at, : len(sizes)], most = values[:, at, order[starts]], max(most, len(sizes))
        if len(shared := np.flatnonzero(sizes > 1)):
            members, counts = values[:, at, order[np.repeat(sizes > 1, sizes)]], sizes[shared]
            sums = np.add.reduceat(members, np.cumsum(counts) - counts, axis=1)
            pooled[:, at, shared] = sums / np.sqrt(counts)[:, None]
    return _flat(pooled[:, :, :most])

"""A step that every site takes at once and in the same ratio, as when the laboratory changes.

Water that reaches every site also moves them all at once. So a step is put down to the laboratory
only if added water cannot explain it.
"""

from collections.abc import Iterator
from math import erfc

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.monitoring.batches import median, outer, squared_distance
from inrush_water.monitoring.evidence import SHARES, weigh
from inrush_water.monitoring.own_water import OwnWater
from inrush_water.monitoring.series import Series
from inrush_water.monitoring.waters import Waters

FEWEST_SITES = 3
ENOUGH_SITES = 12
MOST_WEIGHED = 100
LEAST_STEP = 0.04
USUAL_STEPS = 300
"""How many earlier steps tell the usual size of one."""
DECISIVE = 5.0
"""A difference in log likelihood."""
BALANCE_STEP = 2.5
"""Added water is neutral, so it does not move the charge balance of every site by this much."""


@attrs.frozen(eq=False)
class CommonStep:
    row: int
    """The sample at which it was seen."""
    rows: Array
    """The samples that show it."""
    step: Array
    """By tracer, on the logarithmic scale."""
    is_corrected: bool


def common_steps(series: Series, waters: Waters) -> tuple[Array, list[CommonStep]]:
    """The correction of each sample's values, from samples no later than it; and the steps."""
    width, days = waters.analytes.tracers, series.days
    rows, before, jumps = series.jumps(width)

    shifts, found, settled = np.zeros_like(series.values), [], 0
    for start, end in _rounds(jumps, days[rows], days[before]):
        if start < settled:
            continue
        noise = _usual_noise(jumps[max(start - USUAL_STEPS, 0) : start], waters)
        step = _shared_step(jumps[start:end], noise)
        if not step.any():
            continue
        since = np.searchsorted(days[rows], days[before[start:end]].min())
        if end - start < min(ENOUGH_SITES, 0.75 * len(np.unique(series.stretch[rows[since:end]]))):
            continue  # a few of many sites
        at = np.linspace(start, end - 1, min(end - start, MOST_WEIGHED)).astype(int)
        now = series.measured[rows[at], :width]
        balance = float(median(series.imbalance[rows[at]] - series.imbalance[before[at]]))
        is_lab = _is_lab(now - jumps[at], now, step, noise, abs(balance) > BALANCE_STEP, waters)
        found.append(CommonStep(rows[end - 1], rows[start:end], step, is_lab))
        settled = end
        if is_lab:
            # Only a site that took the step is corrected for it, from its sample that shows it.
            onset, seen = days[before[start:end]].max(), days[rows[end - 1]]
            across = np.flatnonzero((days[rows] > onset) & (days[before] < seen))
            across = across[_fit(jumps[across] - step, noise) > _fit(jumps[across], noise)]
            stretches, first = np.unique(series.stretch[rows[across]], return_index=True)
            jumps[across[first]] -= step
            begins = np.full(len(series.starts), np.inf)
            begins[stretches] = np.maximum(days[rows[across[first]]], seen)
            shifts[series.is_analysis & (days >= begins[series.stretch]), :width] += step
    return shifts, found


def _rounds(jumps: Array, days: Array, days_before: Array) -> Iterator[tuple[int, int]]:
    """The runs of jumps that span one common moment, and in which some tracer leans one way."""
    ends = np.flatnonzero(np.diff(days, append=np.inf)) + 1
    spanning = np.searchsorted(days, np.maximum.accumulate(days_before)[ends - 1], side="right")
    starts = np.maximum(
        spanning, np.minimum(ends - ENOUGH_SITES, np.searchsorted(days, days[ends - 1]))
    )
    leaning = np.sign(np.nan_to_num(jumps)) * (np.abs(jumps) > LEAST_STEP / 2)
    sums = np.concatenate([np.zeros((1, jumps.shape[1])), np.cumsum(leaning, axis=0)])
    counts, lean = ends - starts, np.abs(sums[ends] - sums[starts]).max(axis=1)
    likely = (counts >= FEWEST_SITES) & (lean >= np.minimum(0.6 * counts, 2.5 * np.sqrt(counts)))
    return zip(starts[likely].tolist(), ends[likely].tolist(), strict=True)


def _usual_noise(earlier: Array, waters: Waters) -> Array:
    """The covariance of a jump: the baseline's, at the size that these sites have shown."""
    width = waters.analytes.tracers
    usual = 2 * waters.scatter[:width, :width]
    if len(earlier) < 2 * FEWEST_SITES:
        return usual
    sizes = np.nan_to_num(1.48 * median(np.abs(earlier)) / np.sqrt(np.diag(usual)), nan=1)
    noise: Array = usual * outer(np.maximum(sizes, 0.25))
    return noise


def _shared_step(jumps: Array, noise: Array) -> Array:
    """The tracers' median jumps, where those are clear and all sites share them; else zeros."""
    step = np.nan_to_num(median(jumps))
    spread = np.fmax(np.sqrt(np.diag(noise)), 1.48 * median(np.abs(jumps - step)))
    error = 1.25 * spread / np.sqrt(len(jumps))
    step *= np.abs(step) > np.maximum(3 * error, LEAST_STEP)
    gains = _fit(jumps - step, noise) - _fit(jumps, noise)
    expected = erfc(-np.sqrt(squared_distance(step[None], noise[None])[0] / 8)) / 2
    is_shared = gains.sum() > 2 * DECISIVE and (gains > 0).mean() >= expected - 0.2
    return step if is_shared else 0 * step


def _fit(residuals: Array, noise: Array) -> Array:
    """Each residual's log likelihood, with tails heavy enough that no one site decides."""
    distance = squared_distance(residuals[None], noise[None])[0]
    fit: Array = -(8 + len(noise)) / 2 * np.log1p(distance / 8)
    return fit


def _is_lab(
    then: Array, now: Array, step: Array, noise: Array, upsets_balance: bool, waters: Waters
) -> bool:
    # Each site may have gained a hazard's water of its own...
    own = OwnWater(then, np.broadcast_to(noise, (len(then), *noise.shape)))
    as_read, corrected = (
        (evidence.no_blend + np.logaddexp(0, evidence.odds)).sum()
        for evidence in (weigh(now, own, waters), weigh(now - step, own, waters))
    )
    if corrected < as_read + DECISIVE:
        return False
    # ...or all the same water, of any kind. That adds mg/L, where a laboratory multiplies them.
    kept = (1 - SHARES[:, None, None]) * np.exp(then)
    added = np.maximum(median(np.exp(now) - kept, axis=1), 0)
    by_water = max(_fit(now - np.log(each), noise).sum() for each in kept + added[:, None])
    by_ratio = _fit(now - then - median(now - then), noise).sum()
    return bool(upsets_balance or by_ratio > by_water + DECISIVE)

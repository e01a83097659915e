"""Paired tests on cross-validation folds, and ranks across tables."""

from collections.abc import Sequence

import attrs
import numpy as np

from inrush_core.arrays import Array
from inrush_core.folds import Split

ALPHA = 0.05


@attrs.frozen
class Difference:
    mean: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    """Two-sided. None where there is only one test set."""


def corrected_t(differences: Array, splits: Sequence[Split], step: float = 0.0) -> Difference:
    """Nadeau and Bengio's corrected resampled t-test, on one difference for each split.

    The variance of the mean is (1/J + test rows/training rows) s², not s²/J, since the J training
    sets overlap. Repeats of one test set differ only by seed, so they are averaged and count once.
    `step` is the least that a difference can change by. Folds that all agree are taken to be one
    such step from disagreeing, since a variance of zero would claim certainty.
    """
    from scipy.special import stdtr, stdtrit

    by_test: dict[bytes, list[float]] = {}
    for split, difference in zip(splits, differences.tolist(), strict=True):
        by_test.setdefault(split.test.tobytes(), []).append(difference)
    values = np.array([np.mean(each) for each in by_test.values()])
    count, mean = len(values), float(differences.mean())
    if count < 2:
        return Difference(mean)
    overlap = sum(len(each.test) for each in splits) / sum(len(each.train) for each in splits)
    variance = values.var(ddof=1) if np.ptp(values) > 1e-12 else step**2 / count
    error = float(np.sqrt((1 / count + overlap) * variance))
    if not error:
        return Difference(mean, mean, mean, 1.0 if abs(mean) <= 1e-12 else 0.0)
    reach = error * float(stdtrit(count - 1, 1 - ALPHA / 2))
    p = 2 * float(stdtr(count - 1, -abs(mean) / error))
    return Difference(mean, mean - reach, mean + reach, p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return [float(each) for each in adjusted]


def rank(scores: Array) -> Array:
    """Ranks along the last axis: 1 for the highest, and the mean rank for ties."""
    gaps = scores[..., None, :] - scores[..., :, None]
    ranks: Array = (gaps > 1e-12).sum(axis=-1) + ((abs(gaps) <= 1e-12).sum(axis=-1) + 1) / 2
    return ranks


def critical_difference(variants: int, tables: int) -> float:
    """Nemenyi's least gap in mean rank that separates two of so many variants."""
    from scipy.stats import studentized_range

    quantile = float(studentized_range.ppf(1 - ALPHA, variants, np.inf))
    return quantile * float(np.sqrt(variants * (variants + 1) / (12 * tables)))

"""The scale on which waters are compared: logarithmic, except near zero."""

import numpy as np

from inrush_core import Array

KNEE = 0.2
ANALYTICAL_ERROR = 0.05


def find_knees(values: Array) -> Array:
    """For each column, the value under which differences stop being relative.

    A column with negative values, such as an isotope ratio, gets a knee so high that it is linear.
    """
    size = np.abs(values)
    typical = np.maximum(np.nanmedian(size, axis=0), 0.1 * np.nanmean(size, axis=0))
    knees = np.where((values < 0).any(axis=0), 10 * np.nanmax(size, axis=0), KNEE * typical)
    return np.where(knees > 0, knees, 1.0)


def to_scale(values: Array, knees: Array) -> Array:
    scaled: Array = np.arcsinh(values / knees)
    return scaled


def least_scatter(scaled: Array) -> Array:
    """The error of the lab, which is finer for a tracer of narrow range."""
    spread = scaled.std(axis=0)
    return np.where(spread > 1e-9, np.minimum(ANALYTICAL_ERROR, 0.2 * spread), ANALYTICAL_ERROR)


def fill_gaps(values: Array, labels: Array) -> Array:
    """Baseline rows with each gap at its source's median, or else at the baseline's."""
    filled = values.copy()
    for column in filled.T:
        gap = np.isnan(column)
        overall = np.median(column[~gap]) if not gap.all() else 0.0
        for source in set(labels[gap].tolist()):
            known = column[(labels == source) & ~gap]
            column[(labels == source) & gap] = np.median(known) if len(known) else overall
    return filled

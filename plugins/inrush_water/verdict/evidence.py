"""Why a sample looks like one source: its nearest neighbours, and what each analyte says.

This describes the chemistry, whatever the recipe. It does not open up the recipe's own reasoning.
"""

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.features.donors import least_few
from inrush_water.mixing.blends import CELLS_AT_ONCE
from inrush_water.mixing.clouds import DEGREES_OF_FREEDOM
from inrush_water.mixing.scale import fill_gaps, find_knees, least_scatter, to_scale
from inrush_water.mixing.waters import POOLED_SITES

NEIGHBOURS = 3


@attrs.frozen(eq=False)
class Profiles:
    """Each source's typical water and scatter, analyte by analyte."""

    knees: Array
    scaled: Array
    """(baseline rows, analytes)."""
    typical: Array
    """(sources, analytes) medians, in the table's units."""
    scatter: Array
    pooled: Array
    """(analytes,) the scatter within all sources."""
    ranges: Array
    """(2, analytes) the least and the most in the baseline."""

    @classmethod
    def of(cls, values: Array, labels: Array) -> "Profiles":
        values = fill_gaps(values, labels)
        knees = find_knees(values)
        scaled = to_scale(values, knees)
        members = [labels == source for source in range(labels.max() + 1)]
        counts = np.bincount(labels)[:, None]
        squares = counts * np.array([scaled[rows].var(axis=0) for rows in members])
        pooled = squares.sum(axis=0) / max(len(labels) - len(members), 1)
        pooled += least_scatter(scaled) ** 2
        variance = (squares + POOLED_SITES * pooled) / (counts - 1 + POOLED_SITES)
        typical = np.array([np.median(values[rows], axis=0) for rows in members])
        ranges = np.array([values.min(axis=0), values.max(axis=0)])
        return cls(knees, scaled, typical, np.sqrt(variance), np.sqrt(pooled), ranges)

    def nearest(self, values: Array) -> Array:
        """(samples, neighbours) baseline rows, nearest first, by the analytes each sample has."""
        centre = self.scaled.mean(axis=0)
        known = (self.scaled - centre) / self.pooled
        new = (to_scale(values, self.knees) - centre) / self.pooled
        # Squared distances, less each sample's own constant. The last term settles ties by row.
        left = np.column_stack([np.nan_to_num(new), ~np.isnan(new), np.ones(len(new))])
        right = np.vstack([-2 * known.T, known.T**2, 1e-9 * np.arange(len(known))])
        found = np.empty((len(new), min(NEIGHBOURS, len(known))), dtype=int)
        step = max(16, CELLS_AT_ONCE // len(known))
        for start in range(0, len(new), step):
            found[start : start + step] = least_few(left[start : start + step] @ right, NEIGHBOURS)
        return found

    def weights(self, values: Array, first: Array, second: Array) -> Array:
        """(samples, analytes) log likelihood ratios: positive speaks for the first source."""
        scaled, centres = to_scale(values, self.knees), to_scale(self.typical, self.knees)

        def log_density(sources: Array) -> Array:
            squares = ((scaled - centres[sources]) / self.scatter[sources]) ** 2
            tail = (DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squares / DEGREES_OF_FREEDOM)
            density: Array = -np.log(self.scatter[sources]) - tail
            return density

        ratios = log_density(first) - log_density(second)
        # A value that favours a source only through its wider scatter would mislead a reader.
        nearer = np.abs(scaled - centres[second]) - np.abs(scaled - centres[first])
        return np.where(ratios * nearer > 0, ratios.round(2), 0)

    def excess(self, values: Array) -> Array:
        """(samples, analytes) how far beyond the baseline's range, in units of its scatter."""
        scaled, (least, most) = to_scale(values, self.knees), to_scale(self.ranges, self.knees)
        beyond: Array = np.maximum(least - scaled, scaled - most) / self.pooled
        return beyond

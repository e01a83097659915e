"""How weights on the compositions become each source's share."""

import itertools
from functools import cached_property, lru_cache

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.mixing.compositions import EDGES, compositions

BINS = len(EDGES) - 1
REAL_BLEND = 0.8
"""A blend counts as mixed water when no source gives more than this."""
TAIL = 0.05


@attrs.frozen(eq=False, slots=False)
class Shares:
    values: Array
    """(compositions, sources)."""

    @cached_property
    def leads(self) -> Array:
        """(compositions, sources) 1 for the largest part. Groups that tie divide it."""
        largest = self.values == self.values.max(axis=1, keepdims=True)
        leads: Array = largest / largest.sum(axis=1, keepdims=True)
        return leads

    @cached_property
    def is_blend(self) -> Array:
        blend: Array = self.values.max(axis=1) <= REAL_BLEND
        return blend

    @cached_property
    def _in_bin(self) -> Array:
        """(bins × sources, compositions): 1 where a source's share falls in a bin."""
        bins = np.where(self.values == 1, BINS - 1, np.searchsorted(EDGES[1:], self.values))
        marks: Array = np.eye(BINS)[:, bins.T].reshape(-1, len(bins))
        return marks

    def summarise(self, weights: Array) -> Array:
        """(samples, sources, 3): share, low and high, from weights on the compositions.

        Among many sources each is absent from most blends, which alone would put its high at 0.
        So the high is the most that a source could give, supposing that it gives any.
        """
        # Bins come first and samples last, so that each step runs along all the samples.
        mass = (self._in_bin @ weights.T).reshape(BINS, -1, len(weights))
        below = _running_total(mass)
        below = below / below[-1]
        share = _balanced_medians(below)
        mass[0] = 0
        present = _running_total(mass)
        is_possible = present[-1] > 0
        present /= np.where(is_possible, present[-1], 1)
        high = np.maximum(_quantile(present, 1 - TAIL) * is_possible, share)
        # No source is sure of the room that another could take.
        ranked = np.sort(high, axis=0)
        room = 1 - np.where(high == ranked[-1], ranked[-2], ranked[-1])
        return np.stack([share, np.min([_quantile(below, TAIL), share, room], axis=0), high]).T


@lru_cache(maxsize=8)
def shares_of(group_of: tuple[int, ...]) -> Shares:
    """Of groups of sources, given each source's group."""
    in_group = np.eye(max(group_of) + 1)[list(group_of)]
    return Shares((compositions(len(group_of)).by_source @ in_group).round(9))


def _running_total(mass: Array) -> Array:
    """`cumsum` along the first axis, which NumPy would take one column at a time."""
    return np.array([*itertools.accumulate(mass)])


def _quantile(below: Array, level: float | Array) -> Array:
    """The share under which `level` of the weight lies, from cumulative weights over the bins."""
    at = (below[:-1] < level).sum(axis=0, dtype=np.uint8).astype(np.intp)
    cell = at * at.size + np.arange(at.size).reshape(at.shape)
    top, bottom = below.take(cell), below.take(cell - at.size) * (at > 0)
    inside = np.clip((level - bottom) / np.maximum(top - bottom, 1e-300), 0, 1)
    share: Array = EDGES[at] + inside * np.diff(EDGES)[at]
    return share


def _balanced_medians(below: Array) -> Array:
    """The shares that misassign least water on average: one quantile of each, adding up to 1."""
    low, high = np.zeros(below.shape[-1]), np.ones(below.shape[-1])
    for _ in range(8):
        level = (low + high) / 2
        # Two sources' medians add up to just 1, where rounding must not decide.
        enough = _quantile(below, level).sum(axis=0) >= 1 - 1e-9
        low, high = np.where(enough, low, level), np.where(enough, level, high)
    share = _quantile(below, high)
    shares: Array = share / share.sum(axis=0)
    return shares

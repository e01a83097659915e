"""The space that a search moves in."""

from functools import cached_property

import attrs
import numpy as np

from inrush_core.data.arrays import Array


@attrs.frozen(eq=False)
class Box:
    """Where an optimizer may look."""

    lower: Array
    upper: Array
    categorical: Array = attrs.field(
        default=attrs.Factory(lambda box: np.zeros(len(box.lower), dtype=bool), takes_self=True)
    )
    """True for a coordinate that picks among unordered choices, where near means nothing."""

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """(count, dimensions) uniform points."""
        return rng.uniform(self.lower, self.upper, (count, len(self.lower)))

    def clip(self, points: Array) -> Array:
        """The nearest points inside."""
        whole = np.shape(points)[-1:] == (len(self.lower),)
        lower, upper = self._ends if whole else (self.lower, self.upper)
        inside: Array = np.minimum(np.maximum(points, lower), upper)
        return inside

    def holds(self, points: Array) -> bool:
        """Whether every point is inside, and none is NaN."""
        lower, upper = self._ends
        return bool(np.count_nonzero((points >= lower) & (points <= upper)) == points.size)

    @cached_property
    def _ends(self) -> list[Array]:
        """One number where all coordinates share it, as that is quicker to compare with."""
        ends = map(np.asarray, (self.lower, self.upper))
        return [end[0] if len(set(end.tolist())) == 1 else end for end in ends]

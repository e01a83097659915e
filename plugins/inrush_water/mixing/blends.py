"""What each blend of the sources looks like. Waters blend in mg/L, as conservative ions mix."""

from collections.abc import Iterator

import numpy as np

from inrush_core import Array
from inrush_water.mixing.clouds import Clouds
from inrush_water.mixing.compositions import compositions
from inrush_water.mixing.scale import to_scale
from inrush_water.mixing.waters import DRAWS, Waters

CELLS_AT_ONCE = 250_000
BLENDED_AT_ONCE = 30_000


def blend_clouds(waters: Waters, rng: np.random.Generator) -> Clouds:
    """A cloud for each of the `compositions`, so the sources alone come first."""
    batches = (to_scale(batch, waters.knees) for batch in _blended(waters.draws, rng))
    return Clouds.around(batches, waters.error)


def _blended(waters: Array, rng: np.random.Generator) -> Iterator[Array]:
    """(compositions, draws, tracers), some compositions at a time, spread over each one's cell."""
    grid, draws = compositions(len(waters)), rng.uniform(-0.5, 0.5, (DRAWS, 3)).T
    # For one, two and three parts, shifts of the shares that add up to 0.
    shifts, parts = np.zeros((4, 3, DRAWS)), (grid.shares > 0).sum(axis=1)
    shifts[2, :2] = (draws[:2] - draws[:2].mean(axis=0)) * np.sqrt(2)
    shifts[3] = draws - draws.mean(axis=0)
    # The draws lie last in memory, so that each step runs along them.
    waters, step = waters.mT.copy(), max(1, BLENDED_AT_ONCE // waters[0].size)
    for start in range(0, len(parts), step):
        some = slice(start, start + step)
        shares = grid.shares[some, :, None] + grid.widths[some, None, None] * shifts[parts[some]]
        yield np.einsum("cpd,cptd->ctd", np.maximum(shares, 0), waters[grid.members[some]]).mT

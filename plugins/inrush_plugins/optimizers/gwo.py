"""The grey wolf optimizer."""

from collections.abc import Iterator

import attrs
import numpy as np

from inrush_core import Array, Box, Budget, Optimizer, Proposals, Register, hookimpl, setting

LEADERS = 3
SIEGE_RADIUS = 0.1
_DRAWN_AT_ONCE = 2**15


@attrs.frozen
class GreyWolf(Optimizer):
    """Grey wolf optimizer: each wolf moves to the mean of its steps about the three best so far.

    For each leader p and coordinate, X = p - A·|C·p - x|, with A = a(2r - 1), C = 2r and
    a = 2(1 - t/T).
    """

    population: int = setting(30, low=LEADERS, high=10_000, help="Wolves.")
    siege: bool = setting(
        False, help="A wolf within a shrinking radius of the best also tries a point beside it."
    )

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        wolves = box.sample(self.population, rng)
        leaders, leading = _best(wolves, (yield wolves))
        for spent, draws in zip(budget, _draws((2, LEADERS, *wolves.shape), rng), strict=False):
            wolves = box.clip(hunt(wolves, leaders, 2 * (1 - spent), draws))
            fitness = yield wolves
            if self.siege:
                radius = SIEGE_RADIUS * (box.upper - box.lower) * (1 - spent)
                near = np.flatnonzero((np.abs(wolves - leaders[0]) <= radius).all(axis=1))
                if len(near):
                    tried = box.clip(leaders[0] + rng.uniform(-radius, radius, wolves[near].shape))
                    scores = yield tried
                    better = scores < fitness[near]
                    wolves, fitness = wolves.copy(), fitness.copy()
                    wolves[near[better]], fitness[near[better]] = tried[better], scores[better]
            if fitness[fitness.argmin()] < leading[-1]:
                leaders, leading = _best(
                    np.concatenate([leaders, wolves]), np.concatenate([leading, fitness])
                )


def _draws(shape: tuple[int, ...], rng: np.random.Generator) -> Iterator[Array]:
    """Each move's values of 2r - 1. Sixteen bits are plenty, and a word then gives four."""
    size = int(np.prod(shape))
    moves = max(1, _DRAWN_AT_ONCE // size)
    while True:
        words = rng.integers(2**64, size=-(-moves * size // 4), dtype=np.uint64)
        for drawn in words.view("<i2")[: moves * size].reshape(moves, *shape):
            draws = drawn.astype(float)
            draws *= 2.0**-15
            yield draws


def hunt(wolves: Array, leaders: Array, a: float, draws: Array) -> Array:
    """One move of the pack, worked in place in the draws for A and for C."""
    spread, reach = draws
    reach += 1
    reach *= leaders[:, None]
    reach -= wolves
    moved: Array = np.einsum("lwd,lwd->wd", spread, np.abs(reach, out=reach))
    moved *= -a / LEADERS
    moved += np.add.reduce(leaders) / LEADERS
    return moved


def _best(points: Array, fitness: Array) -> tuple[Array, Array]:
    order = fitness.argsort(kind="stable")[:LEADERS]
    return points[order], fitness[order]


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("gwo", GreyWolf)

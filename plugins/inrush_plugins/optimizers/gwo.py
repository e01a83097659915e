"""The grey wolf optimizer."""

import attrs
import numpy as np

from inrush_core import Array, Box, Budget, Optimizer, Proposals, Register, hookimpl, setting

LEADERS = 3
SIEGE_RADIUS = 0.1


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
        for spent in budget:
            wolves = box.clip(hunt(wolves, leaders, 2 * (1 - spent), rng))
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
            if fitness.min() < leading[-1]:
                leaders, leading = _best(
                    np.concatenate([leaders, wolves]), np.concatenate([leading, fitness])
                )


def hunt(wolves: Array, leaders: Array, a: float, rng: np.random.Generator) -> Array:
    """One move of the pack, worked in place in the array of random draws."""
    spread, reach = rng.random((2, LEADERS, *wolves.shape))
    reach *= 2 * leaders[:, None]
    reach -= wolves
    spread -= 0.5
    spread *= np.abs(reach, out=reach)
    moved: Array = (leaders.sum(axis=0) - 2 * a * spread.sum(axis=0)) / LEADERS
    return moved


def _best(points: Array, fitness: Array) -> tuple[Array, Array]:
    order = fitness.argsort(kind="stable")[:LEADERS]
    return points[order], fitness[order]


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("gwo", GreyWolf)

"""Random search, the control for every other optimizer."""

import attrs
import numpy as np

from inrush_core import Box, Budget, Optimizer, Proposals, Register, hookimpl


@attrs.frozen
class RandomSearch(Optimizer):
    """Uniform random points: the control that an optimizer has to beat at equal evaluations."""

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        yield box.sample(self.population, rng)
        for _ in budget:
            yield box.sample(self.population, rng)


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("random", RandomSearch)

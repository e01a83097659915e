"""The cycle reservoir with jumps."""

import attrs

from inrush_core import Register, hookimpl, setting
from inrush_plugins.learners.cycle import CycleReservoir


@attrs.frozen
class Crj(CycleReservoir):
    """A cycle reservoir with jumps: a ring with evenly spaced shortcuts, and nothing random."""

    jump_weight: float = setting(0.1, low=-10, high=10, help="Weight of every jump (r_j).")

    def level_weights(self) -> tuple[float, ...]:
        return (self.jump_weight,)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("crj", Crj)

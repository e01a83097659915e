"""The cycle reservoir with hierarchical jumps. Its wiring is a reconstruction."""

import attrs

from inrush_core import Register, hookimpl, setting
from inrush_plugins.learners.cycle import CycleReservoir


@attrs.frozen
class Crhj(CycleReservoir):
    """A cycle reservoir with hierarchical jumps: three levels of shortcuts across a ring."""

    jump_weight_1: float = setting(0.1, low=-10, high=10, help="Weight of the jumps of J units.")
    jump_weight_2: float = setting(0.1, low=-10, high=10, help="Weight of the jumps of 2J units.")
    jump_weight_3: float = setting(0.1, low=-10, high=10, help="Weight of the jumps of 4J units.")

    def level_weights(self) -> tuple[float, ...]:
        return self.jump_weight_1, self.jump_weight_2, self.jump_weight_3


@hookimpl
def inrush_learners(register: Register) -> None:
    register("crhj", Crhj)

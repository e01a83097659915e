"""The Tikhonov readout."""

from typing import ClassVar

import attrs

from inrush_core import Array, Register, hookimpl, setting
from inrush_plugins.readouts.damped import DampedReadout, Damping
from inrush_plugins.readouts.spectrum import solve_normal_equations


@attrs.frozen
class Tikhonov(DampedReadout):
    """Ridge regression, (MᵀM + λ²I)⁻¹MᵀY: the filter s²/(s² + λ²)."""

    power: ClassVar[int] = 2

    damping: Damping = setting(
        "leave-one-out",
        low=0,
        high=1e100,
        help="λ, whose square is the ridge; or the rule that chooses it.",
    )

    def rank_from_gram(self, gram: Array, cross: Array) -> Array | None:
        if isinstance(self.damping, str):
            return None
        return solve_normal_equations(gram, cross, self.damping**2)


@hookimpl
def inrush_readouts(register: Register) -> None:
    register("tikhonov", Tikhonov)

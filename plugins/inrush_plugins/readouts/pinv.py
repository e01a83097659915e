"""The pseudo-inverse readout."""

from typing import ClassVar

import attrs

from inrush_core import Array, Readout, Register, State, hookimpl
from inrush_plugins.readouts.spectrum import Spectrum, solve_normal_equations


@attrs.frozen
class PseudoInverse(Readout):
    """Least squares of least norm, undamped. It overfits once features are as many as rows."""

    batched: ClassVar[bool] = True

    def solve(self, features: Array, targets: Array) -> State:
        return {"weights": Spectrum.of(features, targets).weights()}

    def rank_from_gram(self, gram: Array, cross: Array) -> Array:
        return solve_normal_equations(gram, cross)


@hookimpl
def inrush_readouts(register: Register) -> None:
    register("pinv", PseudoInverse)

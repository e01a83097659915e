"""The damped-SVD readout."""

from typing import ClassVar

import attrs

from inrush_core import Register, hookimpl
from inrush_plugins.readouts.damped import DampedReadout


@attrs.frozen
class DampedSvd(DampedReadout):
    """Damped SVD: the filter s/(s + λ), which falls off more gently than Tikhonov's."""

    power: ClassVar[int] = 1


@hookimpl
def inrush_readouts(register: Register) -> None:
    register("dsvd", DampedSvd)

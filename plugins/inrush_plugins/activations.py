"""Activation functions, by the names that recipes use."""

from collections.abc import Callable

import attrs
import numpy as np

from inrush_core import Array


@attrs.frozen
class Activation:
    apply: Callable[[Array], Array]
    """Overwrites its argument, and returns it."""
    slope: Callable[[Array], Array]
    """The derivative, from the output."""


def _logistic(z: Array) -> Array:
    # By way of tanh, which cannot overflow.
    z *= 0.5
    np.tanh(z, out=z)
    z *= 0.5
    z += 0.5
    return z


ACTIVATIONS = {
    "tanh": Activation(lambda z: np.tanh(z, out=z), lambda h: 1 - h * h),
    "logistic": Activation(_logistic, lambda h: h * (1 - h)),
    "identity": Activation(lambda z: z, np.ones_like),
}

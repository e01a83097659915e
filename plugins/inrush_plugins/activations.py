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
    apply_to_row: Callable[[Array], Array]
    """`apply` in fewer calls, for a sequence's steps, where the calls take all the time."""


# Without AVX-512, NumPy's exp takes under half the time of its tanh. An overflow does no harm.
@np.errstate(over="ignore")
def _logistic(z: Array) -> Array:
    np.exp(np.negative(z, out=z), out=z)
    z += 1
    np.divide(1, z, out=z)
    return z


@np.errstate(over="ignore")
def _tanh(z: Array) -> Array:
    z += z
    np.exp(z, out=z)
    z += 1
    np.subtract(1, np.divide(2, z, out=z), out=z)
    return z


def _logistic_slope(h: Array) -> Array:
    slope = 1 - h
    slope *= h
    return slope


def _tanh_slope(h: Array) -> Array:
    slope = h * h
    return np.asarray(np.subtract(1, slope, out=slope))


def _logistic_of_row(z: Array) -> Array:
    np.tanh(0.5 * z, out=z)
    z *= 0.5
    z += 0.5
    return z


ACTIVATIONS = {
    "tanh": Activation(_tanh, _tanh_slope, lambda z: np.tanh(z, out=z)),
    "logistic": Activation(_logistic, _logistic_slope, _logistic_of_row),
    "identity": Activation(lambda z: z, np.ones_like, lambda z: z),
}

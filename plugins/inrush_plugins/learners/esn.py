"""The echo state network."""

import math
from functools import lru_cache
from typing import ClassVar

import attrs
import numpy as np

from inrush_core import Array, Register, State, hookimpl, setting, tr
from inrush_plugins.learners.reservoir import MOST_UNITS, Reservoir

_INPUT, _RECURRENT, _FEEDBACK = range(3)
_SQUARINGS = 9


@attrs.frozen
class Esn(Reservoir):
    """An echo state network: a sparse random reservoir, read out together with the inputs.

    x(t) = φ(W_in·u(t) + W·x(t−1) + W_back·y(t−1)) and ŷ = [u, x]·W_out. Each matrix has a random
    stream of its own, so changing one setting leaves the other matrices as they were.
    """

    shows_inputs: ClassVar[bool] = True

    size: int = setting(30, low=1, high=MOST_UNITS, help="Units in the reservoir (N).")
    sparsity: float = setting(0.1, above=0, high=1, help="Share of W that is not zero (D).")
    spectral_radius: float = setting(
        0.8, low=0, high=10, help="The largest absolute eigenvalue of W."
    )
    input_scale: float = setting(1.0, above=0, high=100, help="Largest input weight.")
    feedback_scale: float = setting(
        0.0, low=0, high=100, help="Largest weight from the previous output, in sequential mode."
    )

    def wire(self, inputs: int, outputs: int, seed: int) -> State:
        count = max(1, round(self.sparsity * self.size**2))
        recurrent = _sparse(seed, self.size, count).copy()
        radius = _radius(seed, self.size, count, exact=self.precision == "float64")
        if radius == 0:
            # Without a loop no scaling reaches the radius, so the largest weight becomes one.
            to, source = np.unravel_index(np.abs(recurrent).argmax(), recurrent.shape)
            recurrent[to, to], recurrent[to, source] = recurrent[to, source], 0
            radius = abs(recurrent[to, to])
        state = {
            "input": self.input_scale * _uniform(seed, _INPUT, inputs)[: self.size],
            "recurrent": recurrent * (self.spectral_radius / radius),
        }
        if self.sequential and self.feedback_scale:
            state["feedback"] = (
                self.feedback_scale * _uniform(seed, _FEEDBACK, outputs)[: self.size]
            )
        return state

    def notes(self, state: State) -> list[str]:
        if self.feedback_scale and not self.sequential:
            return [tr('learner.feedback_scale has no effect unless learner.mode is "sequential".')]
        return []


@lru_cache(maxsize=8)
def _uniform(seed: int, stream: int, columns: int) -> Array:
    """Enough for the largest reservoir, so that a search draws it once for all sizes."""
    return np.random.default_rng([seed, stream]).uniform(-1, 1, (MOST_UNITS, columns))


@lru_cache(maxsize=1)
def _sparse(seed: int, size: int, count: int) -> Array:
    rng = np.random.default_rng([seed, _RECURRENT])
    weights = np.zeros((size, size))
    weights.flat[rng.choice(size**2, count, replace=False)] = rng.uniform(-1, 1, count)
    return weights


@lru_cache(maxsize=4096)
def _radius(seed: int, size: int, count: int, exact: bool) -> float:
    weights = _sparse(seed, size, count)
    return float(np.abs(np.linalg.eigvals(weights)).max()) if exact else estimated_radius(weights)


def estimated_radius(weights: Array) -> float:
    """Gelfand's ‖Wᵏ‖^(1/k), by squaring: to about 0.1%, in a fraction of the time of `eigvals`.

    It is taken from ‖Wᵏ‖ / ‖W^(k/2)‖, in which the constant factor cancels.
    """
    power, radius = weights.astype(np.float32), 1.0
    for done in range(_SQUARINGS + 1):
        if not (norm := math.sqrt(np.vdot(power, power))):
            return 0.0
        radius *= norm ** (0.5**done)
        power *= 1 / norm
        if done < _SQUARINGS:
            power = power @ power
    return float(radius * norm ** (0.5**_SQUARINGS))


@hookimpl
def inrush_learners(register: Register) -> None:
    register("esn", Esn)

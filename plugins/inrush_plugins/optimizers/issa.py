"""Improved sparrow search. The paper names its three changes; their forms are reconstructed."""

import math

import attrs
import numpy as np

from inrush_core import Array, Box, Register, hookimpl, setting
from inrush_plugins.optimizers.sparrows import Sparrows

_BETA = 1.5
LEVY_SIGMA = (
    math.gamma(1 + _BETA)
    * math.sin(math.pi * _BETA / 2)
    / (math.gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


@attrs.frozen
class ImprovedSparrowSearch(Sparrows):
    """Sparrow search with a chaotic start, sine-cosine producers and Lévy flights.

    With all three switched off it is `ssa`, draw for draw.
    """

    chaotic_start: bool = setting(True, help="Start from the sine map, not from uniform points.")
    sine_cosine: bool = setting(True, help="Move producers by the weighted sine-cosine rule.")
    levy_flight: bool = setting(True, help="Move followers by a Lévy flight from the best bird.")
    min_weight: float = setting(0.4, low=0, high=1, help="Sine-cosine weight at start and end.")
    max_weight: float = setting(1.0, low=0, high=1, help="Sine-cosine weight halfway through.")

    def start(self, box: Box, rng: np.random.Generator) -> Array:
        """c ← (b/4)·sin(πc) along the coordinates, with b = 4: much below it the map collapses."""
        if not self.chaotic_start:
            return super().start(box, rng)
        shares = np.empty((self.population, len(box.lower)))
        share = rng.uniform(0.01, 0.99, self.population)
        for coordinate in shares.T:
            coordinate[:] = share = np.sin(np.pi * share)
        points: Array = box.lower + shares * (box.upper - box.lower)
        return points

    def produce(self, best_first: Array, progress: float, rng: np.random.Generator) -> Array:
        """(1 − ω)·x + ω·sin(r1)·|r2·best − x| while it is safe, with cos(r1) on an alarm."""
        if not self.sine_cosine:
            return super().produce(best_first, progress, rng)
        wave = np.sin if rng.random() < self.safety else np.cos
        angle, reach = rng.random((2, len(best_first), 1))
        swing: Array = wave(2 * np.pi * angle) * np.abs(2 * reach * best_first[0] - best_first)
        rise = math.sin(math.pi * progress)
        weight = self.min_weight + (self.max_weight - self.min_weight) * rise
        moved: Array = (1 - weight) * best_first + weight * swing
        return moved

    def follow(self, points: Array, leader: Array, rng: np.random.Generator) -> Array:
        """leader·(1 + Lévy), with Mantegna's steps."""
        if not self.levy_flight:
            return super().follow(points, leader, rng)
        u, v = rng.standard_normal((2, *points.shape))
        moved: Array = leader * (1 + 0.01 * LEVY_SIGMA * u / np.abs(v) ** (1 / _BETA))
        return moved


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("issa", ImprovedSparrowSearch)

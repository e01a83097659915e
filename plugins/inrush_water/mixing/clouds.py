"""Kinds of water as Student t distributions, on the scale of `to_scale`."""

import math
from collections.abc import Iterable
from functools import cached_property

import attrs
import numpy as np

from inrush_core import Array

DEGREES_OF_FREEDOM = 6


@attrs.frozen(eq=False, slots=False)
class Clouds:
    means: Array
    """(clouds, analytes)."""
    covariances: Array
    freedom: float = DEGREES_OF_FREEDOM

    @classmethod
    def around(cls, batches: Iterable[Array], error: Array) -> "Clouds":
        """From batches of (clouds, draws, analytes), widened by each analyte's `error`."""
        means, covariances = [], []
        for draws in batches:
            means.append(draws.mean(axis=1))
            centred = draws - means[-1][:, None]
            covariances.append(centred.transpose(0, 2, 1) @ centred / draws.shape[1])
        return cls(np.concatenate(means), np.concatenate(covariances) + np.diag(error**2))

    def __len__(self) -> int:
        return len(self.means)

    def first(self, count: int) -> "Clouds":
        return Clouds(self.means[:count], self.covariances[:count], self.freedom)

    @cached_property
    def _quadratic(self) -> tuple[Array, Array, Array]:
        """The distances as one matrix product with the terms z·z, z and 1, about a centre."""
        centre = self.means.mean(axis=0)
        means, precision = self.means - centre, np.linalg.inv(self.covariances)
        first, second = np.triu_indices(len(centre))
        pull = (precision @ means[..., None])[..., 0]
        squares = precision[:, first, second] * np.where(first == second, 1, 2)
        terms = np.column_stack([squares, -2 * pull, (pull * means).sum(axis=1)])
        half, size = self.freedom / 2, len(centre) / 2
        constant = math.lgamma(half + size) - math.lgamma(half) + half * math.log(self.freedom)
        return centre, terms.T, constant - np.linalg.slogdet(self.covariances)[1] / 2

    def log_density(self, scaled: Array) -> Array:
        """(..., clouds) from (..., analytes), but for a constant that all clouds share."""
        centre, terms, log_height = self._quadratic
        first, second = np.triu_indices(len(centre))
        z = (scaled - centre).reshape(-1, len(centre)).T.copy()
        log: Array = np.vstack([z[first] * z[second], z, np.ones(z.shape[1])]).T @ terms
        # In place, as this is where the time goes with many samples.
        np.log(np.maximum(log, 0, out=log) + self.freedom, out=log)
        log *= -(self.freedom + len(centre)) / 2
        log += log_height
        return log.reshape(*scaled.shape[:-1], len(self))


def log_mean(logs: Array, weights: Array | None = None) -> Array:
    """The logarithm of the mean of exp(`logs`) along the last axis."""
    return over_mean(logs, weights)[1]


def over_mean(logs: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """exp(`logs`) over its mean along the last axis, and the logarithm of that mean."""
    top = logs.max(axis=-1)
    values = logs - top[..., None]
    np.exp(values, out=values)
    mean = values.mean(axis=-1) if weights is None else values @ weights
    values /= mean[..., None]
    return values, top + np.log(mean)

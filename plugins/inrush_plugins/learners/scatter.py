"""How sources lie and scatter: what `discriminant`, `kernel-elm` and `extra-trees` share."""

from typing import Any

import attrs
import numpy as np

from inrush_core import Array, Rows, State, setting

# A source with one sample shows no scatter, so some of the whole table's variance is assumed.
LEAST_VARIANCE = 0.02


def balance_setting() -> Any:
    return setting(
        0.5, low=0, high=1, help="0 lets sources count by their size, and 1 makes them count alike."
    )


def row_weights(rows: Rows, balance: float = 0.0) -> Array:
    """Weights with a mean of one. The n samples of a site count as √n, as they partly repeat."""
    _, site, repeats = np.unique(rows.groups, return_inverse=True, return_counts=True)
    weights = repeats[site] ** -0.5
    weights *= np.bincount(rows.labels, weights)[rows.labels] ** -balance
    scaled: Array = weights / weights.mean()
    return scaled


def learn_scale(x: Array) -> dict[str, Array]:
    """What `scaled` needs to give each column unit variance, and a constant column no say."""
    centre, spread = x.mean(axis=0), x.std(axis=0)
    varies = spread > 1e-9 * np.abs(centre)
    return {"centre": centre, "gain": varies / np.where(varies, spread, 1.0)}


def scaled(state: State, x: Array) -> Array:
    standard: Array = (x - state["centre"]) * state["gain"]
    return standard


@attrs.frozen(eq=False)
class Scatter:
    """The sources' means, and the scatter about them, in columns of unit variance."""

    sizes: Array
    """(sources,) summed weights."""
    means: Array
    """(sources, columns); zero for a source with no row."""
    residuals: Array
    """(rows, columns): each row less its source's mean, times the root of its weight."""

    @classmethod
    def of(cls, x: Array, rows: Rows, weights: Array) -> "Scatter":
        membership = np.eye(rows.source_count)[rows.labels] * weights[:, None]
        sizes = membership.sum(axis=0)
        means = membership.T @ x / np.where(sizes > 0, sizes, 1)[:, None]
        return cls(sizes, means, (x - means[rows.labels]) * np.sqrt(weights)[:, None])

    def variances(self) -> Array:
        """Each column's variance within sources; never zero."""
        pooled: Array = (self.residuals**2).sum(axis=0) / self.sizes.sum() + LEAST_VARIANCE
        return pooled

    def covariance(self, shrinkage: float) -> Array:
        """The covariance within sources, shrunk toward its diagonal."""
        pooled = self.residuals.T @ self.residuals / self.sizes.sum()
        shrunk: Array = (1 - shrinkage) * pooled + shrinkage * np.diag(self.variances())
        return shrunk

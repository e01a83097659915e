"""Regularised discriminant analysis with Student t sources."""

from typing import ClassVar

import attrs
import numpy as np

from inrush_core import Array, Register, Rows, State, TrainedLearner, hookimpl, setting, softmax
from inrush_plugins.learners.scatter import Scatter, learn_scale, row_weights, scaled


@attrs.frozen
class Discriminant(TrainedLearner):
    """Bayes' rule over one heavy-tailed ellipsoid for each source.

    Source k is a multivariate t with `freedom` ν, its own mean, and the scale matrix

        Σₖ = (Sₖ + m Σ) / (nₖ − 1 + m),

    where Sₖ is its sum of squares, Σ the shrunk covariance within all sources and m is `pooling`.
    So a small source borrows its shape, as in linear discriminant analysis, and a large one has
    its own, as in quadratic. Heavy tails keep one odd value from deciding the answer.
    """

    gives_probabilities: ClassVar[bool] = True

    shrinkage: float = setting(
        0.3, low=0.001, high=1, help="How far the pooled covariance moves toward its diagonal."
    )
    pooling: float = setting(
        15.0, low=1, high=1e9, help="How many samples the pooled covariance counts as in a source."
    )
    freedom: float = setting(
        8.0, low=1, high=1e9, help="Degrees of freedom: few for heavy tails, many for a Gaussian."
    )

    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        scale = learn_scale(rows.x)
        scatter = Scatter.of(scaled(scale, rows.x), rows, row_weights(rows))
        own = [scatter.residuals[rows.labels == source] for source in range(rows.source_count)]
        squares = np.array([residuals.T @ residuals for residuals in own])
        counts = np.maximum(scatter.sizes - 1, 0) + self.pooling
        shapes = squares + self.pooling * scatter.covariance(self.shrinkage)
        # A constant column is left out, or its assumed variance would favour large sources.
        varies = scale["gain"] > 0
        roots = np.linalg.cholesky(shapes[:, varies][:, :, varies] / counts[:, None, None])
        log_volumes = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        return {
            **scale,
            "means": scatter.means[:, varies],
            "whiteners": np.linalg.inv(roots),
            "log_peaks": np.log(scatter.sizes) - log_volumes,
        }

    def predict(self, state: State, x: Array) -> Array:
        x = scaled(state, x)[:, state["gain"] > 0]
        distances = np.empty((len(x), len(state["means"])))
        for source, whitener in enumerate(state["whiteners"]):
            white = (x - state["means"][source]) @ whitener.T
            distances[:, source] = np.einsum("ij,ij->i", white, white)
        falls = (self.freedom + x.shape[1]) / 2 * np.log1p(distances / self.freedom)
        return softmax(state["log_peaks"] - falls)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("discriminant", Discriminant)

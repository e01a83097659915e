"""The extreme learning machine."""

from typing import Literal, Self

import attrs
import numpy as np

from inrush_core import Array, Batch, FeatureLearner, Register, Rows, State, hookimpl, setting
from inrush_plugins.activations import ACTIVATIONS


@attrs.frozen
class Elm(FeatureLearner):
    """Extreme learning machine: one hidden layer whose weights are drawn or searched, not trained.

    H = φ(X·Aᵀ + b), with A ~ U(-1, 1) and b ~ U(0, 1). There is no output bias.
    """

    hidden: int = setting(20, low=1, high=2000, help="Hidden units.")
    activation: Literal["logistic", "tanh", "identity"] = setting("logistic", help="φ.")
    precision: Literal["float64", "float32"] = setting(
        "float64", help="float32 is quicker, and meant for [search.trial]."
    )

    def weight_count(self, inputs: int, outputs: int) -> int:
        return self.hidden * (inputs + 1)

    def floats_per_row(self, inputs: int, outputs: int) -> int:
        return self.hidden + outputs

    def build(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        """A row for each unit: its input weights, then its bias."""
        if weights is not None:
            return {"layer": weights.reshape(self.hidden, -1)}
        layer = rng.random((self.hidden, rows.x.shape[1] + 1))
        layer[:, :-1] = 2 * layer[:, :-1] - 1
        return {"layer": layer}

    def features(self, state: State, x: Array) -> Array:
        return self._hidden(state["layer"], x).astype(float, copy=False)

    def _hidden(self, layer: Array, x: Array) -> Array:
        """Takes layers with leading axes too, all in one matrix product."""
        inputs = np.empty((x.shape[1] + 1, len(x)), self.precision)
        inputs[:-1], inputs[-1] = x.T, 1
        hidden = layer.astype(self.precision, copy=False).reshape(-1, len(inputs)) @ inputs
        return ACTIVATIONS[self.activation].apply(hidden).reshape(*layer.shape[:-1], len(x)).mT

    @classmethod
    def features_batch(cls, batch: Batch[Self]) -> Array:
        learners, rows, weights = batch.learners, batch.rows, batch.weights
        first = learners[0]
        if weights is not None and learners.count(first) == len(learners):
            return first._hidden(weights.reshape(len(weights), first.hidden, -1), rows.x)
        features = np.zeros((len(learners), len(rows), max(each.hidden for each in learners)))
        for at, each in enumerate(learners):
            state = each.build(rows, batch.rng(), None if weights is None else weights[at])
            features[at, :, : each.hidden] = each.features(state, rows.x)
        return features


@hookimpl
def inrush_learners(register: Register) -> None:
    register("elm", Elm)

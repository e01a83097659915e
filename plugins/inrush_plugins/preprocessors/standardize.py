"""Z-scores."""

import attrs
import numpy as np

from inrush_core import Array, Preprocessor, Register, Rows, State, hookimpl
from inrush_plugins.scaling import inverse_spread


@attrs.frozen
class Standardize(Preprocessor):
    """Gives each column mean 0 and variance 1 on the training rows; a constant one becomes 0."""

    def fit(self, rows: Rows, rng: np.random.Generator) -> State:
        mean = rows.x.mean(axis=0)
        return {"mean": mean, "scale": inverse_spread(rows.x.std(axis=0), mean)}

    def transform(self, state: State, x: Array) -> Array:
        scores: Array = (x - state["mean"]) * state["scale"]
        return scores


@hookimpl
def inrush_preprocessors(register: Register) -> None:
    register("standardize", Standardize)

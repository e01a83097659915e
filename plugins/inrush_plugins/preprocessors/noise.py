"""Noise augmentation."""

import attrs
import numpy as np

from inrush_core import Array, Preprocessor, Register, Rows, State, hookimpl, setting


@attrs.frozen
class Noise(Preprocessor):
    """Adds noisy copies of the training rows. Rows being predicted pass through unchanged."""

    scale: float = setting(
        0.05,
        low=0,
        high=10,
        help="The Gaussian noise's size, in each column's standard deviations.",
    )
    copies: int = setting(1, low=0, high=100, help="Noisy copies of each training row.")

    def fit(self, rows: Rows, rng: np.random.Generator) -> State:
        return {"spread": rows.x.std(axis=0)}

    def transform(self, state: State, x: Array) -> Array:
        return x

    def augment(self, state: State, rows: Rows, rng: np.random.Generator) -> Rows:
        copied = rows.take(np.tile(np.arange(len(rows)), 1 + self.copies))
        new = copied.x[len(rows) :]
        noisy = new + self.scale * state["spread"] * rng.standard_normal(new.shape)
        return attrs.evolve(copied, x=np.concatenate([rows.x, noisy]))


@hookimpl
def inrush_preprocessors(register: Register) -> None:
    register("noise", Noise)

"""A network with one hidden layer, run for (folds, candidates) sets of weights at once.

Activity is held as (folds, candidates, units, rows), so that loops run along the rows.
"""

import attrs
import numpy as np

from inrush_core import Array
from inrush_plugins.activations import ACTIVATIONS

# Both activations are exactly 1 here with slope 0, so training never moves a unit with this bias.
_SATURATING_BIAS = 50.0
# Both are exactly 0 here. With no output weights either, training never moves such a unit.
_IDLE_BIAS = {"tanh": 0.0, "logistic": -1e4}
_ACTIVE_HALF_WIDTH = {"tanh": 2.0, "logistic": 4.0}

TILE = 4
"""Without AVX-512, a float32 product is up to three times as quick in whole tiles of this side."""


@attrs.frozen
class Network:
    """The shape of a network whose weights are one flat table with a line for each unit.

    A line holds the unit's input weights, bias, context weights and output weights. One more
    unit is always on, and its output weights are the output biases. So an update is one array
    operation, and one product gives the hidden layer of a whole population.
    """

    inputs: int
    hidden: int
    outputs: int
    activation: str
    recurrent: bool = False
    steps: int = 1
    """For how long each row is held at the input."""
    sequential: bool = False

    @property
    def incoming(self) -> int:
        """The weights into one hidden unit, with its bias."""
        return self.inputs + 1 + self.hidden * self.recurrent

    @property
    def weight_count(self) -> int:
        return self.hidden * self.incoming + (self.hidden + 1) * self.outputs

    def table(self, weights: Array) -> Array:
        return weights.reshape(*weights.shape[:-1], self.hidden + 1, -1)

    def from_vectors(self, vectors: Array) -> Array:
        """Flat tables from vectors of `weight_count` numbers: the hidden layer, then the output."""
        lead, cut = vectors.shape[:-1], self.hidden * self.incoming
        table = np.zeros((*lead, self.hidden + 1, self.incoming + self.outputs))
        table[..., :-1, : self.incoming] = vectors[..., :cut].reshape(*lead, self.hidden, -1)
        table[..., self.incoming :] = vectors[..., cut:].reshape(*lead, -1, self.outputs)
        table[..., -1, self.inputs] = _SATURATING_BIAS
        return table.reshape(*lead, -1)

    def in_whole_tiles(self, tables: Array) -> tuple["Network", Array]:
        """The same network, and its flat tables, with idle units before the first."""
        idle = 0 if self.recurrent else -(self.hidden + 1) % TILE
        lines = np.zeros((*tables.shape[:-1], idle, self.incoming + self.outputs))
        lines[..., self.inputs] = _IDLE_BIAS[self.activation]
        wider = np.concatenate([lines.reshape(*tables.shape[:-1], -1), tables], axis=-1)
        return attrs.evolve(self, hidden=self.hidden + idle), wider

    def nguyen_widrow(self, x: Array, rng: np.random.Generator) -> Array:
        """A starting vector that spreads the units' active regions over the range of `x`."""
        low, high = x.min(axis=0), x.max(axis=0)
        if self.recurrent:
            low = np.append(low, np.full(self.hidden, -1.0 if self.activation == "tanh" else 0.0))
            high = np.append(high, np.ones(self.hidden))
        length = 0.7 * self.hidden ** (1 / len(low)) * _ACTIVE_HALF_WIDTH[self.activation]
        weights = rng.standard_normal((self.hidden, len(low)))
        weights *= length / np.linalg.norm(weights, axis=1, keepdims=True)
        places = np.linspace(-1, 1, self.hidden) * (self.hidden > 1)
        bias = length * places * np.sign(weights[:, 0])
        weights /= np.where(high > low, (high - low) / 2, 1)
        bias -= weights @ ((low + high) / 2)
        layer = np.column_stack([weights[:, : self.inputs], bias, weights[:, self.inputs :]])
        return np.append(layer, rng.uniform(-1, 1, (self.hidden + 1) * self.outputs))

    def states(self, table: Array, x: Array) -> list[Array]:
        """The hidden layer after each step, for x of (folds, inputs + 1, rows)."""
        function = ACTIVATIONS[self.activation]
        activate = function.apply_to_row if self.sequential else function.apply
        lines = table.reshape(len(table), -1, table.shape[-1])
        drive = (lines[..., : self.inputs + 1] @ x).reshape(*table.shape[:-1], -1)
        if self.steps == 1 and not self.sequential:
            activate(drive)
            return [drive]
        context = table[..., self.inputs + 1 : self.incoming]
        if self.sequential:
            by_row = np.moveaxis(drive, -1, 0)[..., None].copy()
            before = np.zeros_like(by_row[0])
            for state in by_row:
                state += context @ before[..., :-1, :]
                activate(state)
                before = state
            return [np.moveaxis(by_row[..., 0], 0, -1).copy()]
        states = [drive.copy()]
        activate(states[0])
        for _ in range(self.steps - 1):
            state = context @ states[-1][..., :-1, :]
            state += drive
            activate(state)
            states.append(state)
        return states

    def predict(self, weights: Array, x: Array) -> Array:
        """(folds, candidates, rows, outputs) for x of (rows, inputs)."""
        table = self.table(weights)
        biased = np.vstack([x.T, np.ones(len(x))]).astype(weights.dtype)
        with np.errstate(over="ignore", invalid="ignore"):
            outputs: Array = self.states(table, biased)[-1].mT @ table[..., self.incoming :]
        return outputs

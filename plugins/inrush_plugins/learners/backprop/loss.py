"""The mean squared error of every network on its fold's rows, and its derivatives."""

from collections.abc import Iterator, Sequence

import numpy as np

from inrush_core import Array, Rows
from inrush_plugins.activations import ACTIVATIONS
from inrush_plugins.learners.backprop.network import TILE, Network

_JACOBIAN_FLOATS = 2**17
"""The Jacobian is built this much at a time, which stays in the processor's cache."""


class Loss:
    """Call it with (folds, candidates, weights); derivatives are then taken at that point."""

    def __init__(self, network: Network, rows: Rows, folds: Sequence[Array], dtype: str) -> None:
        self.network = network
        self._slope = ACTIVATIONS[network.activation].slope
        self._counts = [len(fold) for fold in folds]
        self.rows = width = max(self._counts)
        inputs = network.inputs + 1
        tiled = min(inputs + -inputs % TILE, network.incoming + network.outputs)
        self._tiled_x = np.zeros((len(folds), tiled, width), dtype)
        self._x = self._tiled_x[:, :inputs]
        self._x[:, -1] = 1
        self._targets = np.zeros((len(folds), 1, network.outputs, width), dtype)
        # Each error's weight in the gradient. It is 0 where a short fold is padded.
        self._share = np.zeros_like(self._targets)
        for at, fold in enumerate(folds):
            self._x[at, :-1, : len(fold)] = rows.x[fold].T
            self._targets[at, ..., : len(fold)] = rows.targets[fold].T
            self._share[at, ..., : len(fold)] = 2 / (len(fold) * network.outputs)
        self._kept: Array | None = None
        self._rngs: Sequence[np.random.Generator] = ()

    def drop_out(self, chances: Array, rngs: Sequence[np.random.Generator]) -> None:
        """Silence hidden units with each candidate's chance, drawing from each fold's generator."""
        self._chances = np.zeros((len(chances), self.network.hidden + 1, 1), self._x.dtype)
        self._chances[:, :-1] = chances[:, None, None]
        self._boost = 1 / (1 - self._chances)
        self._draws = np.ones((len(rngs), 1, self.network.hidden + 1, self._x.shape[-1]), "f4")
        self._rngs = rngs
        self.redraw()

    @property
    def noisy(self) -> bool:
        return bool(self._rngs)

    def redraw(self) -> None:
        """Pick the units that the next epoch drops."""
        for draws, rng, count in zip(self._draws, self._rngs, self._counts, strict=True):
            draws[0, :-1, :count] = rng.random((self.network.hidden, count), np.float32)
        self._kept = (self._draws >= self._chances) * self._boost

    def __call__(self, weights: Array) -> Array:
        self._table = self.network.table(weights)
        self._output_weights = self._table[..., self.network.incoming :]
        self._states = self.network.states(self._table, self._x)
        self._seen = self._states[-1] if self._kept is None else self._states[-1] * self._kept
        errors = self._output_weights.mT @ self._seen
        np.subtract(self._targets, errors, out=errors)
        self._pull = errors * self._share
        flat = (*weights.shape[:-1], -1)
        loss: Array = np.vecdot(errors.reshape(flat), self._pull.reshape(flat)) * 0.5
        return loss

    def descent(self) -> Array:
        """G = −∇loss, shaped like the weights."""
        inputs, incoming = self.network.inputs + 1, self.network.incoming
        total = fed_back = None
        for blame, context in self._flow_back(self._output_weights @ self._pull, slice(None)):
            total = blame if total is None else total + blame
            if context is not None:
                fed_back = blame @ context.mT + (0 if fed_back is None else fed_back)
        assert total is not None
        table: Array = np.empty(self._table.shape, self._x.dtype)
        folds, candidates, units, _ = table.shape
        # This comes first, as it writes zeros over the next few columns.
        lines = table.reshape(folds, candidates * units, -1)[..., : self._tiled_x.shape[1]]
        np.matmul(total.reshape(folds, candidates * units, -1), self._tiled_x.mT, out=lines)
        if self.network.recurrent:
            table[..., inputs:incoming] = 0 if fed_back is None else fed_back
        np.matmul(self._seen, self._pull.mT, out=table[..., incoming:])
        return table.reshape(folds, candidates, -1)

    def normal_equations(
        self, descent: Array, every: int = 1, first: int = 0
    ) -> tuple[Array, Array]:
        """JᵀJ and Jᵀe, for the Jacobian J of the outputs and the errors e = targets − outputs.

        Jᵀe is a multiple of `descent`, the result of the method above. JᵀJ may be estimated from
        one row in `every`, starting at `first`.
        """
        *lead, units, columns = self._table.shape
        incoming, outputs = self.network.incoming, self.network.outputs
        own = units * (incoming + 1)
        step = max(64, _JACOBIAN_FLOATS // (outputs * lead[0] * lead[1] * own))
        blocks = np.zeros((outputs, *lead, own, own))
        for start in range(first, self._x.shape[-1], step * every):
            jacobian = self._jacobian(slice(start, start + step * every, every))
            blocks += jacobian @ jacobian.mT
        blocks *= every
        blocks = blocks.reshape(outputs, *lead, units, incoming + 1, units, incoming + 1)
        gram = np.zeros((*lead, units, columns, units, columns))
        gram[..., :incoming, :, :incoming] = blocks[..., :-1, :, :-1].sum(axis=0)
        for column, block in enumerate(blocks, incoming):
            gram[..., column, :, :incoming] = block[..., -1, :, :-1]
            gram[..., :incoming, :, column] = block[..., :-1, :, -1]
            gram[..., column, :, column] = block[..., -1, :, -1]
        return gram.reshape(*lead, units * columns, -1), descent / self._share[..., 0, :1]

    def _jacobian(self, rows: slice) -> Array:
        """(outputs, folds, candidates, weights, rows), without the other outputs' own weights."""
        inputs, seen = self.network.inputs + 1, self._seen[..., rows]
        real = self._share[..., :1, rows] > 0
        reach = np.moveaxis(self._output_weights, -1, 0)[..., None] * real
        jacobian = np.zeros((*reach.shape[:-1], self.network.incoming + 1, reach.shape[-1]))
        blames, contexts = zip(*self._flow_back(reach, rows), strict=True)
        if fed := [context for context in contexts if context is not None]:
            steps = np.array(blames[: len(fed)]), np.array(fed)
            np.einsum("tofcur,tfchr->ofcuhr", *steps, out=jacobian[..., inputs:-1, :])
        total = sum(blames[1:], blames[0])
        x = self._x[:, None, None, :, rows]
        np.multiply(total[..., None, :], x, out=jacobian[..., :inputs, :])
        jacobian[..., -1, :] = seen * real
        return jacobian.reshape(*reach.shape[:3], -1, reach.shape[-1])

    def _flow_back(self, blame: Array, rows: slice) -> Iterator[tuple[Array, Array | None]]:
        """From the last step to the first: the derivative by each unit's sum, and its context.

        A sequence's previous row counts as a constant input, as in Elman's own training.
        """
        if self._kept is not None:
            blame *= self._kept[..., rows]
        for step in range(len(self._states) - 1, 0, -1):
            blame *= self._slope(self._states[step][..., rows])
            yield blame, self._states[step - 1][..., :-1, rows]
            context_weights = self._table[..., self.network.inputs + 1 : self.network.incoming]
            later, blame = blame, np.zeros_like(blame)
            np.matmul(context_weights.mT, later, out=blame[..., :-1, :])
        blame *= self._slope(self._states[0][..., rows])
        yield blame, self._previous_rows(rows) if self.network.sequential else None

    def _previous_rows(self, rows: slice) -> Array:
        before = np.arange(*rows.indices(self._x.shape[-1])) - 1
        context: Array = self._states[0][..., :-1, before] * (before >= 0)
        return context

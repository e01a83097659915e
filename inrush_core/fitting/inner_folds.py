"""The folds on which a search scores its candidates, laid out for stacked arrays."""

from functools import cached_property

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.data.rows import Rows


def _padded(masks: Array) -> tuple[Array, Array]:
    """Each mask's row positions, padded to one length, and which of those are real."""
    index = np.argsort(~masks, axis=1, kind="stable")[:, : masks.sum(axis=1).max()]
    return index, np.take_along_axis(masks, index, axis=1)


@attrs.frozen(eq=False)
class Blocks:
    """The rows laid out fold by fold in blocks of one length, so that a reshape parts them."""

    rows: Rows
    shape: tuple[int, ...]
    """(blocks, length). Rows that no fold holds out make a last block."""
    padding: Array
    """The positions that only fill a block."""
    training: Array
    """(folds, count) positions of each fold's training rows in the layout."""
    training_real: Array


@attrs.frozen(eq=False)
class Scoring:
    """What the held-out blocks are scored against."""

    scored: Array
    """(folds, length) mask of the places that count."""
    labels: Array
    """Of those places."""
    targets: Array
    """(folds, outputs, length)."""
    counted: Array
    """Flat, for each of the targets: 1 if it counts."""


@attrs.frozen(eq=False, slots=False)
class InnerFolds:
    """Preprocessed rows, with (folds, rows) masks of those to fit on and those to score."""

    rows: Rows
    train: Array
    scored: Array

    @classmethod
    def of(cls, training: Rows, test: Rows) -> "InnerFolds":
        """A single fold."""
        train = np.arange(len(training) + len(test))[None] < len(training)
        return cls(Rows.stack([training, test]), train, ~train)

    @cached_property
    def held(self) -> tuple[Array, Array]:
        """(blocks, length) positions of the rows that each fold leaves out, and which are real."""
        never = self.train.all(axis=0)
        return _padded(np.vstack([~self.train, never]) if never.any() else ~self.train)

    @cached_property
    def layout(self) -> tuple[int, ...]:
        """Equal for folds whose arrays can be stacked."""
        sizes = len(self.train), self.rows.x.shape[1], self.rows.targets.shape[1]
        return *sizes, *self.held[0].shape, len(self.rows), self.blocks.training.shape[1]

    @cached_property
    def scoring(self) -> Scoring:
        index, real = (array[: len(self.train)] for array in self.held)
        scored = np.take_along_axis(self.scored, index, axis=1) & real
        targets = np.ascontiguousarray(self.rows.targets[index].mT)
        counted = np.broadcast_to(scored[:, None], targets.shape).ravel() * 1.0
        return Scoring(scored, self.rows.labels[index[scored]], targets, counted)

    @cached_property
    def blocks(self) -> Blocks:
        index, real = self.held
        training, training_real = _padded(self.train[:, index.ravel()] & real.ravel())
        rows, padding = self.rows.take(index.ravel()), np.flatnonzero(~real)
        return Blocks(rows, index.shape, padding, training, training_real)

"""From candidates' hidden features to their held-out outputs, by a readout for each fold."""

from collections.abc import Sequence

import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.fitting.inner_folds import Blocks, InnerFolds
from inrush_core.plugin.contracts import Readout

BAND_COLUMNS = 12


def held_out_outputs(
    readout: Readout, features: Sequence[Sequence[Array]], folds: Sequence[InnerFolds]
) -> Array:
    """(searches, candidates, folds, outputs, length), for searches whose folds have one layout.

    Each search has (candidates, rows, width) features in the order of its blocks, followed by
    its training features if those differ.
    """
    if len({each[0].shape for each in features}) > 1:
        pairs = zip(features, folds, strict=True)
        return np.concatenate([held_out_outputs(readout, [own], [its]) for own, its in pairs])
    blocks, count, width = folds[0].blocks, len(folds[0].train), features[0][0].shape[-1]
    solved = across = None
    offers_gram = type(readout).rank_from_gram is not Readout.rank_from_gram
    # Normal equations lose half the digits, which ranking can spare only with rows to spare.
    if offers_gram and width < blocks.training.shape[1]:
        both = _beside_targets([each[-1] for each in features], folds)
        solved = _rank_from_gram(readout, _by_block(both, blocks), width, count)
        across = both[:, :, :width] if max(map(len, features)) == 1 else None
    if solved is None:
        pairs = zip(features, folds, strict=True)
        solved = np.array([_rank_by_width(readout, own[-1], its) for own, its in pairs])
    if across is None:
        across = np.array([each[0] for each in features], dtype=float).mT
    held = _by_block(across, blocks)[:, :, :count]
    return np.asarray(np.ascontiguousarray(solved.mT) @ held)


def _by_block(across: Array, blocks: Blocks) -> Array:
    """A view of (..., width, rows) as (..., blocks, width, length)."""
    return across.reshape(*across.shape[:-1], *blocks.shape).swapaxes(-2, -3)


def _beside_targets(features: Sequence[Array], folds: Sequence[InnerFolds]) -> Array:
    """[M, Y]ᵀ of every candidate, zero in the padding, so that one product gives MᵀM and MᵀY."""
    count, places, width = features[0].shape
    both = np.empty((len(folds), count, width + folds[0].rows.targets.shape[1], places))
    for own, hidden, each in zip(both, features, folds, strict=True):
        own[:, :width], own[:, width:] = hidden.mT, each.blocks.rows.targets.T
        own[..., each.blocks.padding] = 0
    return both


def _rank_from_gram(readout: Readout, both: Array, width: int, folds: int) -> Array | None:
    """A fold trains on every block but its own, so it takes its block's products from the sum."""
    searches, count, blocks, columns, _ = both.shape
    by_block = both.transpose(2, 0, 1, 3, 4)
    products = np.empty((blocks, searches, count, width, columns))
    np.matmul(by_block[..., :width, :], by_block.mT, out=products)
    sums = np.subtract(products.sum(axis=0), products[:folds], out=products[:folds])
    sums = sums.reshape(folds, -1, width, columns)
    if (solved := readout.rank_from_gram(sums[..., :width], sums[..., width:])) is None:
        return None
    return solved.reshape(folds, searches, count, width, -1).transpose(1, 2, 0, 3, 4)


def _rank_by_width(readout: Readout, features: Array, folds: InnerFolds) -> Array:
    """Narrow candidates apart from wide ones, where the width is what a solve costs."""
    count, _, width = features.shape
    if width > folds.blocks.training.shape[1]:
        return _rank(readout, features, folds)
    used = np.asarray(features.any(axis=1))
    used[:, 0] = True  # so that a band of all-zero candidates still has a column
    bands = used.sum(axis=1) // BAND_COLUMNS
    solved = np.zeros((count, width, len(folds.train), folds.rows.targets.shape[1]))
    for band in np.unique(bands):
        members = np.flatnonzero(bands == band)
        columns = np.flatnonzero(used[members].any(axis=0))
        own = _rank(readout, features[members].take(columns, axis=2), folds)
        solved[members[:, None], columns] = own.swapaxes(1, 2)
    return solved.swapaxes(1, 2)


def _rank(readout: Readout, features: Array, folds: InnerFolds) -> Array:
    """(candidates, folds, features, outputs) weights."""
    blocks = folds.blocks
    failed = ~np.isfinite(features.sum(axis=(1, 2)))
    training = features.astype(float, copy=False).take(blocks.training, axis=1)
    training[:, ~blocks.training_real] = training[failed] = 0
    targets = blocks.rows.targets[blocks.training] * blocks.training_real[..., None]
    if folds.rows.has_repeats:
        groups = np.unique(blocks.rows.groups, return_inverse=True)[1][blocks.training]
        groups[~blocks.training_real] = -1
        solved = readout.rank_grouped(training, targets, groups)
    else:
        solved = readout.rank(training, targets)
    return np.where(failed[:, None, None, None], np.nan, solved)

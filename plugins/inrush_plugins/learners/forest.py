"""Randomised trees as flat arrays, all grown and all walked one level at a time.

The first nodes are the roots. A row at a node moves to `child`, or to `child` + 1 if its value in
`column` is over `threshold`. A leaf is its own child, under an infinite threshold.
"""

import numpy as np

from inrush_core import Array, State

# Columns have about unit variance, so a narrower range than this is rounding error.
LEAST_RANGE = 1e-9
# Pairs of tree and row to walk at once: few enough to stay in the processor's cache.
CHUNK_WALKS = 30_000


def grow_forest(
    x: Array,
    labels: Array,
    weights: Array,
    tree_rows: Array,
    offered: Array,
    cuts: int,
    least_split: int,
    rng: np.random.Generator,
) -> dict[str, Array]:
    """Grow a tree on each line of `tree_rows`, with cuts on columns drawn from `offered`."""
    sources, count = int(labels.max()) + 1, len(tree_rows)
    x = np.ascontiguousarray(x)
    # Each pair of tree and row is at a node of the current level, and pairs are sorted by node.
    row, node = tree_rows.ravel(), np.repeat(np.arange(count), tree_rows.shape[1])
    levels, first = [], 0
    while count:
        totals = np.bincount(node * sources + labels[row], weights[row], count * sources)
        totals = totals.reshape(count, sources)
        column, threshold = np.zeros(count, dtype=np.intp), np.full(count, np.inf)
        impure = ((totals > 0).sum(axis=1) > 1) & (np.bincount(node) >= least_split)
        if impure.any():
            row, node = _within(impure, row, node)
            tried = rng.choice(offered, (cuts, impure.sum()))
            values = x.take(tried.take(node, axis=1) + row * x.shape[1])
            best, threshold[impure] = _best_cuts(
                values, node, labels[row], weights[row], totals[impure], rng
            )
            column[impure] = tried[best, np.arange(len(best))]
        divided = np.isfinite(threshold)
        children = first + count + 2 * (divided.cumsum() - 1)
        child = np.where(divided, children, first + np.arange(count))
        shares = (totals / totals.sum(axis=1, keepdims=True))[~divided]
        levels.append((column, threshold, child, shares))
        first, count = first + count, 2 * int(divided.sum())
        if count:
            row, node = _within(divided[impure], row, node)
            over = x.take(row * x.shape[1] + column[divided][node]) > threshold[divided][node]
            node = 2 * node + over
            order = np.argsort(node, kind="stable")
            row, node = row[order], node[order]
    column, threshold, child, shares = map(np.concatenate, zip(*levels, strict=True))
    return {
        "column": column.astype(np.int32),
        "threshold": threshold,
        "child": child.astype(np.int32),
        "leaf_shares": shares.astype(np.float32),
    }


def _within(kept: Array, row: Array, node: Array) -> tuple[Array, Array]:
    """The pairs at the kept nodes, with those nodes numbered afresh."""
    stays = kept[node]
    return row[stays], (kept.cumsum() - 1)[node[stays]]


def _best_cuts(
    values: Array,
    node: Array,
    labels: Array,
    weights: Array,
    totals: Array,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Cut each line of `values` at random in each node, and keep the cut of least Gini impurity.

    Gives each node's line and threshold, which is infinite if no line varies in that node.
    """
    starts = np.searchsorted(node, np.arange(len(totals)))
    low, high = (extreme.reduceat(values, starts, axis=1) for extreme in (np.minimum, np.maximum))
    thresholds = rng.uniform(low, high)
    divides = (high - low > LEAST_RANGE) & (thresholds < high)
    cell = node * totals.shape[1] + labels
    over = values > thresholds.take(node, axis=1)
    right = np.array([np.bincount(cell, weights * side, totals.size) for side in over])
    right = right.reshape(len(values), *totals.shape)
    purity = np.zeros(thresholds.shape)
    for side in (right, totals - right):
        size = np.einsum("cns->cn", side)
        purity += np.einsum("cns,cns->cn", side, side) / np.maximum(size, 1e-12)
    best = np.where(divides, purity, -1).argmax(axis=0)
    return best, np.where(divides, thresholds, np.inf)[best, np.arange(len(totals))]


def forest_shares(forest: State, trees: int, x: Array, basis: Array) -> Array:
    """The sources' shares of the leaves that each row of `x @ basis` reaches, averaged."""
    column, child = forest["column"].astype(np.intp), forest["child"].astype(np.intp)
    threshold, leaf_shares = forest["threshold"], forest["leaf_shares"].astype(float)
    is_leaf = np.isinf(threshold)
    leaf_number = is_leaf.cumsum() - 1
    totals = np.zeros((len(x), leaf_shares.shape[1]))
    step = max(1, CHUNK_WALKS // trees)
    for start in range(0, len(x), step):
        values = x[start : start + step] @ basis
        node = np.repeat(np.arange(trees), len(values))
        offset = np.tile(np.arange(len(values)) * values.shape[1], trees)
        reached, walking = np.empty_like(node), np.arange(len(node))
        while len(node):
            # Setting finished walks aside costs about as much as a step, so it is done seldom.
            for _ in range(4):
                over = values.take(offset + column.take(node)) > threshold.take(node)
                node = child.take(node) + over
            reached[walking] = node
            going = np.flatnonzero(~is_leaf.take(node))
            node, offset, walking = node.take(going), offset.take(going), walking.take(going)
        found = leaf_shares.take(leaf_number.take(reached), axis=0)
        totals[start : start + step] = found.reshape(trees, len(values), -1).sum(axis=0)
    shares: Array = totals / totals.sum(axis=1, keepdims=True)
    return shares

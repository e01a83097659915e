"""Extremely randomised trees, with oblique cuts."""

from typing import ClassVar

import attrs
import numpy as np

from inrush_core import Array, Register, Rows, State, TrainedLearner, hookimpl, setting
from inrush_plugins.learners.forest import forest_shares, grow_forest
from inrush_plugins.learners.scatter import (
    Scatter,
    balance_setting,
    learn_scale,
    row_weights,
    scaled,
)

DIRECTION_COLUMNS = 4
# Light, since a direction has few columns and the cut that it gives is tested on the rows.
DIRECTION_SHRINKAGE = 0.05


@attrs.frozen
class ExtraTrees(TrainedLearner):
    """Extremely randomised trees, which also cut along directions that separate two sources.

    Each node tries a few cuts at uniformly random thresholds, and keeps the one of least Gini
    impurity. Half the cuts are on a column. The others are on one of `directions`, each being
    Fisher's discriminant between two random sources on four random columns: a boundary that is
    slanted in the columns would take a staircase of cuts, which a small table cannot pay for.
    A node that none of its cuts divides is a leaf.
    """

    gives_probabilities: ClassVar[bool] = True

    trees: int = setting(150, low=1, high=2000, help="How many trees.")
    cuts: int = setting(4, low=1, high=32, help="Random cuts tried at each node.")
    directions: int = setting(
        60, low=0, high=500, help="Oblique directions to cut along; 0 gives plain extra trees."
    )
    least_split: int = setting(5, low=2, help="The fewest rows in a node that may be cut.")
    rows_per_tree: int = setting(
        2000, low=2, help="Past this many rows, each tree draws this many, capping its leaves."
    )
    balance: float = balance_setting()

    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        importance = row_weights(rows, self.balance)
        scale = learn_scale(rows.x)
        x = scaled(scale, rows.x)
        varying = np.flatnonzero(scale["gain"]) if scale["gain"].any() else np.array([0])
        axes = np.eye(x.shape[1])[:, varying]
        basis, offered = axes, np.arange(len(varying))
        if self.directions and rows.source_count > 1:
            scatter = Scatter.of(x[:, varying], rows, importance)
            basis = np.hstack([axes, axes @ _directions(scatter, self.directions, rng)])
            oblique = len(varying) + np.arange(self.directions)
            offered = np.concatenate([offered.repeat(len(oblique)), oblique.repeat(len(varying))])

        if len(rows) > self.rows_per_tree:
            # Drawing by weight gives a rare source its share of every tree.
            size = (self.trees, self.rows_per_tree)
            tree_rows = rng.choice(len(rows), size, p=importance / len(rows))
            importance = np.ones(len(rows))
        else:
            tree_rows = np.tile(np.arange(len(rows)), (self.trees, 1))
        forest = grow_forest(
            x @ basis, rows.labels, importance, tree_rows, offered, self.cuts, self.least_split, rng
        )
        return {**scale, "basis": basis, **forest}

    def predict(self, state: State, x: Array) -> Array:
        return forest_shares(state, self.trees, scaled(state, x), state["basis"])


def _directions(scatter: Scatter, count: int, rng: np.random.Generator) -> Array:
    """(columns, count): Σ⁻¹(μₐ − μᵦ) for random pairs of sources, each on a few columns."""
    sources, columns = scatter.means.shape
    first = rng.integers(sources, size=count)
    second = (first + rng.integers(1, sources, size=count)) % sources
    used = rng.random((count, columns)).argsort(axis=1)[:, :DIRECTION_COLUMNS]
    gaps = np.take_along_axis(scatter.means[first] - scatter.means[second], used, axis=1)
    blocks = scatter.covariance(DIRECTION_SHRINKAGE)[used[:, :, None], used[:, None, :]]
    directions = np.zeros((count, columns))
    np.put_along_axis(directions, used, np.linalg.solve(blocks, gaps[..., None])[..., 0], axis=1)
    return directions.T


@hookimpl
def inrush_learners(register: Register) -> None:
    register("extra-trees", ExtraTrees)

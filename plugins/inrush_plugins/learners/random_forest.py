"""The random forest, over scikit-learn."""

from typing import Any

import attrs

from inrush_core import EstimatorLearner, Register, hookimpl, setting


@attrs.frozen
class RandomForest(EstimatorLearner):
    """A random forest: the mean vote of trees, each grown on a bootstrap draw of the rows."""

    trees: int = setting(100, low=1, high=2000, help="Trees.")
    min_leaf: int = setting(1, low=1, high=10_000, help="Fewest rows in a leaf.")
    max_leaves: int = setting(
        1024, low=2, high=16_384, help="Most leaves in a tree, which bounds the memory."
    )

    def estimator(self, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(
            self.trees,
            min_samples_leaf=self.min_leaf,
            max_leaf_nodes=self.max_leaves,
            random_state=seed,
        )


@hookimpl
def inrush_learners(register: Register) -> None:
    register("random-forest", RandomForest)

"""Nearest neighbours, over scikit-learn."""

from typing import Any, Literal

import attrs

from inrush_core import EstimatorLearner, Register, Rows, hookimpl, setting


@attrs.frozen
class Knn(EstimatorLearner):
    """A vote of the nearest training samples, by Euclidean distance. Scale the inputs first."""

    neighbors: int = setting(5, low=1, high=1000, help="Samples that vote, or all if fewer.")
    weighting: Literal["distance", "uniform"] = setting(
        "distance", help="Weigh each vote by 1/distance, or all alike."
    )

    def estimator(self, seed: int) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        # The tree's distances are exact. Brute force rounds differently for one row and for many.
        return KNeighborsClassifier(self.neighbors, weights=self.weighting, algorithm="kd_tree")

    def fit_estimator(self, rows: Rows, seed: int) -> Any:
        estimator = self.estimator(seed).set_params(n_neighbors=min(self.neighbors, len(rows)))
        return estimator.fit(rows.x, rows.labels)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("knn", Knn)

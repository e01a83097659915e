"""The support vector machine, over scikit-learn."""

from typing import Any, Literal

import attrs

from inrush_core import EstimatorLearner, Register, hookimpl, setting


@attrs.frozen
class Svm(EstimatorLearner):
    """A support vector machine. Scale the inputs first.

    Its probabilities are a softmax of the margins: they rank sources, and are not calibrated.
    """

    kernel: Literal["rbf", "linear"] = setting("rbf", help="Gaussian, or none.")
    cost: float = setting(1.0, above=0, high=1e5, help="Penalty on rows inside the margin (C).")
    gamma: float | Literal["scale"] = setting(
        "scale", above=0, high=1e5, help='γ in exp(−γ·distance²); "scale" is 1/(columns·variance).'
    )

    def estimator(self, seed: int) -> Any:
        from sklearn.svm import SVC

        # A linear kernel on unscaled rows can take hours to converge; scikit-learn warns instead.
        return SVC(C=self.cost, kernel=self.kernel, gamma=self.gamma, max_iter=10_000_000)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("svm", Svm)

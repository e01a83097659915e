"""A recipe's scores as probabilities, by one temperature fitted to held-out scores."""

import attrs
import numpy as np

from inrush_core import Array

SOFTENING = 0.01
"""Added to a learner's own probabilities, because a vote of 0 from its trees is not certainty."""
DECIMALS = 12
"""Matrix products differ in their last bits with the number of rows; rounding hides that."""


def to_logits(scores: Array, are_probabilities: bool) -> Array:
    """Scores on a scale to take a softmax of. A source that was never seen comes last."""
    if are_probabilities:
        logits: Array = np.log(np.maximum(scores, 0) + SOFTENING)
        return logits
    seen = np.isfinite(scores)
    lowest = np.min(scores, axis=-1, keepdims=True, where=seen, initial=np.finfo(float).max)
    return np.where(seen, scores, lowest)


def softmax(logits: Array, sharpness: float) -> Array:
    weights = np.exp(sharpness * (logits - logits.max(axis=-1, keepdims=True)))
    chances: Array = weights / weights.sum(axis=-1, keepdims=True)
    return chances


@attrs.frozen
class Calibration:
    sharpness: float
    """The inverse of the temperature."""
    doubt: float
    """The part of the probability that is spread evenly, since few sites cannot prove certainty."""

    @classmethod
    def fit(cls, logits: Array, labels: Array, sites: int) -> "Calibration":
        """From (repeats, rows, sources) held-out logits."""
        doubt = 1 / (sites + 2)
        targets = np.eye(logits.shape[-1])[labels] * (1 - doubt) + doubt / logits.shape[-1]
        return cls(_sharpness(logits, targets) if len(labels) else 1.0, doubt)

    def probabilities(self, logits: Array) -> Array:
        chances = (1 - self.doubt) * softmax(logits, self.sharpness) + self.doubt / logits.shape[-1]
        rounded: Array = np.round(chances, DECIMALS)
        return rounded


def _sharpness(logits: Array, targets: Array) -> float:
    """That of least log loss. Targets short of 1, as in Platt scaling, keep it finite."""
    logits = logits - logits.max(axis=-1, keepdims=True)
    spread = float(np.median(-logits.min(axis=-1))) or 1.0
    # A linear readout can throw one row's scores out by orders of magnitude.
    logits = np.maximum(logits / spread, -10)
    wanted = (targets * logits).sum()
    # The loss is convex, and its slope is the expected logit less the wanted one.
    low, high = np.log(0.01), np.log(200)
    for _ in range(12):
        middle = (low + high) / 2
        too_sharp = (softmax(logits, np.exp(middle)) * logits).sum() > wanted
        low, high = (low, middle) if too_sharp else (middle, high)
    return float(np.exp((low + high) / 2)) / spread

"""The settings of a back-propagation network, and the sizes that follow from them."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import attrs
import numpy as np

from inrush_core import (
    DataError,
    TrainedLearner,
    setting,
    tr,
)
from inrush_plugins.learners.backprop.network import Network

Trainer = Literal["traingd", "traingdm", "traingda", "traingdx", "trainlm", "momentum"]

MOST_TRAINLM_WEIGHTS = 1500
MOST_FLOATS = 40_000_000


@attrs.frozen
class Settings(TrainedLearner):
    example_settings: ClassVar[Mapping[str, Any]] = {"epochs": 30}

    hidden: int = setting(10, low=1, high=200, help="Hidden units.")
    activation: Literal["tanh", "logistic"] = setting(
        "tanh", help="The hidden units' function: MATLAB's tansig or logsig."
    )
    trainer: Trainer = setting(
        "traingdx", help='One of MATLAB\'s update rules, or "momentum" for the classical form.'
    )
    epochs: int = setting(1000, low=0, high=100_000, help="Most passes over the training rows.")
    learning_rate: float = setting(
        0.01, above=0, high=100, help="Step size; the first one if adaptive. trainlm has none."
    )
    momentum: float = setting(
        0.9, low=0, below=1, help="Share of the last step kept by traingdm, traingdx and momentum."
    )
    dropout: float = setting(
        0.0, low=0, high=0.95, help="Chance that a hidden unit is silenced, in training only."
    )
    goal: float = setting(0.0, low=0, high=1e6, help="Stop at this mean squared error.")
    min_gradient: float | None = setting(
        None, low=0, high=1e6, help="Stop at this gradient norm; unset, 1e-5 (trainlm 1e-7)."
    )
    validation: float = setting(
        0.0, low=0, high=0.5, help="Share of rows held back for early stopping; 0 for none."
    )
    max_fail: int = setting(
        6, low=1, help="Stop after this many epochs without a new best on those rows."
    )
    curvature_rows: int | None = setting(
        None,
        low=100,
        help="trainlm estimates the curvature from at most this many rows; unset, all.",
    )
    precision: Literal["float64", "float32"] = setting(
        "float64", help="float32 is quicker, and meant for [search.trial]. trainlm ignores it."
    )

    @abstractmethod
    def network(self, inputs: int, outputs: int) -> Network: ...

    def weight_count(self, inputs: int, outputs: int) -> int:
        return self.network(inputs, outputs).weight_count

    def floats_per_row(self, inputs: int, outputs: int) -> int:
        return (self.hidden + 1) * (self.network(inputs, outputs).steps + 2) + outputs

    @property
    def _trains_apart(self) -> bool:
        """Held-back rows would differ in number, and trainlm's fits in how long they take."""
        return bool(self.validation) or self.trainer == "trainlm"

    @property
    def _dtype(self) -> str:
        return "float64" if self.trainer == "trainlm" else self.precision

    def _bytes(self, network: Network, rows: int) -> int:
        floats = (self.hidden + 1) * rows * network.steps
        if self.trainer == "trainlm":
            floats += network.weight_count**2 // 4
        return floats * np.dtype(self._dtype).itemsize

    def _check_size(self, network: Network, rows: int) -> None:
        if self.trainer == "trainlm" and network.weight_count > MOST_TRAINLM_WEIGHTS:
            raise DataError(
                tr(
                    "trainlm takes at most {limit:,} weights, and this network has "
                    '{weight_count:,}; lower learner.hidden or set learner.trainer="traingdx"',
                    limit=MOST_TRAINLM_WEIGHTS,
                    weight_count=network.weight_count,
                ),
                code="too_large",
            )
        if rows * self.floats_per_row(network.inputs, network.outputs) > MOST_FLOATS:
            raise DataError(
                tr(
                    "training {hidden} hidden units on {rows:,} rows would hold over {limit:,} "
                    "values; lower learner.hidden",
                    hidden=self.hidden,
                    rows=rows,
                    limit=MOST_FLOATS,
                ),
                code="too_large",
            )

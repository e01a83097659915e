"""Elman's recurrent network."""

from typing import Literal

import attrs

from inrush_core import Register, hookimpl, setting
from inrush_plugins.learners.backprop.learner import Backpropagation
from inrush_plugins.learners.backprop.network import Network


@attrs.frozen
class Elman(Backpropagation):
    """An Elman network: back-propagation with the hidden layer fed back as its own context.

    h(t) = φ(W1·u(t) + Wc·h(t−1) + b1) and ŷ = W2·h + b2, from h(0) = 0.
    """

    mode: Literal["independent", "sequential", "concurrent"] = setting(
        "independent",
        help='"independent" settles on each sample alone; "sequential" carries the context from '
        'row to row; "concurrent" is one step, as MATLAB reads a matrix, and equals `bp`.',
    )
    steps: int = setting(5, low=1, high=20, help="Steps of settling in independent mode.")

    @property
    def sequential(self) -> bool:
        return self.mode == "sequential"

    def network(self, inputs: int, outputs: int) -> Network:
        steps = self.steps if self.mode == "independent" else 1
        return Network(inputs, self.hidden, outputs, self.activation, True, steps, self.sequential)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("elman", Elman)

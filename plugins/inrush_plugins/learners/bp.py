"""The back-propagation network."""

import attrs

from inrush_core import Register, hookimpl
from inrush_plugins.learners.backprop.learner import Backpropagation
from inrush_plugins.learners.backprop.network import Network


@attrs.frozen
class Bp(Backpropagation):
    """A back-propagation network with one hidden layer and MATLAB's trainers.

    h = φ(W1·u + b1) and ŷ = W2·h + b2. It starts from Nguyen-Widrow weights, or from a search's.
    """

    def network(self, inputs: int, outputs: int) -> Network:
        return Network(inputs, self.hidden, outputs, self.activation)


@hookimpl
def inrush_learners(register: Register) -> None:
    register("bp", Bp)

"""Sparrow search as first published."""

import attrs

from inrush_core import Register, hookimpl
from inrush_plugins.optimizers.sparrows import Sparrows


@attrs.frozen
class SparrowSearch(Sparrows):
    """Sparrow search: producers explore, scroungers follow the best bird, and scouts dodge.

    Its moves shrink points toward zero, which flatters it when the optimum lies there.
    """


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("ssa", SparrowSearch)

"""Independent fits of one recipe, shared among cores."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from inrush_core.progress import task
from inrush_core.recipe.schema import Recipe
from inrush_core.workers import one_thread, share_out, using_cores

T = TypeVar("T")
R = TypeVar("R")


def share_fits(recipe: Recipe, fit: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    """`fit(item)` for each item, on the cores that `using_cores` allows, where that pays.

    `fit` fits `recipe`, and may be sent to another process. `label` names the work's progress.
    """
    with task(label, len(items)) as advance:
        if len(items) < 2:  # so that its own validation may have the cores
            return _on_one_thread(fit, items)
        return share_out(partial(_on_one_core, fit), items, advance, 1 if recipe.is_local else None)


def _on_one_core(fit: Callable[[T], R], items: Sequence[T]) -> list[R]:
    with using_cores(1):
        return _on_one_thread(fit, items)


def _on_one_thread(fit: Callable[[T], R], items: Sequence[T]) -> list[R]:
    with one_thread():
        return list(map(fit, items))

"""A base for optimizers that call the objective themselves, such as SciPy's and mealpy's."""

import threading
from abc import abstractmethod
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.plugin.box import Box
from inrush_core.plugin.contracts import Budget, Optimizer, Proposals


class _BudgetSpent(BaseException):
    """Unwinds the outside loop. It is no Exception, which that loop might catch."""


class LoopOptimizer(Optimizer):
    """Wraps an optimizer that owns its loop, and holds it to the same budget as any other.

    The loop runs in a thread of its own, and waits while its points are scored. It is stopped at
    the budget, or else started again with another seed if it ends before that.
    """

    @abstractmethod
    def solve(self, objective: Callable[[Any], Any], box: Box, seed: int) -> object:
        """Minimise `objective` over the box. The best point is kept for you.

        `objective` takes one point and gives a float; or, much quicker, takes (count, dimensions)
        points and gives (count,). Points outside the box are clipped.
        """

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        asked: SimpleQueue[Array | BaseException] = SimpleQueue()
        told: SimpleQueue[Array | None] = SimpleQueue()

        def objective(points: Any) -> Any:
            asked.put(box.clip(np.array(points, dtype=float, ndmin=2)))
            if (fitness := told.get()) is None:
                told.put(None)  # for a loop that asks once more on its way out
                raise _BudgetSpent
            return float(fitness[0]) if np.ndim(points) == 1 else fitness

        def loop() -> None:
            try:
                with np.errstate(invalid="ignore"):  # failed candidates give inf - inf
                    while True:
                        self.solve(objective, box, int(rng.integers(2**31)))
                        asked.put(np.zeros((0, len(box.lower))))  # lets the driver see an idle loop
                        if told.get() is None:
                            return
            except BaseException as error:
                asked.put(error)

        threading.Thread(target=loop, daemon=True).start()
        allowed, iterations = self.evaluations or self.population * self.iterations, iter(budget)
        scored = 0
        try:
            while scored < allowed:
                if isinstance(points := asked.get(), BaseException):
                    raise points
                fitness = yield points[: allowed - scored]
                for _ in range(
                    scored // self.population, (scored + len(fitness)) // self.population
                ):
                    next(iterations, None)  # which shows the progress
                if (scored := scored + len(fitness)) < allowed:
                    told.put(fitness)
        finally:
            told.put(None)

"""The one loop that runs every optimizer: it counts evaluations and keeps the best."""

import math
from collections.abc import Callable, Iterator

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.fitting.lockstep import Steps, alone
from inrush_core.messages import tr
from inrush_core.plugin.box import Box
from inrush_core.plugin.configured import Part
from inrush_core.plugin.contracts import Optimizer
from inrush_core.progress import task

# An optimizer that never consults its budget is stopped at this many populations an iteration.
RUNAWAY = 50


@attrs.frozen(eq=False)
class Minimum:
    """The best point that a search found, what it cost, and why it stopped."""

    point: Array
    fitness: float
    evaluations: int
    stopped_by: str
    """"iterations", "evaluations" or "target"."""
    curve: Array
    """A row for each population scored: evaluations so far, best so far, its own mean."""


@attrs.define
class _Budget:
    optimizer: Optimizer
    evaluations: int = 0
    iteration: int = 0

    def spent(self) -> float:
        if self.optimizer.evaluations:
            return self.evaluations / self.optimizer.evaluations
        return self.iteration / self.optimizer.iterations

    def __iter__(self) -> Iterator[float]:
        self.iteration += 1
        while (share := self.spent()) < 1:
            yield share
            self.iteration += 1


def minimize(
    optimizer: Optimizer | Part[Optimizer],
    objective: Callable[[Array], Array],
    box: Box,
    rng: np.random.Generator,
    target: float | None = None,
) -> Minimum:
    """Minimise an objective that scores (count, dimensions) points at once."""

    def at_once(points: Array) -> Steps[Array]:
        yield from ()
        return objective(points)

    return alone(minimize_steps(optimizer, at_once, box, rng, target))


def minimize_steps(
    optimizer: Optimizer | Part[Optimizer],
    objective: Callable[[Array], Steps[Array]],
    box: Box,
    rng: np.random.Generator,
    target: float | None,
) -> Steps[Minimum]:
    part = (
        optimizer
        if isinstance(optimizer, Part)
        else Part("optimizer", type(optimizer).__name__, optimizer)
    )
    with part as plugin:
        budget = _Budget(plugin)
        proposals = plugin.propose(box, budget, rng)
    limit = plugin.evaluations or RUNAWAY * plugin.population * plugin.iterations
    best, best_point, curve, stopped_by = np.inf, None, [], "iterations"
    fitness: Array | None = None
    shown, empty_asks = 0.0, 0
    with task(tr("Searching"), 1) as advance:
        while True:
            with part:
                try:
                    asked = next(proposals) if fitness is None else proposals.send(fitness)
                except StopIteration:
                    break
            points = part.shaped("propose", asked, None, len(box.lower))
            points = points[: limit - budget.evaluations]
            if not box.holds(points):
                raise part.fault(tr("propose yielded NaN or a point outside the box; use box.clip"))
            empty_asks = 0 if len(points) else empty_asks + 1
            if empty_asks > RUNAWAY:
                raise part.fault(tr("propose keeps yielding no points"))
            if empty_asks:
                fitness = np.zeros(0)
                continue
            fitness, mean = _usable(np.array((yield from objective(points)), dtype=float))
            budget.evaluations += len(points)
            winner = fitness.argmin()
            if best_point is None or fitness[winner] < best:
                best, best_point = float(fitness[winner]), points[winner].copy()
            curve.append((budget.evaluations, best, mean))
            advance((spent := budget.spent()) - shown)
            shown = spent
            if target is not None and best <= target:
                stopped_by = "target"
                break
            if budget.evaluations >= limit:
                if not plugin.evaluations:
                    raise part.fault(tr("propose overran its budget; loop over `budget`"))
                stopped_by = "evaluations"
                break
    if best_point is None:
        raise part.fault(tr("propose yielded no points"))
    return Minimum(best_point, best, budget.evaluations, stopped_by, np.array(curve))


def _usable(scores: Array) -> tuple[Array, float]:
    """The fitness, which is +inf for a failure, and the mean of the others."""
    if math.isfinite(total := sum(scores.tolist())):
        return scores, total / len(scores)
    usable = np.isfinite(scores)
    kept = scores[usable]
    return np.where(usable, scores, np.inf), (kept / len(kept)).sum() if len(kept) else np.inf

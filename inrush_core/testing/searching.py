"""The rules for optimizers, tried through the driver that runs them in a search."""

from collections.abc import Callable, Iterator

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.errors import PluginError
from inrush_core.fitting.driver import minimize
from inrush_core.messages import tr
from inrush_core.plugin.box import Box
from inrush_core.plugin.configured import Part
from inrush_core.plugin.contracts import Budget, Optimizer, Proposals
from inrush_core.testing.subject import SEED, Breach, Subject, require_same

ITERATIONS = 8
Objective = Callable[[Array], Array]


@attrs.frozen
class _Witness(Optimizer):
    """Records what an optimizer proposes, and mends it, so that each rule sees only its own."""

    part: Part[Optimizer] = attrs.field(kw_only=True)
    proposed: list[Array] = attrs.field(kw_only=True)

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        safe = Box(box.lower.copy(), box.upper.copy())
        proposals = self.part.plugin.propose(box, budget, rng)
        if not hasattr(proposals, "send"):
            raise Breach(
                tr("propose returned {type}; it must yield", type=type(proposals).__name__)
            )
        try:
            asked = next(proposals)
            while True:
                points = self.part.shaped("propose", asked, None, len(box.lower))
                self.proposed.append(points.copy())
                asked = proposals.send((yield safe.clip(np.nan_to_num(points))))
        except StopIteration:
            return


def _box() -> Box:
    """Uneven, away from the origin, and with a categorical coordinate."""
    lower, upper = np.array([2.0, -30, 0, 0.5]), np.array([3.0, -10, 1, 0.501])
    return Box(lower, upper, np.array([False, False, True, False]))


def _beyond_a_corner(points: Array) -> Array:
    distances: Array = ((points - 5) ** 2).sum(axis=1)
    return distances


def _problems() -> Iterator[tuple[str, Objective, Box]]:
    yield tr("an optimum outside the box"), _beyond_a_corner, _box()
    yield tr("one dimension"), lambda x: (x[:, 0] - 0.3) ** 2, Box(np.zeros(1), np.ones(1))
    yield tr("equal fitness everywhere"), lambda x: np.zeros(len(x)), _box()
    yield tr("some failed candidates"), lambda x: np.where(x[:, 0] > 2.5, np.inf, x[:, 2]), _box()
    yield tr("only failed candidates"), lambda x: np.full(len(x), np.inf), _box()


def _run(
    subject: Subject, objective: Objective, box: Box, populations: int | None = ITERATIONS
) -> Array:
    """Every point proposed in a short search.

    The budget is so many populations' worth of evaluations, at which the driver stops even an
    optimizer that never would; or, if None, a few iterations.
    """
    evaluations = populations and populations * subject.plugin.population
    plugin = attrs.evolve(subject.plugin, iterations=ITERATIONS, evaluations=evaluations)
    witness = _Witness(
        population=plugin.population,
        iterations=ITERATIONS,
        evaluations=evaluations,
        part=attrs.evolve(subject.part, plugin=plugin),
        proposed=[],
    )
    minimize(
        attrs.evolve(subject.part, plugin=witness), objective, box, np.random.default_rng(SEED)
    )
    return np.concatenate(witness.proposed)


def _proposed(subject: Subject) -> Iterator[tuple[str, Array, Box]]:
    for case, objective, box in _problems():
        try:
            yield case, _run(subject, objective, box), box
        except PluginError as error:
            raise Breach(tr("with {case}: {cause}", case=case, cause=error.message)) from error


def shapes(subject: Subject) -> None:
    _run(subject, _beyond_a_corner, _box())


def finite(subject: Subject) -> None:
    for case, points, _ in _proposed(subject):
        if not np.isfinite(points).all():
            raise Breach(tr("with {case}, it proposed NaN or infinity", case=case))


def same_seed(subject: Subject) -> None:
    first, second = ({"points": _run(subject, _beyond_a_corner, _box())} for _ in range(2))
    require_same(first, second, tr("two runs proposed different {name}"))


def inputs_unchanged(subject: Subject) -> None:
    _run(subject, _beyond_a_corner, box := _box())
    require_same(attrs.asdict(box), attrs.asdict(_box()), tr("it changed box.{name}"))


def in_the_box(subject: Subject) -> None:
    for case, points, box in _proposed(subject):
        if (outside := ((points < box.lower) | (points > box.upper)).any(axis=1)).any():
            raise Breach(
                tr(
                    "with {case}, {outside} of {count} points lay outside",
                    case=case,
                    outside=outside.sum(),
                    count=len(points),
                )
            )


def budget(subject: Subject) -> None:
    _run(subject, _beyond_a_corner, _box(), None)
    allowed = 4 * ITERATIONS * subject.plugin.population
    if (spent := len(_run(subject, _beyond_a_corner, _box(), 4 * ITERATIONS))) < allowed:
        raise Breach(
            tr(
                "given {allowed} evaluations, it stopped after {spent}",
                allowed=allowed,
                spent=spent,
            )
        )

"""A recipe's search: its box, and the objective over the training rows."""

from typing import Any

import attrs
import numpy as np

from inrush_core.data.arrays import Array, State
from inrush_core.data.folds import draw_share, fold_masks
from inrush_core.data.rows import Rows
from inrush_core.data.seeds import derive_seed, stream
from inrush_core.errors import InrushError
from inrush_core.fitting.driver import Minimum, minimize_steps
from inrush_core.fitting.fitness import Population, score
from inrush_core.fitting.inner_folds import InnerFolds
from inrush_core.fitting.lockstep import Steps
from inrush_core.fitting.stages import adds_rows, apply_preprocess, fit_preprocess
from inrush_core.messages import tr
from inrush_core.plugin.box import Box
from inrush_core.recipe.schema import Recipe

REDRAWN_TEST_SHARE = 0.3
MAX_POPULATION_FLOATS = 20_000_000


def tuned(recipe: Recipe, point: Array) -> Recipe:
    """The recipe with the settings that a point stands for."""
    space = recipe.search.space
    return recipe.with_values(space.decode(point[: len(space)].tolist()))


def weight_count(recipe: Recipe, rows: Rows) -> int:
    if not recipe.search.weights:
        return 0
    with recipe.learner as learner:
        return learner.weight_count(rows.x.shape[1], rows.targets.shape[1])


def starting_weights(recipe: Recipe, points: Array, count: int) -> Array | None:
    """The first `count` weights of points, whose box has room for the largest learner."""
    if not count:
        return None
    weights = points[..., len(recipe.search.space) :]
    if count > weights.shape[-1]:
        return weights.take(np.arange(count), axis=-1, mode="wrap")
    return weights[..., :count]


class Objective:
    """Points in, fitness out.

    Preprocessing is fitted once on all the training rows and shared by the inner folds: searched
    weights need the same inputs in every fold. So the fitness only ranks, and is no accuracy. Rows
    are added inside each fold, from its training rows alone.
    """

    def __init__(self, recipe: Recipe, rows: Rows, seed: int) -> None:
        self.recipe, self.rows, self.seed = recipe, rows, seed
        self.trial = recipe.with_values(recipe.search.trial)
        self.redraws = stream(seed, "redrawn")
        self.draw = 0
        self.ranked = _rows_to_rank_on(recipe, rows, seed)
        self.failures: list[InrushError] = []
        self._known: dict[str, float] = {}
        self._prepared: tuple[Any, Rows, State] | None = None
        self._folds: tuple[Any, list[InnerFolds]] | None = None

    def box(self) -> Box:
        search = self.recipe.search
        dimensions = search.space.dimensions
        # The largest learner is at an end of the ranges, or at one of the choices.
        probes = np.linspace(0, 1, max([2, *(len(each.values) for each in dimensions)]))
        candidates = [self._candidate([gene] * len(dimensions)) for gene in probes.tolist()]
        counts = [weight_count(each, self._prepare(each)[0]) for each in candidates if each]
        count = max(counts or [weight_count(self.trial, self._prepare(self.trial)[0])])
        limits = np.full(count, search.weight_limit)
        categorical = [each.scale == "choice" for each in dimensions] + [False] * count
        return Box(
            np.append(np.zeros(len(dimensions)), -limits),
            np.append(np.ones(len(dimensions)), limits),
            np.array(categorical, dtype=bool),
        )

    def __call__(self, points: Array) -> Steps[Array]:
        if self.recipe.search.split == "redrawn":
            self.draw = int(self.redraws.integers(1, 2**31))
        if not self.recipe.search.space:
            count, trial = len(points), self.trial
            same = [trial] * count, [trial.learner.plugin] * count
            population = Population(*same, points, self._inner_folds(trial), self.seed)
            return (yield from score(population, self.failures, shared=id(self.recipe)))
        if self.recipe.search.weights or self.draw:
            return (yield from self._score_alike(points))
        # Settings that come up again, as a clone's or a whole number's do, are not fitted again.
        keys = [repr(self.recipe.search.space.decode(each)) for each in points.tolist()]
        if new := {
            key: at for at, key in enumerate(keys) if self._known.get(key, np.inf) == np.inf
        }:
            self._known.update(
                zip(new, (yield from self._score_alike(points[[*new.values()]])), strict=True)
            )
        return np.array([self._known[key] for key in keys])

    def _score_alike(self, points: Array) -> Steps[Array]:
        """In batches of the candidates that differ only in their learner."""
        alike: dict[str, list[tuple[int, Recipe]]] = {}
        for at, point in enumerate(points[:, : len(self.recipe.search.space)].tolist()):
            if each := self._candidate(point):
                count = self.recipe.search.weights and weight_count(each, self._prepare(each)[0])
                # Parts that the search leaves alone are the very same objects.
                pairs = (each.preprocess, self.trial.preprocess), (each.readout, self.trial.readout)
                others = [part for part, own in pairs if part is not own]
                alike.setdefault(f"{others}{count}", []).append((at, each))
        fitness = np.full(len(points), np.inf)
        for members in alike.values():
            index = [at for at, _ in members]
            fitness[index] = yield from self._score([each for _, each in members], points[index])
        return fitness

    def _candidate(self, genes: list[float]) -> Recipe | None:
        try:
            return self.trial.with_values(self.recipe.search.space.decode(genes))
        except ValueError:
            return None  # settings that the plugin refuses in combination

    def _score(self, recipes: list[Recipe], points: Array) -> Steps[Array]:
        folds = self._inner_folds(recipes[0])
        weights = starting_weights(self.recipe, points, weight_count(recipes[0], folds[0].rows))
        learners = [each.learner.plugin for each in recipes]
        return score(Population(recipes, learners, weights, folds, self.seed), self.failures)

    def _prepare(self, recipe: Recipe) -> tuple[Rows, State]:
        """The rows to rank on, transformed and with none added, and what transformed them."""
        if self._prepared is None or self._prepared[0] != recipe.preprocess:
            state, trained = fit_preprocess(recipe, self.rows, self.seed)
            x = apply_preprocess(recipe, state, self.ranked.x)
            rows = attrs.evolve(self.ranked, x=x, columns=trained.columns)
            self._prepared = recipe.preprocess, rows, state
        return self._prepared[1:]

    def _inner_folds(self, recipe: Recipe) -> list[InnerFolds]:
        key = (recipe.preprocess, self.draw)
        if self._folds is None or self._folds[0] != key:
            rows, state = self._prepare(recipe)
            forward = self.recipe.learner.plugin.sequential and rows.times is not None
            rng = stream(self.seed, "inner folds", self.draw)
            if self.draw and not forward and (rows.groups != rows.groups[0]).any():
                test = draw_share(rows, REDRAWN_TEST_SHARE, rng)[None]
                train = ~test
            else:
                train, test = fold_masks(rows, recipe.search.folds, rng, forward)
            if adds_rows(recipe):
                seeds = (derive_seed(self.seed, "inner fold", fold) for fold in range(len(train)))
                sets = [
                    InnerFolds.of(
                        fit_preprocess(recipe, self.ranked.take(own), seed, state)[1],
                        rows.take(held),
                    )
                    for own, held, seed in zip(train, test, seeds, strict=True)
                ]
            else:
                sets = [InnerFolds(rows, train, test)]
            self._folds = key, sets
        return self._folds[1]


def _rows_to_rank_on(recipe: Recipe, rows: Rows, seed: int) -> Rows:
    if len(rows) > recipe.search.max_rows:
        drawn = draw_share(rows, recipe.search.max_rows / len(rows), stream(seed, "search rows"))
        if len(np.unique(rows.groups[drawn])) >= recipe.search.folds:
            return rows.take(drawn)
    return rows


def search(recipe: Recipe, rows: Rows, seed: int) -> Steps[tuple[Minimum, list[str]]]:
    """The best point, and the cause of each candidate that raised an error."""
    assert recipe.optimizer
    # Once it has freed a block this large, glibc keeps freed memory, and no longer hands it back
    # and faults it in again for every population. Elsewhere this does nothing.
    np.empty(30_000_000, dtype=np.uint8)
    objective = Objective(recipe, rows, seed)
    box = objective.box()
    if recipe.optimizer.plugin.population * len(box.lower) > MAX_POPULATION_FLOATS:
        raise InrushError(
            tr(
                "{name}: a population of {population:,} with {count:,} values each is over the "
                "limit of {limit:,} values",
                name=recipe.name,
                population=recipe.optimizer.plugin.population,
                count=len(box.lower),
                limit=MAX_POPULATION_FLOATS,
            ),
            code="too_large",
        )
    rng = stream(seed, "optimizer")
    found = yield from minimize_steps(recipe.optimizer, objective, box, rng, recipe.search.target)
    if objective.failures and not np.isfinite(found.fitness):
        raise objective.failures[0]
    return found, [error.message for error in objective.failures]

"""Scores populations on folds of their training rows, as stacked arrays where a learner allows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from inrush_core.data import confusion
from inrush_core.data.arrays import Array
from inrush_core.data.rows import Rows
from inrush_core.errors import InrushError
from inrush_core.fitting.fold_readouts import held_out_outputs
from inrush_core.fitting.inner_folds import InnerFolds
from inrush_core.fitting.lockstep import Request, Steps
from inrush_core.fitting.stages import (
    CHUNK_FLOATS,
    apply_learner,
    fit_learner,
    learner_seed,
    to_scores,
    with_intercept,
)
from inrush_core.plugin.contracts import Batch, FeatureLearner, Learner, TrainedLearner
from inrush_core.recipe.schema import Recipe


class Population(NamedTuple):
    """One search's candidates, which differ only in their learner's settings and weights."""

    recipes: Sequence[Recipe]
    learners: Sequence[Learner]
    """Those of the recipes."""
    weights: Array | None
    sets: Sequence[InnerFolds]
    """The folds come in one set, or, where rows are added to each, in a set for each fold."""
    seed: int

    def part(self, chunk: slice) -> "Population":
        weights = None if self.weights is None else self.weights[chunk]
        return Population(self.recipes[chunk], self.learners[chunk], weights, self.sets, self.seed)


def score(
    population: Population, failures: list[InrushError], shared: int | None = None
) -> Steps[Array]:
    """Each candidate's fitness. One that raises an error loses, and the error joins `failures`.

    Populations with one value of `shared` all have the very same recipe, and are scored together.
    """
    count = len(population.recipes)
    kind = shared or id(population), count, *[each.layout for each in population.sets]
    try:
        fitness: Array = yield Request(_score_together, kind, population)
        return fitness
    except InrushError as error:
        if count == 1:
            error.__cause__ = error.__context__ = None  # or their frames would hold every array
            failures.append(error.with_traceback(None))
            return np.array([np.inf])
    each = []
    for at in range(count):
        each.append((yield from score(population.part(slice(at, at + 1)), failures)))
    return np.concatenate(each)


@np.errstate(all="ignore")  # a candidate may diverge, and then simply loses
def _score_together(populations: list[Population]) -> list[Array]:
    first = populations[0]
    recipe, rows, count = first.recipes[0], first.sets[0].rows, len(first.recipes)
    with recipe.learner:
        distinct = {id(each): each for each in first.learners}.values()
        width = max(
            each.floats_per_row(rows.x.shape[1], rows.targets.shape[1]) for each in distinct
        )
        sequential = any(each.sequential for each in distinct)
    step = max(1, CHUNK_FLOATS // (width * first.sets[0].train.size))
    fitness = np.empty((len(populations), count))
    for start in range(0, count, step):
        chunk = slice(start, start + step)
        parts = populations if count <= step else [each.part(chunk) for each in populations]
        held_out = [_held_out(parts, at, sequential) for at in range(len(first.sets))]
        fitness[:, chunk] = _loss(recipe, held_out, parts)
    return list(fitness)


def _held_out(populations: list[Population], at: int, sequential: bool) -> Array:
    """(searches, candidates, folds, outputs, length) for the held-out blocks of one set."""
    readout, folds = populations[0].recipes[0].readout, [each.sets[at] for each in populations]
    pairs = list(zip(populations, folds, strict=True))
    if sequential:
        return np.array([_looped(*pair) for pair in pairs])
    if not readout:
        return np.array(_trained(populations, folds))
    if all(features := [_features(*pair) for pair in pairs]):
        with readout as solver:
            return held_out_outputs(solver, features, folds)
    if len(pairs) > 1 and any(features):
        return np.concatenate([_held_out([each], at, sequential) for each in populations])
    return np.array([_looped(*pair) for pair in pairs])


def _features(population: Population, folds: InnerFolds) -> list[Array]:
    """The features, then any training features; or nothing, from a learner with no batched form."""
    recipe, rows = population.recipes[0], folds.blocks.rows
    with recipe.learner as plugin:
        assert isinstance(plugin, FeatureLearner)
        if (features := plugin.features_batch(_batch(population, rows))) is None:
            return []
    both = [
        recipe.learner.shaped("features_batch", each, len(population.learners), len(rows), None)
        for each in (features if isinstance(features, tuple) else (features,))
    ]
    return list(map(with_intercept, both)) if recipe.intercept else both


def _trained(populations: list[Population], folds: list[InnerFolds]) -> list[Array]:
    part, pairs = populations[0].recipes[0].learner, list(zip(populations, folds, strict=True))
    with part as plugin:
        assert isinstance(plugin, TrainedLearner)
        batches = [_batch(population, own.rows) for population, own in pairs]
        predicted = plugin.predict_together(batches, [own.train for own in folds])
        answers = list(zip(pairs, predicted, strict=True))
    held_out = []
    for (population, own), outputs in answers:
        if outputs is None:
            held_out.append(_looped(population, own))
            continue
        shape = len(population.learners), *own.train.shape, own.rows.targets.shape[1]
        outputs = part.shaped("predict_batch", outputs, *shape)
        index = own.held[0][: len(own.train)]
        held_out.append(outputs[:, np.arange(len(index))[:, None], index].mT)
    return held_out


def _batch(population: Population, rows: Rows) -> Batch[Any]:
    return Batch(population.learners, population.weights, rows, learner_seed(population.seed))


def _looped(population: Population, folds: InnerFolds) -> Array:
    recipes, weights = population.recipes, population.weights
    rows, index = folds.rows, folds.held[0]
    outputs = np.zeros((len(recipes), len(folds.train), index.shape[1], rows.targets.shape[1]))
    for fold, train in enumerate(folds.train):
        training, test = rows.take(train), rows.take(folds.scored[fold])
        places = folds.scored[fold, index[fold]] & folds.held[1][fold]
        for at, recipe in enumerate(recipes):
            own = None if weights is None else weights[at]
            state = fit_learner(recipe, training, population.seed, own, ranking=True)
            outputs[at, fold, places] = apply_learner(recipe, state, test.x, test.times)
    return outputs.mT


def _loss(recipe: Recipe, held_out: Sequence[Array], populations: list[Population]) -> Array:
    """(searches, candidates), from the outputs for each set of folds."""
    if recipe.search.fitness != "squared-error":
        searches = zip(populations, *held_out, strict=True)
        return np.array([_misjudged(recipe, outputs, each.sets) for each, *outputs in searches])
    total = count = np.zeros(())
    for at, outputs in enumerate(held_out):
        scorings = [each.sets[at].scoring for each in populations]
        counted = np.array([each.counted for each in scorings])[..., None]
        errors = np.ascontiguousarray(outputs, dtype=float)
        errors -= np.array([each.targets for each in scorings])[:, None]
        errors *= errors
        total = total + (errors.reshape(*errors.shape[:2], -1) @ counted)[..., 0]
        count = count + counted.sum(axis=1)
    return total / count


def _misjudged(recipe: Recipe, held_out: Sequence[Array], sets: Sequence[InnerFolds]) -> Array:
    """One search's fitness, where that counts right and wrong answers."""
    pairs = zip(held_out, sets, strict=True)
    outputs = np.concatenate([own.mT[:, each.scoring.scored] for own, each in pairs], axis=1)
    labels = np.concatenate([each.scoring.labels for each in sets])
    sources = sets[0].rows.source_count
    predicted = to_scores(recipe, outputs, sources).argmax(axis=-1)
    if recipe.search.fitness == "error-rate":
        loss = (predicted != labels).mean(axis=1)
    else:
        by_source = confusion.f1 if recipe.search.fitness == "macro-f1" else confusion.recall
        counts = confusion.count_confusion(labels, predicted, sources)
        loss = 1 - np.nanmean(by_source(counts), axis=1)
    # Rounded, so that equal scores tie exactly.
    return np.where(np.isfinite(outputs.sum(axis=(1, 2))), np.round(loss, 12), np.inf)

"""One fit of a validation, and what it made of its test rows."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.data.folds import Split
from inrush_core.data.rows import Rows
from inrush_core.data.seeds import stream
from inrush_core.evaluation.metrics import Metrics
from inrush_core.fitting.lockstep import in_step
from inrush_core.fitting.pipeline import Model, fit_steps
from inrush_core.fitting.stages import with_targets
from inrush_core.messages import tr
from inrush_core.plugin.contracts import Facts
from inrush_core.progress import task, track_progress
from inrush_core.recipe.schema import Recipe
from inrush_core.workers import one_thread, share_out

MAX_TRAINING_FIT_ROWS = 1000
# Fits advance in step only while their arrays are so small that each call costs more than its work.
MOST_IN_STEP, ROWS_IN_STEP = 12, 500
# Each test row has a column replaced this often; or less, for about this many rows in all.
IMPORTANCE_DRAWS, IMPORTANCE_ROWS = 20, 2000


@attrs.frozen(eq=False)
class Fold:
    """One fit, and what it made of its test rows."""

    split: Split
    scores: Array
    outputs: Array
    fitted: Array
    """The positions of the training rows behind the training fit: a draw, if there are many."""
    fitted_scores: Array
    fitted_outputs: Array
    facts: Facts
    chosen: dict[str, Any]
    notes: tuple[str, ...]
    importance: Array | None = None
    """For each column, the accuracy that is lost without it; if that was asked for."""

    def __repr__(self) -> str:
        return f"<Fold {self.split.fold} of repeat {self.split.repeat}: {len(self.scores)} tested>"


def fit_in_step(
    recipe: Recipe, fits: Sequence[tuple[Rows, Split]], importance: bool = False
) -> list[Fold]:
    """Each fold is exactly what it would be alone."""
    with track_progress() if len(fits) > 1 else nullcontext():  # a bar each would be noise
        models = in_step([fit_steps(recipe, rows.take(s.train), s.seed) for rows, s in fits])
    return [_tested(model, *fit, importance) for model, fit in zip(models, fits, strict=True)]


def most_in_step(recipe: Recipe, rows: Rows) -> int:
    return 1 if recipe.is_local else int(np.clip(ROWS_IN_STEP // len(rows), 1, MOST_IN_STEP))


def _tested(model: Model, rows: Rows, split: Split, importance: bool) -> Fold:
    fitted = split.train
    if len(fitted) > MAX_TRAINING_FIT_ROWS:
        fitted = stream(split.seed, "training fit").choice(
            fitted, MAX_TRAINING_FIT_ROWS, replace=False
        )
    outputs, own = (
        model.outputs(each.x, each.times) for each in map(rows.take, (split.test, fitted))
    )
    return Fold(
        split, model.decode(outputs), outputs, fitted, model.decode(own), own,
        model.facts(), model.chosen, tuple(model.notes()),
        _importance(model, rows, split) if importance else None,
    )  # fmt: skip


def _importance(model: Model, rows: Rows, split: Split) -> Array:
    """Permutation importance, with values drawn from the training rows.

    Shuffling among the test rows would change little in a small fold, or within one district.
    """
    train, test = (rows.take(at[np.lexsort(rows.x[at].T)]) for at in (split.train, split.test))
    draws = int(np.clip(IMPORTANCE_ROWS // len(test), 1, IMPORTANCE_DRAWS))
    donors = stream(split.seed, "importance").integers(len(train), size=(draws, len(test)))

    def accuracy(x: Array) -> float:
        if model.recipe.learner.plugin.sequential:
            predicted = np.array([model.predict(each, test.times) for each in x])
        else:
            predicted = model.predict(np.concatenate(x)).reshape(len(x), -1)
        return float((predicted == test.labels).sum() / predicted.size)

    whole, columns = accuracy(test.x[None]), np.eye(len(rows.columns), dtype=bool)
    return np.array([whole - accuracy(np.where(at, train.x[donors], test.x)) for at in columns])


def fit_folds(
    recipe: Recipe,
    rows: Rows,
    splits: Sequence[Split],
    importance: bool = False,
    jobs: int | None = None,
) -> list[Fold]:
    order = sorted(range(len(splits)), key=lambda at: len(splits[at].train))  # like shapes together
    if recipe.is_local:  # its plugin may keep a record of its calls, which a worker would lose
        order, jobs = sorted(order), 1
    most = most_in_step(recipe, rows)
    long = recipe.optimizer is not None and len(splits) > most
    work = partial(_on_one_thread, recipe, rows, importance)
    with task(tr("Validating {name}", name=recipe.name), len(splits)) as advance:
        folds = share_out(work, [splits[at] for at in order], advance, jobs, most, long)
    return [folds[at] for at in np.argsort(order)]


def _on_one_thread(
    recipe: Recipe, rows: Rows, importance: bool, splits: Sequence[Split]
) -> list[Fold]:
    """As in a worker, since the number of threads can change the last digits of a product."""
    with one_thread():
        return fit_in_step(recipe, [(rows, split) for split in splits], importance)


def score_folds(
    recipe: Recipe, rows: Rows, folds: Sequence[Fold], training: bool = False
) -> Metrics:
    """The metrics of these folds' test rows together, or of their own training rows."""
    pieces = [
        (each.fitted, each.fitted_scores, each.fitted_outputs)
        if training
        else (each.split.test, each.scores, each.outputs)
        for each in folds
    ]
    index, scores, outputs = map(np.concatenate, zip(*pieces, strict=True))
    scored = with_targets(recipe, rows.take(index))
    return Metrics.of(scored.labels, scores, outputs, scored.targets, rows.groups[np.unique(index)])

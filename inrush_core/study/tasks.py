"""A task is a few fits of one recipe. It runs the same way in a local worker and on a cluster."""

import os
import pickle
import sys
import time
from functools import cache
from typing import Any

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.data.folds import Split
from inrush_core.data.rows import Rows
from inrush_core.data.seeds import stream
from inrush_core.errors import InrushError, PluginError
from inrush_core.evaluation.fits import Fold, fit_in_step, score_folds
from inrush_core.evaluation.metrics import Metrics
from inrush_core.messages import message_to_json, tr
from inrush_core.paper.metrics import METRICS
from inrush_core.plugin.registry import LOCAL
from inrush_core.recipe.schema import Recipe
from inrush_core.serializing import json_ready
from inrush_core.study.fingerprint import Fingerprints
from inrush_core.workers import ONE_THREAD, one_thread


@attrs.frozen(eq=False)
class Task:
    recipe: bytes
    """From `pack`. It only travels to the run's own workers, and is never stored."""
    fingerprints: list[str]
    """Of the recipe's installed plugins, which the worker must have too."""
    rows: Rows
    splits: list[Split]
    shuffled: bool


@attrs.frozen(eq=False)
class Outcome:
    scores: Array
    outputs: Array
    curves: dict[str, Array]
    """The facts that are lists."""
    details: dict[str, Any]
    """Plain data: held_out and training metrics, the other facts, chosen, notes and seconds."""


def installed_classes(recipe: Recipe) -> list[type]:
    return [type(part.plugin) for part in recipe.parts() if part.provider.package != LOCAL]


def local_classes(recipe: Recipe) -> list[type]:
    """Those of the plugins that this program registered itself."""
    return [type(part.plugin) for part in recipe.parts() if part.provider.package == LOCAL]


def pack(recipe: Recipe) -> bytes:
    """The recipe for a worker, with the code of any plugin that this program registered."""
    import cloudpickle

    names = {cls.__module__ for cls in local_classes(recipe)} & sys.modules.keys()
    modules = [sys.modules[name] for name in names - cloudpickle.list_registry_pickle_by_value()]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(recipe))
    except Exception as error:
        raise PluginError(
            tr("{name} cannot be sent to a worker: {cause}", name=recipe.name, cause=str(error))
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def metric_values(metrics: Metrics) -> dict[str, float]:
    return {name: getattr(metrics, name) for name in METRICS}


def perform(task: Task) -> list[Outcome] | str:
    """An outcome for each split, or why a fit failed."""
    try:
        fingerprints = _prepare_worker()
        recipe: Recipe = pickle.loads(task.recipe)
        if fingerprints.of(installed_classes(recipe)) != task.fingerprints:
            return tr(
                "the worker's copy of inrush or of a plugin differs from the one that the study "
                "began with; install the same on every machine, and restart the workers"
            )
        return _fit(recipe, task)
    except InrushError as error:
        return error.message
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"


@cache
def _prepare_worker() -> Fingerprints:
    """Once in a worker's life, like its imports: it runs the old code after a plugin is edited."""
    os.environ.update(ONE_THREAD)  # for the libraries that a plugin has yet to load
    one_thread()
    return Fingerprints()


def _fit(recipe: Recipe, task: Task) -> list[Outcome]:
    started = time.thread_time()
    rows = [_shuffled(task.rows, split) if task.shuffled else task.rows for split in task.splits]
    folds = fit_in_step(recipe, list(zip(rows, task.splits, strict=True)))
    seconds = (time.thread_time() - started) / len(folds)
    return [_outcome(recipe, own, fold, seconds) for own, fold in zip(rows, folds, strict=True)]


def _shuffled(rows: Rows, split: Split) -> Rows:
    order = np.arange(len(rows))
    train = split.train[np.lexsort(rows.x[split.train].T)]  # whatever the file's order
    order[train] = stream(split.seed, "shuffled labels").permutation(train)
    return attrs.evolve(rows, labels=rows.labels[order], targets=rows.targets[order])


def _outcome(recipe: Recipe, rows: Rows, fold: Fold, seconds: float) -> Outcome:
    held_out, training = (score_folds(recipe, rows, [fold], side) for side in (False, True))
    curves = {name: np.array(fact, float) for name, fact in fold.facts.items() if np.ndim(fact)}
    details = {
        "held_out": metric_values(held_out),
        "training": metric_values(training),
        "facts": {
            name: float(np.asarray(fact)) for name, fact in fold.facts.items() if name not in curves
        },
        "chosen": fold.chosen,
        "notes": list(map(message_to_json, fold.notes)),
        "seconds": seconds,
    }
    return Outcome(fold.scores, fold.outputs, curves, json_ready(details))

"""The rule that a batched form gives what its members give one at a time."""

import copy
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.messages import tr
from inrush_core.plugin.contracts import Batch, Readout, TrainedLearner
from inrush_core.testing.samples import copied
from inrush_core.testing.subject import (
    SEED,
    NotApplicable,
    Subject,
    require_close,
    require_same,
    row_arrays,
)

# Batches only rank candidates, so they may work in single precision.
TOLERANCE = 1e-3
# A readout's ranking forms may also choose their damping on a coarser grid.
RANKING_TOLERANCE = 0.1
_LOOPED = vars(TrainedLearner)["predict_together"].__func__
_DIFFERS = tr("{batched} differs from {alone} for {member}")


def learner_batch(subject: Subject) -> None:
    """Candidates that differ in each setting, and then in their starting weights too."""
    compare = _predictions if isinstance(subject.plugin, TrainedLearner) else _features
    compared = _fits_together(subject)
    for batch in _batches(subject):
        compared |= compare(subject, batch) | _predicts_together(subject, batch)
        require_same(
            row_arrays(batch.rows), row_arrays(subject.rows), tr("the batch changed {name}")
        )
    if not compared:
        raise NotApplicable(tr("it has no batched form, so the core loops for it"))


def _fits_together(subject: Subject) -> bool:
    """Two fits of one shape, as two folds of a validation are, with their own rows and seeds."""
    plugin, x = subject.plugin, subject.rows.x
    if getattr(type(plugin), "fit_together", None) in (None, TrainedLearner.fit_together):
        return False
    first = subject.training()
    folds, seeds = [first, attrs.evolve(first, x=first.x[::-1])], (SEED, SEED + 1)
    choices: list[list[Any]] = [[None, None]]
    if count := plugin.weight_count(x.shape[1], first.targets.shape[1]):
        choices.append(list(np.random.default_rng(SEED).uniform(-1, 1, (2, count))))
    for weights in choices:
        rngs = [np.random.default_rng(seed) for seed in seeds]
        states = plugin.fit_together([*map(copied, folds)], rngs, copy.deepcopy(weights))
        for at, (state, rows) in enumerate(zip(states, folds, strict=True)):
            alone = plugin.fit(copied(rows), np.random.default_rng(seeds[at]), weights[at])
            found, wanted = (plugin.predict(each, x.copy()) for each in (state, alone))
            what = _DIFFERS.filled(batched="fit_together", alone="fit", member=f"rows[{at}]")
            require_close(found, wanted, what)
    return True


def _predicts_together(subject: Subject, batch: Batch[Any]) -> bool:
    """Two searches, with their own rows, folds, weights and seeds."""
    plugin, masks = subject.plugin, _masks(subject)
    own = getattr(plugin, "predict_together", None)
    if own is None or getattr(own, "__func__", None) is _LOOPED:
        return False
    rows = attrs.evolve(batch.rows, x=batch.rows.x[::-1])
    other = Batch(batch.learners, None if batch.weights is None else -batch.weights, rows, SEED + 1)
    batches, training = [batch, other], [masks, masks[::-1]]
    for at, (found, *search) in enumerate(
        zip(own(batches, training), batches, training, strict=True)
    ):
        if found is not None and (wanted := plugin.predict_batch(*search)) is not None:
            names = {"batched": "predict_together", "alone": "predict_batch"}
            require_close(found, wanted, _DIFFERS.filled(**names, member=f"batches[{at}]"))
    return True


def _batches(subject: Subject) -> Iterator[Batch[Any]]:
    rows, plugin = subject.rows, subject.plugin
    learners = [each for each in (plugin, *subject.neighbours()) if not each.sequential]
    if plugin.sequential:
        return
    yield Batch(learners, None, copied(rows), SEED)
    sizes = rows.x.shape[1], rows.targets.shape[1]
    if count := plugin.weight_count(*sizes):
        fitting = [each for each in learners if each.weight_count(*sizes) == count]
        for members in ([plugin] * 2, fitting):
            weights = np.random.default_rng(SEED).uniform(-1, 1, (len(members), count))
            yield Batch(members, weights, copied(rows), SEED)


def _masks(subject: Subject) -> Array:
    """Two folds of unequal size, each with every source."""
    labels = subject.rows.labels
    masks = np.random.default_rng(SEED).random((2, len(labels))) < np.array([[0.6], [0.8]])
    masks[:, np.unique(labels, return_index=True)[1]] = True
    return masks


def _members(subject: Subject, batch: Batch[Any]) -> Iterator[tuple[Any, Array | None, str]]:
    for at, learner in enumerate(batch.learners):
        keys = attrs.asdict(learner, recurse=False) if attrs.has(type(learner)) else {}
        changed = [f"{k} = {v!r}" for k, v in keys.items() if v != getattr(subject.plugin, k)]
        words = tr("candidate {at}{keys}", at=at, keys="".join(f" ({each})" for each in changed))
        yield learner, None if batch.weights is None else batch.weights[at].copy(), words


def _predictions(subject: Subject, batch: Batch[Any]) -> bool:
    rows, masks = subject.rows, _masks(subject)
    if (stacked := subject.plugin.predict_batch(batch, masks.copy())) is None:
        return False
    shape = len(batch.learners), *masks.shape, rows.targets.shape[1]
    subject.part.shaped("predict_batch", stacked, *shape)
    for at, (learner, weights, words) in enumerate(_members(subject, batch)):
        # Every fold of the first candidate, and one of each other, which halves the work.
        for fold in (0, 1) if at == 0 else (at % 2,):
            alone = subject.using(learner).answers(rows.take(masks[fold]), weights)
            what = _DIFFERS.filled(batched="predict_batch", alone=("fit", "predict"), member=words)
            require_close(stacked[at, fold], alone, what, TOLERANCE)
    return True


def _features(subject: Subject, batch: Batch[Any]) -> bool:
    rows = subject.rows
    if (stacked := subject.plugin.features_batch(batch)) is None:
        return False
    pair = stacked if isinstance(stacked, tuple) else (stacked, stacked)
    for each in pair:
        subject.part.shaped("features_batch", each, len(batch.learners), len(rows), None)
    for at, (learner, weights, words) in enumerate(_members(subject, batch)):
        # Built on a fold's rows, to show up a batch that has learned from those held out.
        rng = batch.rng()
        state = learner.build(rows.take(_masks(subject)[0]), rng, weights)
        alone = {
            "features": learner.features(state, rows.x.copy()),
            "training_features": learner.training_features(state, copied(rows), rng),
        }
        for found, (method, wanted) in zip(pair, alone.items(), strict=True):
            padded = np.pad(wanted, [(0, 0), (0, max(0, found.shape[2] - wanted.shape[1]))])
            what = _DIFFERS.filled(batched="features_batch", alone=method, member=words)
            require_close(found[at], padded, what, TOLERANCE)
    return True


def readout_batch(subject: Subject) -> None:
    """Problems of different sizes, padded with zeros to one shape, as in a search."""
    x, masks = subject.rows.x, _masks(subject)
    used = np.arange(x.shape[1]) < np.array([[x.shape[1]], [max(1, x.shape[1] - 2)]])
    features = x * masks[None, :, :, None] * used[:, None, None, :]
    targets = subject.rows.targets * masks[..., None]
    for readout in (subject.plugin, *subject.neighbours()):
        alone = np.zeros((2, 2, x.shape[1], targets.shape[-1]))
        for at, fold in np.ndindex(2, 2):
            solved = readout.solve(x[masks[fold]][:, used[at]], targets[fold, masks[fold]])
            alone[at, fold, used[at]] = solved["weights"]
        for method, weights, tolerance in _stacked_forms(readout, features, targets):
            subject.part.shaped(method, weights, *alone.shape)
            fitted, wanted = ((features @ each).ravel() for each in (weights, alone))
            what = tr(
                "{method} over padded problems differs from solve on each, for {readout}",
                method=method,
                readout=repr(readout),
            )
            require_close(fitted, wanted, what, tolerance)


def _stacked_forms(
    readout: Readout, features: Array, targets: Array
) -> Iterator[tuple[str, Array, float]]:
    if readout.batched:
        yield "solve", readout.solve(features.copy(), targets.copy())["weights"], TOLERANCE
    yield "rank", readout.rank(features.copy(), targets.copy()), RANKING_TOLERANCE
    across = features.swapaxes(-1, -2)
    if (weights := readout.rank_from_gram(across @ features, across @ targets)) is not None:
        yield "rank_from_gram", weights, RANKING_TOLERANCE

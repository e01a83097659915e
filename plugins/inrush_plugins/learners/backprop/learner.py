"""The one path that trains one back-propagation network, or many."""

from collections.abc import Callable, Sequence
from typing import Self

import attrs
import numpy as np

from inrush_core import (
    Array,
    Batch,
    Facts,
    Rows,
    State,
    task,
    tr,
)
from inrush_plugins.learners.backprop import trainers
from inrush_plugins.learners.backprop.loss import Loss
from inrush_plugins.learners.backprop.settings import Settings
from inrush_plugins.learners.backprop.stopping import (
    EarlyStopping,
    Outcome,
    hold_back,
    train_until_stopped,
)
from inrush_plugins.learners.grouping import alike

ADAPTIVE = ("traingda", "traingdx")

_CHUNK_BYTES = 2**20
"""Candidates are trained in chunks whose hidden layers are about this big, to stay in cache."""
_NOTES = {
    "diverged": tr(
        "Training diverged, and the best weights before that were kept. Lower "
        "learner.learning_rate, or scale the inputs."
    ),
    "unwatched": tr("There were too few sites to hold any back, so training did not stop early."),
}


@attrs.frozen
class Backpropagation(Settings):
    """One hidden layer and linear outputs, trained on the mean squared error of all rows."""

    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        return self.fit_together([rows], [rng], [weights])[0]

    def fit_together(
        self,
        rows: Sequence[Rows],
        rngs: Sequence[np.random.Generator],
        weights: Sequence[Array | None],
    ) -> list[State]:
        if len(rows) > 1 and self._trains_apart:
            return super().fit_together(rows, rngs, weights)
        starts = None if weights[0] is None else np.array(weights)[:, None]
        folds = np.split(np.arange(sum(map(len, rows))), len(rows))
        with task(tr("Training"), self.epochs) as advance:
            outcome = self._train([self], starts, Rows.stack(rows), folds, rngs, advance)
        states: list[State] = []
        for at in range(len(rows)):
            state = {name: array[at, 0, ...] for name, array in attrs.asdict(outcome).items()}
            state["losses"] = state["losses"][: state.pop("epochs") + 1]
            states.append({**state, "outputs": np.array(rows[0].targets.shape[1])})
        return states

    def predict(self, state: State, x: Array) -> Array:
        network = self.network(x.shape[1], int(state["outputs"]))
        return np.asarray(network.predict(state["weights"][None, None], x)[0, 0], float)

    @classmethod
    def predict_batch(cls, batch: Batch[Self], training: Array) -> Array | None:
        return cls.predict_together([batch], [training])[0]

    @classmethod
    def predict_together(
        cls, batches: Sequence[Batch[Self]], training: Sequence[Array]
    ) -> list[Array | None]:
        learners, rows, folds = batches[0].learners, batches[0].rows, len(training[0])
        groups = list(alike(learners, apart_from=("learning_rate", "momentum", "dropout")))
        if any(learners[members[0]].sequential for members in groups):
            return [None] * len(batches)
        outputs = np.empty((len(batches), len(learners), folds, *rows.targets.shape))
        for members in groups:
            first = learners[members[0]]
            network = first.network(rows.x.shape[1], rows.targets.shape[1])
            size = len(members) * folds * first._bytes(network, len(rows))
            step = 1 if first._trains_apart else max(1, _CHUNK_BYTES // size)
            for chunk in np.array_split(members, min(len(members), 1 + size // _CHUNK_BYTES)):
                for start in range(0, len(batches), step):
                    searches = slice(start, start + step)
                    weights = first._ranked(batches[searches], training[searches], chunk)
                    for at, own in enumerate(weights, start):
                        outputs[at, chunk] = network.predict(own, batches[at].rows.x).swapaxes(0, 1)
        return list(outputs)

    def _ranked(
        self, batches: Sequence[Batch[Self]], training: Sequence[Array], chunk: Array
    ) -> Array:
        """These candidates' trained weights, as (searches, folds, candidates, weights)."""
        rows = Rows.stack([batch.rows for batch in batches])
        count = len(batches[0].rows)
        folds = [
            np.flatnonzero(mask) + at * count for at, own in enumerate(training) for mask in own
        ]
        searched = [batch.weights[chunk] for batch in batches if batch.weights is not None]
        learners = [batches[0].learners[member] for member in chunk]
        draws = not searched or self.validation or any(each.dropout for each in learners)
        rngs = [batch.rng() for batch in batches for _ in training[0]] if draws else []
        starts = np.array(searched) if searched else None
        weights = self._train(learners, starts, rows, folds, rngs).weights
        return weights.reshape(len(batches), -1, *weights.shape[1:])

    def facts(self, state: State) -> Facts:
        losses = state["losses"]
        facts: Facts = {
            "loss_curve": losses[np.isfinite(losses)].tolist(),
            "epochs": len(losses) - 1,
        }
        if losses[-1] <= self.goal:
            facts["epochs_to_goal"] = len(losses) - 1
        return facts

    def notes(self, state: State) -> list[str]:
        return [note for flag, note in _NOTES.items() if state[flag]]

    def _train(
        self,
        learners: Sequence[Self],
        starts: Array | None,
        rows: Rows,
        folds: Sequence[Array],
        rngs: Sequence[np.random.Generator],
        advance: Callable[[], None] | None = None,
    ) -> Outcome:
        """Train learners that differ from this one only in rate, momentum and dropout.

        `starts` is (sets, candidates, weights): each set serves an equal run of the folds.
        """
        network = self.network(rows.x.shape[1], rows.targets.shape[1])
        self._check_size(network, max(map(len, folds)))
        watched = None
        if self.validation:
            folds, watched, patience = self._split(rows, folds, rngs)
        if starts is None:
            drawn = zip(folds, rngs, strict=True)
            starts = np.array([[network.nguyen_widrow(rows.x[fold], rng)] for fold, rng in drawn])
        training = np.ones((len(folds), len(learners)), dtype=bool)
        tables, dropout = network.from_vectors(starts), [learner.dropout for learner in learners]
        own = tables.shape[-1]
        if self._dtype == "float32" and not any(dropout):
            network, tables = network.in_whole_tiles(tables)
        early = None
        if watched:
            early = EarlyStopping(Loss(network, rows, watched, self._dtype), patience)
        default_gradient = 1e-7 if self.trainer == "trainlm" else 1e-5
        with np.errstate(over="ignore", invalid="ignore"):
            weights = np.empty((*training.shape, tables.shape[-1]), self._dtype)
            weights.reshape(len(tables), -1, *weights.shape[1:])[:] = tables[:, None]
            loss = Loss(network, rows, folds, self._dtype)
            if any(dropout):
                loss.drop_out(np.array(dropout), rngs)
            outcome = train_until_stopped(
                self._trainer(learners, loss, weights, training),
                training,
                epochs=self.epochs,
                goal=self.goal,
                min_gradient=default_gradient if self.min_gradient is None else self.min_gradient,
                early=early,
                advance=advance,
                may_diverge=self.trainer not in (*ADAPTIVE, "trainlm"),
            )
        return attrs.evolve(outcome, weights=outcome.weights[..., -own:])

    def _split(
        self, rows: Rows, folds: Sequence[Array], rngs: Sequence[np.random.Generator]
    ) -> tuple[list[Array], list[Array], Array]:
        """Each fold's rows to train on, those to watch, and its patience."""
        kept, watched, patience = [], [], []
        for fold, rng in zip(folds, rngs, strict=True):
            held = hold_back(rows.take(fold), self.validation, rng)
            kept.append(fold[~held])
            # With too few sites to spare one, the best epoch on the training rows is kept.
            watched.append(fold[held] if held.any() else fold)
            patience.append([self.max_fail if held.any() else np.inf])
        return kept, watched, np.array(patience)

    def _trainer(
        self, learners: Sequence[Self], loss: Loss, weights: Array, training: Array
    ) -> trainers.Epochs:
        if self.trainer == "trainlm":
            every = -(-loss.rows // (self.curvature_rows or loss.rows))
            return trainers.levenberg_marquardt(loss, weights, training, every)
        rate = np.array([[learner.learning_rate] for learner in learners], weights.dtype)
        momentum = np.array([[learner.momentum] for learner in learners], weights.dtype)
        if self.trainer in ("traingd", "traingda"):
            momentum[:] = 0
        if (momentum == momentum[0]).all():
            momentum = momentum[0]  # one number multiplies quicker than a column
        gain = np.ones_like(momentum) if self.trainer == "momentum" else 1 - momentum
        rule = trainers.adaptive_rate if self.trainer in ADAPTIVE else trainers.fixed_rate
        return rule(loss, weights, rate, momentum, gain)

"""The settings of a back-propagation network, and the one path that trains one or many."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import attrs
import numpy as np

from inrush_core import (
    Array,
    Batch,
    DataError,
    Facts,
    Rows,
    State,
    TrainedLearner,
    setting,
    task,
    tr,
)
from inrush_plugins.learners.backprop import trainers
from inrush_plugins.learners.backprop.loss import Loss
from inrush_plugins.learners.backprop.network import Network
from inrush_plugins.learners.backprop.stopping import (
    EarlyStopping,
    Outcome,
    hold_back,
    train_until_stopped,
)
from inrush_plugins.learners.grouping import alike

Trainer = Literal["traingd", "traingdm", "traingda", "traingdx", "trainlm", "momentum"]
ADAPTIVE = ("traingda", "traingdx")

MOST_TRAINLM_WEIGHTS = 1500
MOST_FLOATS = 40_000_000
_CHUNK_BYTES = 2**19
"""Candidates are trained in chunks whose hidden layers are about this big, to stay in cache."""
_NOTES = {
    "diverged": tr(
        "Training diverged, and the best weights before that were kept. Lower "
        "learner.learning_rate, or scale the inputs."
    ),
    "unwatched": tr("There were too few sites to hold any back, so training did not stop early."),
}


@attrs.frozen
class Backpropagation(TrainedLearner):
    """One hidden layer and linear outputs, trained on the mean squared error of all rows."""

    example_settings: ClassVar[Mapping[str, Any]] = {"epochs": 30}

    hidden: int = setting(10, low=1, high=200, help="Hidden units.")
    activation: Literal["tanh", "logistic"] = setting(
        "tanh", help="The hidden units' function: MATLAB's tansig or logsig."
    )
    trainer: Trainer = setting(
        "traingdx", help='One of MATLAB\'s update rules, or "momentum" for the classical form.'
    )
    epochs: int = setting(1000, low=0, high=100_000, help="Most passes over the training rows.")
    learning_rate: float = setting(
        0.01, above=0, high=100, help="Step size; the first one if adaptive. trainlm has none."
    )
    momentum: float = setting(
        0.9, low=0, below=1, help="Share of the last step kept by traingdm, traingdx and momentum."
    )
    dropout: float = setting(
        0.0, low=0, high=0.95, help="Chance that a hidden unit is silenced, in training only."
    )
    goal: float = setting(0.0, low=0, high=1e6, help="Stop at this mean squared error.")
    min_gradient: float | None = setting(
        None, low=0, high=1e6, help="Stop at this gradient norm; unset, 1e-5 (trainlm 1e-7)."
    )
    validation: float = setting(
        0.0, low=0, high=0.5, help="Share of rows held back for early stopping; 0 for none."
    )
    max_fail: int = setting(
        6, low=1, help="Stop after this many epochs without a new best on those rows."
    )
    curvature_rows: int | None = setting(
        None,
        low=100,
        help="trainlm estimates the curvature from at most this many rows; unset, all.",
    )
    precision: Literal["float64", "float32"] = setting(
        "float64", help="float32 is quicker, and meant for [search.trial]. trainlm ignores it."
    )

    @abstractmethod
    def network(self, inputs: int, outputs: int) -> Network: ...

    def weight_count(self, inputs: int, outputs: int) -> int:
        return self.network(inputs, outputs).weight_count

    def floats_per_row(self, inputs: int, outputs: int) -> int:
        return (self.hidden + 1) * (self.network(inputs, outputs).steps + 2) + outputs

    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        return self.fit_together([rows], [rng], [weights])[0]

    def fit_together(
        self,
        rows: Sequence[Rows],
        rngs: Sequence[np.random.Generator],
        weights: Sequence[Array | None],
    ) -> list[State]:
        # Held-back rows would differ in number, and trainlm's fits in how long they take.
        if len(rows) > 1 and (self.validation or self.trainer == "trainlm"):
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
        if any(learner.sequential for learner in batch.learners):
            return None
        rows, folds = batch.rows, [np.flatnonzero(mask) for mask in training]
        outputs = np.empty((len(batch.learners), len(folds), *rows.targets.shape))
        for members in alike(batch.learners, apart_from=("learning_rate", "momentum", "dropout")):
            first = batch.learners[members[0]]
            network = first.network(rows.x.shape[1], rows.targets.shape[1])
            size = len(members) * len(folds) * first._bytes(network, len(rows))
            for chunk in np.array_split(members, min(len(members), 1 + size // _CHUNK_BYTES)):
                learners = [batch.learners[member] for member in chunk]
                starts = None if batch.weights is None else batch.weights[chunk]
                outcome = first._train(learners, starts, rows, folds, [batch.rng() for _ in folds])
                outputs[chunk] = network.predict(outcome.weights, rows.x).swapaxes(0, 1)
        return outputs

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

    @property
    def _dtype(self) -> str:
        return "float64" if self.trainer == "trainlm" else self.precision

    def _bytes(self, network: Network, rows: int) -> int:
        floats = (self.hidden + 1) * rows * network.steps
        if self.trainer == "trainlm":
            floats += network.weight_count**2 // 4
        return floats * np.dtype(self._dtype).itemsize

    def _check_size(self, network: Network, rows: int) -> None:
        if self.trainer == "trainlm" and network.weight_count > MOST_TRAINLM_WEIGHTS:
            raise DataError(
                tr(
                    "trainlm takes at most {limit:,} weights, and this network has "
                    '{weight_count:,}; lower learner.hidden or set learner.trainer="traingdx"',
                    limit=MOST_TRAINLM_WEIGHTS,
                    weight_count=network.weight_count,
                ),
                code="too_large",
            )
        if rows * self.floats_per_row(network.inputs, network.outputs) > MOST_FLOATS:
            raise DataError(
                tr(
                    "training {hidden} hidden units on {rows:,} rows would hold over {limit:,} "
                    "values; lower learner.hidden",
                    hidden=self.hidden,
                    rows=rows,
                    limit=MOST_FLOATS,
                ),
                code="too_large",
            )

    def _train(
        self,
        learners: Sequence[Self],
        starts: Array | None,
        rows: Rows,
        folds: Sequence[Array],
        rngs: Sequence[np.random.Generator],
        advance: Callable[[], None] | None = None,
    ) -> Outcome:
        """Train learners that differ from this one only in rate, momentum and dropout."""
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
            weights[:] = tables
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

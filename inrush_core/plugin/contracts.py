"""What each kind of plugin must do.

A plugin is a frozen attrs class under one of these bases. Its fields are its recipe keys. What it
learns is a `State` of named arrays, which the core keeps and hands back. Only abstract methods are
required: the core loops for a plugin that offers no batched form.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Protocol, Self, TypeAlias, TypeVar

import attrs
import numpy as np

from inrush_core.data.arrays import Array, State
from inrush_core.data.rows import Rows
from inrush_core.plugin.box import Box
from inrush_core.plugin.settings import setting

API_VERSION = 1
"""The version of these contracts, which a plugin's `api_version` must equal."""

Facts: TypeAlias = dict[str, float | list[float]]
"""Named numbers and curves about one fit."""
Proposals: TypeAlias = Generator[Array, Array, None]
"""An optimizer's generator: it yields points, and is sent their fitness."""


class Plugin(ABC):  # noqa: B024 - each kind adds its own abstract methods
    """The base of every kind of plugin: a frozen attrs class whose fields are its recipe keys."""

    api_version: ClassVar[int] = API_VERSION
    """Set this to the version that the plugin was written for."""

    example_settings: ClassVar[Mapping[str, Any]] = {}
    """Recipe keys that the conformance kit tries it with: required ones, or quicker ones."""

    def facts(self, state: State) -> Facts:
        """Numbers about one fit that belong in results, such as a loss curve."""
        return {}

    def notes(self, state: State) -> list[str]:
        """Sentences about one fit that the user should read: plain text, or from `tr`."""
        return []


class Preprocessor(Plugin):
    """Learns from training rows, then transforms any rows, each on its own."""

    takes_gaps: ClassVar[bool] = False
    """True to be given NaN. Otherwise gaps arrive filled with the training medians."""

    @abstractmethod
    def fit(self, rows: Rows, rng: np.random.Generator) -> State:
        """What `transform` needs, from the training rows."""

    @abstractmethod
    def transform(self, state: State, x: Array) -> Array:
        """(rows, columns) in, (rows, new columns) out."""

    def output_columns(self, state: State, columns: tuple[str, ...]) -> tuple[str, ...]:
        """Names for the transformed columns. If their count is wrong, the core numbers them."""
        return columns

    def augment(self, state: State, rows: Rows, rng: np.random.Generator) -> Rows:
        """The rows to train on, after `transform`: some may be added, and some left out.

        It is never shown a row that will be scored. Make new rows with `rows.take`, so that each
        has the group of a row that it resembles.
        """
        return rows


class Learner(Plugin):
    """What the two sorts of learner share. Subclass `FeatureLearner` or `TrainedLearner`."""

    takes_gaps: ClassVar[bool] = False
    """True to be given NaN. Otherwise gaps arrive filled with the training medians."""

    gives_probabilities: ClassVar[bool] = False
    """True for a classifier: it learns `rows.labels` and gives one probability for each source.

    False for a regressor on `rows.targets`, which a recipe may set to numeric codes.
    """

    @property
    def sequential(self) -> bool:
        """True if state carries from row to row. The core then gives rows in sequence order."""
        return False

    def weight_count(self, inputs: int, outputs: int) -> int:
        """The length of the vector of starting weights that a search may supply; 0 for none."""
        return 0

    def floats_per_row(self, inputs: int, outputs: int) -> int:
        """Roughly the floats held for each row of one model, by which the core sizes chunks."""
        return 64


LearnerT = TypeVar("LearnerT", bound=Learner, covariant=True)


@attrs.frozen(eq=False)
class Batch(Generic[LearnerT]):
    """The candidates of a search, to be fitted together on the same rows."""

    learners: Sequence[LearnerT]
    """Each candidate's settings. Any setting may differ between them."""
    weights: Array | None
    """(candidates, weight count) starting weights, if they are searched."""
    rows: Rows
    seed: int

    def rng(self) -> np.random.Generator:
        """A new generator, equal to the one that each candidate would get on its own."""
        return np.random.default_rng(self.seed)


class FeatureLearner(Learner):
    """Yields hidden features, from which the recipe's readout solves the output weights."""

    @abstractmethod
    def build(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        """Make the hidden layer, from `weights` if a search supplies them."""

    @abstractmethod
    def features(self, state: State, x: Array) -> Array:
        """(rows, inputs) in, (rows, features) out."""

    def training_features(self, state: State, rows: Rows, rng: np.random.Generator) -> Array:
        """What the readout is solved on. Override it to add noise or to feed targets back."""
        return self.features(state, rows.x)

    def outputs(self, state: State, x: Array, output_weights: Array) -> Array:
        """(rows, outputs). Override it to feed outputs back.

        With the recipe's `intercept`, the core adds `state["intercept"]` to what this returns.
        """
        return self.features(state, x) @ output_weights

    @classmethod
    def features_batch(cls, batch: Batch[Self]) -> Array | tuple[Array, Array] | None:
        """(candidates, rows, features) for all rows, with narrow candidates padded by zeros.

        Every fold shares the result, so it must not depend on labels or on other rows. Return
        a pair (features, training features) where they differ, or None to have the core loop.
        """
        return None


class TrainedLearner(Learner):
    """Trains itself, and takes no readout."""

    @abstractmethod
    def fit(self, rows: Rows, rng: np.random.Generator, weights: Array | None) -> State:
        """Train, starting from `weights` if a search supplies them.

        A learner that gives probabilities is shown only the sources that have a row.
        """

    @abstractmethod
    def predict(self, state: State, x: Array) -> Array:
        """(rows, outputs): estimates of the targets, or probabilities."""

    def fit_together(
        self,
        rows: Sequence[Rows],
        rngs: Sequence[np.random.Generator],
        weights: Sequence[Array | None],
    ) -> list[State]:
        """Several fits on rows of one shape. Each state must equal what `fit` alone would give."""
        return [self.fit(*each) for each in zip(rows, rngs, weights, strict=True)]

    @classmethod
    def predict_batch(cls, batch: Batch[Self], training: Array) -> Array | None:
        """Train every candidate on each of the (folds, rows) masks, and predict all rows.

        Return (candidates, folds, rows, outputs), or None to have the core loop.
        """
        return None

    @classmethod
    def predict_together(
        cls, batches: Sequence[Batch[Self]], training: Sequence[Array]
    ) -> list[Array | None]:
        """`predict_batch` for several searches, each exactly as it would be alone.

        They have equal learners, rows of one shape, and equally many rows in their largest folds.
        """
        return [cls.predict_batch(*each) for each in zip(batches, training, strict=True)]


class Readout(Plugin):
    """Solves output weights from hidden features and targets."""

    batched: ClassVar[bool] = False
    """True if `solve` takes leading axes. All-zero rows and columns are then padding."""

    @abstractmethod
    def solve(self, features: Array, targets: Array) -> State:
        """(rows, features) and (rows, outputs) in; "weights", (features, outputs), out."""

    def rank(self, features: Array, targets: Array) -> Array:
        """Weights over leading axes that are only used to rank a search's candidates."""
        if self.batched:
            return self.solve(features, targets)["weights"]
        return self._one_by_one(features, targets, None)

    def _one_by_one(self, features: Array, targets: Array, groups: Array | None) -> Array:
        lead = features.shape[:-2]
        targets = np.broadcast_to(targets, lead + targets.shape[-2:])
        weights = np.zeros((*lead, features.shape[-1], targets.shape[-1]))
        for at in np.ndindex(lead):
            rows, used = targets[at].any(axis=1), features[at].any(axis=0)
            problem = features[at][rows][:, used], targets[at][rows]
            if groups is None:
                solved = self.solve(*problem)
            else:
                own = np.broadcast_to(groups, features.shape[:-1])[at][rows]
                solved = self.solve_grouped(*problem, own)
            weights[at][used] = solved["weights"]
        return weights

    def solve_grouped(self, features: Array, targets: Array, groups: Array) -> State:
        """Called in place of `solve` where rows share a group, as repeat samples of a site do.

        Override it if `solve` tunes anything on its rows: a twin would vouch for a row left out.
        """
        return self.solve(features, targets)

    def rank_grouped(self, features: Array, targets: Array, groups: Array) -> Array:
        """Likewise for `rank`. The (..., rows) groups broadcast, and are -1 in the padding."""
        if type(self).solve_grouped is Readout.solve_grouped:
            return self.rank(features, targets)
        return self._one_by_one(features, targets, groups)

    def rank_from_gram(self, gram: Array, cross: Array) -> Array | None:
        """A quicker `rank`, from MᵀM and MᵀY over leading axes; None if there is no such form."""
        return None


class Budget(Protocol):
    """Iterate over it once for each iteration after the starting population.

    It yields t/T: the share spent of the iterations or, if those are set, of the evaluations.
    """

    def __iter__(self) -> Iterator[float]: ...


@attrs.frozen
class Optimizer(Plugin):
    """Minimises over a box by asking for whole populations to be scored."""

    population: int = setting(30, low=1, high=10_000, help="Candidates in each iteration.")
    iterations: int = setting(
        50, low=1, high=1_000_000, help="Iterations, the starting population being the first."
    )
    evaluations: int | None = setting(
        None, low=1, high=100_000_000, help="A budget in evaluations, in place of `iterations`."
    )

    @abstractmethod
    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        """Ask and tell, as a generator: `fitness = yield points`.

        Points are (count, dimensions), inside the box. Fitness is (count,), lower being better,
        with +inf for a failed candidate and never NaN. An iteration may yield several times.
        The driver counts evaluations, keeps the best and stops the generator at the budget.
        """


class Splitter(Plugin):
    """Picks one test set by a rule of its own. Results label it as a stress test."""

    @abstractmethod
    def test_rows(self, rows: Rows, rng: np.random.Generator) -> Array:
        """A (rows,) mask. Gaps arrive filled; the core widens the mask to whole groups."""

"""A recipe fitted and validated on one set of columns, with all that its answers need."""

from functools import cached_property
from typing import TYPE_CHECKING

import attrs
import numpy as np

from inrush_core import Array, Dataset, Model, Recipe, fit_rows, to_logits
from inrush_water.features.kinds import LEVELS, PLACE
from inrush_water.samples.table import WaterTable
from inrush_water.verdict.accuracy import Accuracy, LatestPeriod
from inrush_water.verdict.held_out import HeldOut
from inrush_water.verdict.knowledge import Grouping, Knowledge
from inrush_water.verdict.odds import Odds
from inrush_water.verdict.resemblance import Fits, Resemblance
from inrush_water.verdict.rules import Rules
from inrush_water.verdict.selection import SetAside
from inrush_water.verdict.track_record import TrackRecord, Trial

if TYPE_CHECKING:
    from inrush_core import Fold

CONFIDENCE = 0.9
MOST_TRIED = 3000
MOST_TRIED_CELLS = 10_000_000
"""A large baseline's track record is from an even draw of its rows, within both limits."""


@attrs.frozen(eq=False, slots=False)
class Chemistry:
    """The baseline's waters, which are the same whatever the recipe or the mine's knowledge."""

    table: WaterTable
    dataset: Dataset
    core: tuple[str, ...]
    tracers: tuple[str, ...]
    aside: SetAside
    odds: Odds = attrs.field(factory=Odds)
    _fits: dict[HeldOut, list[tuple[Array, Fits]]] = attrs.field(factory=dict, init=False)

    @cached_property
    def resemblance(self) -> Resemblance:
        return self._of(np.arange(len(self.table)))

    def held_out_fits(self, held_out: HeldOut) -> list[tuple[Array, Fits]]:
        """Positions in `held_out`, and how they fit the waters of the other folds."""
        if held_out not in self._fits:
            most = min(MOST_TRIED, MOST_TRIED_CELLS // len(self.resemblance.blends))
            step, groups, found = -(-len(held_out.rows) // most), self.dataset.groups, []
            for is_tested in held_out.by_fold():
                test, pool = np.flatnonzero(is_tested)[::step], held_out.pool
                resemblance = self._of(pool[~np.isin(groups[pool], held_out.groups[is_tested])])
                samples = self.table.take(held_out.rows[test])
                found += [(test[rows], fits) for rows, fits in resemblance.fits(samples)]
            self._fits[held_out] = found
        return self._fits[held_out]

    def _of(self, rows: Array) -> Resemblance:
        known, count = self.dataset.rows, len(self.dataset.sources)
        table, labels, groups = self.table.take(rows), known.labels[rows], known.groups[rows]
        return Resemblance.fit(
            table, labels, groups, count, self.core, self.tracers, self.aside, self.odds
        )


@attrs.frozen(eq=False, slots=False)
class Classifier:
    model: Model
    chemistry: Chemistry
    held_out: HeldOut
    latest_held_out: HeldOut | None
    notes: tuple[str, ...]
    """What the recipe's parts and its validation have to tell the user."""
    knowledge: Knowledge = attrs.field(factory=Knowledge)
    saved_record: TrackRecord | None = None
    """At `CONFIDENCE`. It spares a saved model the work, and the loading of SciPy."""
    folds: tuple["Fold", ...] = ()
    """The validation's fits, which spare `advise` making them again. A saved model has none."""

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        table: WaterTable,
        features: tuple[str, ...],
        tracers: tuple[str, ...],
        optional: tuple[str, ...] = (),
        aside: SetAside | None = None,
        odds: Odds | None = None,
    ) -> "Classifier":
        """Every row of `table` has a source. Only the recipe sees the `optional` features."""
        from inrush_core import validate_dataset  # which a saved model does without

        dataset = attrs.evolve(table.as_given(features), notes=())
        validation, model = validate_dataset(recipe, dataset), fit_rows(recipe, dataset.rows)
        core = tuple(name for name in features if name not in optional)
        return cls(
            model,
            Chemistry(table, dataset, core, tracers, aside or SetAside(), odds or Odds()),
            HeldOut.gather(validation),
            HeldOut.latest(recipe, dataset),
            tuple(dict.fromkeys([*validation.notes, *model.notes()])),
            folds=validation.folds,
        )

    def knowing(self, knowledge: Knowledge) -> "Classifier":
        """Nothing is fitted again: groups, hazards and priors only change how scores are read."""
        checked = knowledge.grouping(self.dataset.sources).knowledge(knowledge)
        is_same = attrs.evolve(checked, priors={}) == attrs.evolve(self.knowledge, priors={})
        return attrs.evolve(
            self, knowledge=checked, saved_record=self.saved_record if is_same else None
        )

    @property
    def dataset(self) -> Dataset:
        return self.chemistry.dataset

    @property
    def core(self) -> tuple[str, ...]:
        return self.chemistry.core

    @property
    def optional(self) -> tuple[str, ...]:
        """The features that only the recipe sees."""
        return tuple(name for name in self.dataset.columns if name not in self.core)

    @cached_property
    def grouping(self) -> Grouping:
        return self.knowledge.grouping(self.dataset.sources)

    @cached_property
    def validation(self) -> Accuracy:
        saved = self.saved_record
        return saved.validation if saved else Accuracy.of(self.held_out, self.grouping)

    @cached_property
    def latest(self) -> LatestPeriod | None:
        if self.saved_record:
            return self.saved_record.latest
        held_out, dates = self.latest_held_out, self.dataset.dates
        if held_out is None or dates is None:
            return None
        found = Accuracy.of(held_out, self.grouping)
        is_worse = found.interval[1] < self.validation.accuracy
        return LatestPeriod(str(dates[held_out.rows].min()), len(held_out.rows), found, is_worse)

    @property
    def calibrated_on(self) -> HeldOut:
        is_worse = self.latest and self.latest.is_worse
        return self.latest_held_out if is_worse and self.latest_held_out else self.held_out

    def rules(self, confidence: float, held_out: HeldOut | None = None) -> Rules:
        held_out, beats = held_out or self.calibrated_on, self.validation.beats_guessing
        return Rules.fit(held_out, self.grouping, confidence, beats_guessing=beats)

    def chances(self, samples: WaterTable, rules: Rules) -> Array:
        """(samples, members) the recipe's calibrated probabilities."""
        dates, columns = samples.dates, self.dataset.columns
        times = None if dates is None or np.isnat(dates).any() else dates.astype(float)

        def logits(values: Array) -> Array:
            plugin = self.model.recipe.learner.plugin
            return to_logits(self.model.scores(values, times), plugin.gives_probabilities)

        values, is_place = samples.matrix(columns), np.isin(columns, (*PLACE, *LEVELS))
        if not self.grouping.hazards or not is_place.any():
            return rules.calibration.chances(logits(values))
        placeless = np.where(is_place, np.nan, values)
        return rules.calibration.chances_in_place(logits(values), logits(placeless))

    def track_record(self, confidence: float) -> TrackRecord:
        if self.saved_record and confidence == CONFIDENCE:
            return self.saved_record
        tried = self.calibrated_on
        fits = self.chemistry.held_out_fits(tried)
        trial = Trial.run(tried, fits, lambda part: self.rules(confidence, part))
        return TrackRecord.measure(
            self.dataset.ids, self.grouping, self.held_out, trial, self.validation, self.latest
        )

"""A baseline of labelled samples, fitted, validated and ready to answer."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import attrs

from inrush_core import Recipe
from inrush_water.findings import Finding
from inrush_water.samples.table import WaterTable
from inrush_water.verdict import selection
from inrush_water.verdict.classifier import CONFIDENCE as CONFIDENCE
from inrush_water.verdict.classifier import Classifier
from inrush_water.verdict.columns import NOT_CHEMISTRY, Names, choose_columns, columns_used
from inrush_water.verdict.evidence import Profiles
from inrush_water.verdict.knowledge import Grouping, Knowledge, split_names
from inrush_water.verdict.next_measurement import Measurements
from inrush_water.verdict.selection import SetAside
from inrush_water.verdict.sites import with_sites
from inrush_water.verdict.track_record import TrackRecord


@attrs.frozen(eq=False)
class Choice:
    """The rows and the columns of a table that are to be learned from."""

    table: WaterTable
    features: Names
    tracers: Names
    optional: Names
    aside: SetAside

    @classmethod
    def of(
        cls,
        table: WaterTable,
        recipe: Recipe,
        sources: Sequence[str] = (),
        tracers: Sequence[str] = (),
        knowledge: Knowledge | None = None,
        *,
        keep_all: bool = False,
        aside: SetAside | None = None,
    ) -> "Choice":
        """A source that `sources` or `knowledge` names is kept, as `keep_all` keeps every one."""
        known, aside = set(filter(None, table.sources)), aside or SetAside()
        knowledge = knowledge or Knowledge()
        named = (knowledge.groups.get(name, name) for name in split_names(sources, known))
        wanted = [source for each in named for source in split_names(each, known)]
        kept = known if keep_all else {*wanted, *knowledge.named(known)}
        if wanted:
            aside = aside.adding(selection.excluded_rows(table, wanted), excluded=True)
        table = selection.labelled_rows(selection.without_odd_labels(table, kept), wanted)
        table, features, tracers, optional = choose_columns(table, recipe, tracers)
        core = [name for name in features if name not in optional]
        table = selection.with_values(table, core)
        table = table if keep_all else selection.without_unbalanced(table, core)
        selection.check_sources(table)
        table, lone = selection.part_lone_sources(with_sites(table, core), features, kept)
        table = selection.with_way_to_keep(table)
        return cls(table, features, tracers, optional, aside.adding(lone, excluded=False))


@attrs.frozen(eq=False, slots=False, repr=False)
class Baseline:
    """Labelled samples, with the classifier that was fitted and validated on them."""

    classifier: Classifier
    refits: dict[object, Classifier] = attrs.field(factory=dict, init=False)
    _records: dict[float, TrackRecord] = attrs.field(factory=dict, init=False)

    @classmethod
    def of(cls, choice: Choice, recipe: Recipe, knowledge: Knowledge | None = None) -> Self:
        table, knowledge = choice.table, knowledge or Knowledge()
        # A misspelt name is refused before the fit, which may take long.
        knowledge.grouping(table.as_given(choice.features).sources)
        if recipe.evaluate.instead_of_folds:
            table = selection.noted(table, Finding("verdict.by_folds"))
            recipe = attrs.evolve(recipe, evaluate=recipe.evaluate.only_folds())
        columns = choice.features, choice.tracers, choice.optional
        return cls(Classifier.fit(recipe, table, *columns, choice.aside).knowing(knowledge))

    def knowing(self, knowledge: Knowledge) -> Self:
        """With other groups, hazards and priors. Nothing is fitted again."""
        return attrs.evolve(self, classifier=self.classifier.knowing(knowledge))

    @property
    def table(self) -> WaterTable:
        """The rows that were learned from, under their own labels."""
        return self.classifier.chemistry.table

    @cached_property
    def grouped_table(self) -> WaterTable:
        """The same rows, each under the name that the answers give its source."""
        names = {member: self.grouping.name_of(member) for member in self.grouping.members}
        return attrs.evolve(self.table, sources=tuple(names[str(s)] for s in self.table.sources))

    @property
    def aside(self) -> SetAside:
        return self.classifier.chemistry.aside

    @property
    def knowledge(self) -> Knowledge:
        return self.classifier.knowledge

    @property
    def grouping(self) -> Grouping:
        return self.classifier.grouping

    @property
    def recipe(self) -> Recipe:
        return self.classifier.model.recipe

    @property
    def sources(self) -> Names:
        """With each group in place of its members."""
        return self.grouping.names

    @property
    def features(self) -> Names:
        return self.classifier.dataset.columns

    @property
    def tracers(self) -> Names:
        return self.classifier.chemistry.tracers

    @property
    def analytes(self) -> Names:
        return tuple(dict.fromkeys(self.features + self.tracers))

    @cached_property
    def used(self) -> Names:
        """The features that the fitted recipe has a use for."""
        return columns_used(self.classifier.model)

    @cached_property
    def chemistry(self) -> Names:
        """Those of them that describe the water, not its place."""
        return tuple(name for name in self.used if name not in NOT_CHEMISTRY) or self.used

    @cached_property
    def profiles(self) -> Profiles:
        labels = self.grouping.group_of[self.classifier.dataset.rows.labels]
        return Profiles.of(self.table.matrix(self.chemistry), labels)

    @cached_property
    def measurements(self) -> Measurements:
        """What a further analyte could tell apart."""
        return Measurements.of(self.grouped_table, self.classifier.dataset.groups)

    def track_record(self, confidence: float = CONFIDENCE) -> TrackRecord:
        """How its own samples fared when held out."""
        if confidence not in self._records:
            self._records[confidence] = self.classifier.track_record(confidence)
        return self._records[confidence]

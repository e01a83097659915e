"""A baseline of labelled samples, fitted, validated and ready to answer."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from inrush_core import DataError, Recipe, provenance, suggest
from inrush_water.language import Message
from inrush_water.sheets import choose_features
from inrush_water.sheets.ledger import listing, refuse_all
from inrush_water.table import WaterTable
from inrush_water.verdict import sentences
from inrush_water.verdict.evidence import Profiles
from inrush_water.verdict.judge import Judge
from inrush_water.verdict.screen import NOT_CONSERVED, conserved
from inrush_water.verdict.track_record import TrackRecord

CONFIDENCE = 0.9
MAX_SOURCES = 60
MAX_ANALYTES = 60


@attrs.frozen(eq=False, slots=False, repr=False)
class FittedBaseline:
    """What `fit` returns. `identify` takes it, or the file that it saves, in place of a table."""

    table: WaterTable
    """The labelled rows that were learned from."""
    judge: Judge
    inputs: tuple[Path, ...] = ()
    """The files that were read, which no output may replace."""
    _records: dict[float, TrackRecord] = attrs.field(factory=dict)
    _judges: dict[tuple[str, ...], Judge] = attrs.field(factory=dict, init=False)

    @classmethod
    def of(
        cls,
        table: WaterTable,
        recipe: Recipe,
        sources: Sequence[str] = (),
        tracers: Sequence[str] = (),
        inputs: tuple[Path, ...] = (),
    ) -> "FittedBaseline":
        table = _labelled(table, sources)
        features = choose_features(table, recipe.data.use, recipe.data.only)
        tracers = choose_features(table, only=tracers) if tracers else conserved(features)
        _check_analytes(table, features, tracers)
        table = _with_values(table, features)
        _check_sources(table)
        if recipe.evaluate.holdout or recipe.evaluate.split:
            table = _noted(table, Message("verdict.by_folds"))
            recipe = attrs.evolve(
                recipe, evaluate=attrs.evolve(recipe.evaluate, holdout=(), split=None)
            )
        return cls(table, Judge.fit(recipe, table, features, tracers), inputs)

    def __repr__(self) -> str:
        return f"<FittedBaseline {self.table.origin}, recipe {self.recipe.name}>"

    def __str__(self) -> str:
        return self.text()

    @property
    def recipe(self) -> Recipe:
        return self.judge.model.recipe

    @property
    def sources(self) -> tuple[str, ...]:
        return self.judge.dataset.sources

    @property
    def features(self) -> tuple[str, ...]:
        return self.judge.dataset.columns

    @property
    def tracers(self) -> tuple[str, ...]:
        return self.judge.screen.tracers

    @property
    def analytes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.features + self.tracers))

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles.of(self.judge.dataset)

    def track_record(self, confidence: float = CONFIDENCE) -> TrackRecord:
        """How its own samples fared when held out."""
        if confidence not in self._records:
            self._records[confidence] = self.judge.track_record(confidence)
        return self._records[confidence]

    def judge_without(self, lacking: tuple[str, ...]) -> Judge:
        """The recipe fitted and validated again, on all but these analytes."""
        if lacking and lacking not in self._judges:
            features, tracers = (
                tuple(name for name in names if name not in lacking)
                for names in (self.features, self.tracers)
            )
            table = _with_values(self.table, features)
            if set(table.sources) != set(self.sources):
                raise DataError(f"{table.origin}: a source has no value of {', '.join(features)}")
            self._judges[lacking] = Judge.fit(self.recipe, table, features, tracers)
        return self._judges[lacking] if lacking else self.judge

    def notes(self, language: str = "en") -> list[str]:
        """What was assumed or left out in reading the table and fitting the recipe."""
        return [
            *(note.text(language) for note in self.table.remarks(self.analytes)),
            *self.judge.notes,
        ]

    def text(self, language: str = "en") -> str:
        """What `inrush fit` prints."""
        caution = sentences.caution(self.track_record(), language)
        first, *rest = sentences.about_baseline(self, CONFIDENCE, language)
        return sentences.join_lines(filter(None, [caution, first, *("  " + line for line in rest)]))

    def to_json(self, language: str = "en", confidence: float = CONFIDENCE) -> dict[str, Any]:
        record = self.track_record(confidence)
        return {
            "sources": list(self.sources),
            "caution": sentences.caution(record, language),
            "validation": record.validation.to_json(),
            "confidence": confidence,
            "track_record": record.to_json(),
            "features": list(self.features),
            "tracers": list(self.tracers),
            "notes": self.notes(language),
            **provenance(self.recipe, self.judge.dataset),
        }

    def save(self, path: str | Path) -> None:
        """Write one file, which holds the baseline, the model and its calibration."""
        from inrush_water.verdict.storage import save_baseline

        save_baseline(self, path)


def split_names(given: Sequence[str], known: Collection[str] = ()) -> list[str]:
    """Names given one by one or with commas between them. A known name may hold a comma."""
    given = [given] if isinstance(given, str) else given
    pieces = ([text] if text in known else re.split("[,，、]", text) for text in given)
    return [name.strip() for names in pieces for name in names if name.strip()]


def _noted(table: WaterTable, note: Message) -> WaterTable:
    return attrs.evolve(table, notes=(*table.notes, note))


def _keep(table: WaterTable, kept: Sequence[bool], why: str, names: Sequence[str]) -> WaterTable:
    if all(kept):
        return table
    note = Message(f"verdict.left_out_{why}", {"names": listing(names)})
    return _noted(table.take(np.array(kept, dtype=bool)), note)


def _labelled(table: WaterTable, sources: Sequence[str]) -> WaterTable:
    """The rows of the wanted sources. A bad one is refused, as it would taint every answer."""
    unlabelled = [name for name, source in zip(table.ids, table.sources, strict=True) if not source]
    table = _keep(table, [bool(source) for source in table.sources], "unlabelled", unlabelled)
    known = {source for source in table.sources if source}
    sources = split_names(sources, known)
    for name in sources:
        if name not in known:
            raise DataError(f"{table.origin}: there is no source '{name}'; {suggest(name, known)}")
    if sources:
        others = sorted(known - set(sources))
        table = _keep(table, [source in sources for source in table.sources], "sources", others)
    if table.broken:
        raise refuse_all(list(table.broken.values()))
    _check_sources(table)
    return table


def _with_values(table: WaterTable, features: Sequence[str]) -> WaterTable:
    empty = np.isnan(table.matrix(features)).sum(axis=1) == len(features)
    names = [table.ids[row] for row in np.flatnonzero(empty)]
    return _keep(table, (~empty).tolist(), "empty", names)


def _check_sources(table: WaterTable) -> None:
    names = sorted(map(str, set(table.sources)))
    if len(names) < 2:
        found = f"only '{names[0]}'" if names else "none; is there a source column?"
        raise DataError(
            f"{table.origin}: a baseline needs samples of two or more sources, and has {found}"
        )
    if len(names) > MAX_SOURCES:
        raise DataError(
            f"{table.origin}: {len(names):,} sources are over the limit of {MAX_SOURCES}; "
            "is the right column being read as the source?"
        )


def _check_analytes(table: WaterTable, features: Sequence[str], tracers: Sequence[str]) -> None:
    analytes = dict.fromkeys([*features, *tracers])
    if len(analytes) > MAX_ANALYTES:
        raise DataError(f"{len(analytes)} analytes are over the limit of {MAX_ANALYTES}")
    for name in tracers:
        if name in NOT_CONSERVED:
            raise DataError(f"{name} cannot be a tracer, because it does not mix in proportion")

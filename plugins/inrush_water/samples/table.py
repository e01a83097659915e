"""A table of water analyses, as read from a lab's sheet."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import attrs
import numpy as np

from inrush_core import Array, Dataset, ReadOptions, listed, read_dataset, tr_in
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.findings import Finding
from inrush_water.samples.context import QUANTITIES
from inrush_water.samples.keys import sample_keys
from inrush_water.samples.tallies import tally

DEFAULT_FEATURES = (*MAJOR_IONS, "pH")
MADE_FROM = {"Na+K": ("Na", "K"), "HCO3": ("alkalinity",)}
"""The analytes that a feature may be worked out from."""
BY_SAMPLE = ("ids", "sources", "sites", "districts", "keys", "findings", "faults")
"""The fields that are a tuple with an item for each sample, or None."""

Labels = tuple[str | None, ...]


@attrs.frozen
class Reading:
    """How one column of a sheet was read."""

    header: str
    meaning: str | None
    """A name among `values`, or a role such as "site"; None for a column that was not read."""
    unit: str = ""
    """The unit that its numbers were taken to be in."""


def _in_seconds(times: Array | None) -> Array | None:
    return None if times is None else np.asarray(times, dtype="datetime64[s]")


@attrs.frozen(eq=False, slots=False)
class WaterTable:
    """Samples down the rows, under canonical analyte names, in mg/L, with NaN for a gap."""

    ids: tuple[str, ...]
    sources: Labels
    values: Mapping[str, Array]
    """Every numeric column. "Na+K" is there whenever Na is."""
    sites: Labels | None = None
    times: Array | None = attrs.field(default=None, converter=_in_seconds)
    """datetime64[s]: midnight where the sheet gives only the day, and NaT where it gives none."""
    origin: str = "the table"
    notes: tuple[Finding, ...] = ()
    """What was assumed or left out in reading the whole table."""
    readings: tuple[Reading, ...] = ()
    districts: Labels | None = None
    texts: Mapping[str, Labels] = attrs.field(factory=dict)
    """The columns of text that were given no meaning, by header."""
    keys: tuple[str, ...] = attrs.field()
    """The same for a sample that is read again or corrected: see `sample_keys`."""
    findings: tuple[tuple[Finding, ...], ...] = attrs.field()
    """What was assumed in reading each sample. The values of each are its `analyte` and the `name`
    of the feature that it bears on; a non-detect has its `limit` too, in the analyte's unit."""
    faults: tuple[Finding | None, ...] = attrs.field()
    """Why each sample could not be read; None for one that could."""

    @keys.default
    def _keys(self) -> tuple[str, ...]:
        return sample_keys(self.ids, self.sites, self.times, self.values)

    @findings.default
    def _no_findings(self) -> tuple[tuple[Finding, ...], ...]:
        return ((),) * len(self)

    @faults.default
    def _no_faults(self) -> tuple[None, ...]:
        return (None,) * len(self)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def dates(self) -> Array | None:
        """The days of `times`."""
        return None if self.times is None else self.times.astype("datetime64[D]")

    @cached_property
    def flags(self) -> Mapping[int, tuple[Finding, ...]]:
        """The `findings` of the samples that have any, by row number."""
        return {row: found for row, found in enumerate(self.findings) if found}

    @cached_property
    def broken(self) -> Mapping[int, Finding]:
        """The `faults` of the samples that have one, by row number."""
        return {row: fault for row, fault in enumerate(self.faults) if fault}

    def iso_times(self) -> Labels:
        """Each time as ISO 8601: the day alone, unless it has a time of day."""
        if self.times is None:
            return (None,) * len(self)
        texts = self.times.astype(str).tolist()
        return tuple(None if text == "NaT" else text.removesuffix("T00:00:00") for text in texts)

    def label(self, name: str) -> str:
        """What to call an analyte. The sheet's own Chinese word for it is kept, such as 矿化度."""
        header = next((each.header for each in self.readings if each.meaning == name), "")
        return own_label(name, header)

    def column(self, name: str) -> Array:
        """An analyte's values, or a number for each "district"; all NaN if the table lacks it."""
        if name == "district" and self.districts:
            return self._district_codes
        return self.values[name] if name in self.values else np.full(len(self), np.nan)

    @cached_property
    def _district_codes(self) -> Array:
        districts = self.districts or ()
        codes = {each: zlib.crc32(each.casefold().encode()) for each in set(districts) if each}
        return np.array([codes.get(each or "") for each in districts], dtype=float)

    def matrix(self, names: Sequence[str]) -> Array:
        """(samples, names) those columns side by side."""
        return np.array([self.column(name) for name in names]).reshape(len(names), len(self)).T

    def features(self, use: Sequence[str] = (), only: Sequence[str] = ()) -> tuple[str, ...]:
        """The major ions and pH that the table has, or `only`; and then `use`."""
        default = [name for name in DEFAULT_FEATURES if not np.isnan(self.column(name)).all()]
        return tuple(dict.fromkeys([*(only or default), *use]))

    def remarks(self, features: Sequence[str]) -> tuple[Finding, ...]:
        """The notes, the columns that these features leave unused, and a tally of the findings."""
        used = {"sample", "source", "site", "date", "time", *features}
        used.update(part for name in features for part in MADE_FROM.get(name, ()))
        unused = tuple(dict.fromkeys(e.header for e in self.readings if e.meaning not in used))
        left = [Finding("sheets.unused", {"columns": listed(unused)})] if unused else []
        found = (f for f in chain.from_iterable(self.findings) if f.values.get("name") in features)
        return (*self.notes, *left, *tally(found))

    def dataset(self, features: Sequence[str] | None = None) -> Dataset:
        """The table as the framework reads it, with any unmarked repeat samples as one site."""
        return read_dataset(self, ReadOptions(only=tuple(features or ())))

    def as_given(self, features: Sequence[str] | None = None) -> Dataset:
        # Undocumented, as its scores are flattered unless the table's sites are already complete.
        names = self.features() if features is None else tuple(features)
        notes = tuple(note.message for note in self.remarks(names))
        rest = (self.matrix(names), self.sites, self.dates, self.origin, notes)
        return Dataset(self.ids, self.sources, names, *rest, districts=self.districts)

    def take(self, index: Array) -> "WaterTable":
        """The rows picked by a mask or by positions."""
        rows = np.arange(len(self))[index].tolist()

        def pick(items: Sequence[Any] | None) -> Any:
            return None if items is None else tuple(map(items.__getitem__, rows))

        return attrs.evolve(
            self,
            values={name: column[index] for name, column in self.values.items()},
            times=None if self.times is None else self.times[index],
            texts={header: pick(cells) for header, cells in self.texts.items()},
            **{field: pick(getattr(self, field)) for field in BY_SAMPLE},
        )


def own_label(name: str, header: str) -> str:
    """An analyte's label, under a header that may have its own Chinese word for it."""
    own = re.match("[\u4e00-\u9fff]{2,}", header)
    title = QUANTITIES[name].title if name in QUANTITIES else tr_in("analyte", "district")
    if title != name or name == "pH":
        return name
    return own[0] if own else title


def concatenate(tables: Sequence[WaterTable]) -> WaterTable:
    """One table after another, under the first one's name. What a table lacks is a gap."""

    def joined(parts: list[Any]) -> Any:
        filled = (part or (None,) * len(table) for part, table in zip(parts, tables, strict=True))
        return None if all(part is None for part in parts) else tuple(chain.from_iterable(filled))

    names = dict.fromkeys(name for table in tables for name in table.values)
    headers = dict.fromkeys(header for table in tables for header in table.texts)
    times = [np.full(len(t), "NaT", "M8[s]") if t.times is None else t.times for t in tables]
    notes = [note for table in tables for note in table.notes]
    return WaterTable(
        values={name: np.concatenate([table.column(name) for table in tables]) for name in names},
        times=None if all(table.times is None for table in tables) else np.concatenate(times),
        origin=tables[0].origin,
        notes=tuple(note for at, note in enumerate(notes) if note not in notes[:at]),
        readings=tuple(dict.fromkeys(each for table in tables for each in table.readings)),
        texts={header: joined([table.texts.get(header) for table in tables]) for header in headers},
        **{field: joined([getattr(table, field) for table in tables]) for field in BY_SAMPLE},
    )

"""A table of water analyses, as read from a lab's sheet."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from inrush_core import Array, Dataset
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.language import Message


@attrs.frozen
class Reading:
    """How one column of a sheet was read."""

    header: str
    meaning: str | None
    """An analyte, "sample", "source", "site" or "date"; None for a column that was not read."""
    unit: str = ""
    """The unit that its numbers were taken to be in."""


@attrs.frozen(eq=False)
class WaterTable:
    """Samples down the rows, under canonical analyte names, in mg/L, with NaN for a gap."""

    ids: tuple[str, ...]
    sources: tuple[str | None, ...]
    values: Mapping[str, Array]
    """Every numeric column. "Na+K" is there whenever Na is."""
    sites: tuple[str | None, ...] | None = None
    dates: Array | None = None
    origin: str = "the table"
    flags: Mapping[int, tuple[Message, ...]] = attrs.field(factory=dict)
    """What was assumed in reading a sample, by row number."""
    broken: Mapping[int, Message] = attrs.field(factory=dict)
    """Why a sample could not be read, by row number."""
    notes: tuple[Message, ...] = ()
    """What was assumed or left out in reading the whole table."""
    readings: tuple[Reading, ...] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def column(self, name: str) -> Array:
        """An analyte's values; all NaN if the table lacks it."""
        return self.values[name] if name in self.values else np.full(len(self), np.nan)

    def matrix(self, names: Sequence[str]) -> Array:
        return np.array([self.column(name) for name in names]).reshape(len(names), len(self)).T

    def features(self, use: Sequence[str] = (), only: Sequence[str] = ()) -> tuple[str, ...]:
        """The major ions and pH that the table has, or `only`; and then `use`."""
        default = [name for name in (*MAJOR_IONS, "pH") if not np.isnan(self.column(name)).all()]
        return tuple(dict.fromkeys([*(only or default), *use]))

    def dataset(self, features: Sequence[str] | None = None) -> Dataset:
        """The table as the framework takes it."""
        names = self.features() if features is None else tuple(features)
        notes = tuple(note.text() for note in self.notes)
        return Dataset(
            self.ids,
            self.sources,
            names,
            self.matrix(names),
            self.sites,
            self.dates,
            self.origin,
            notes,
        )

    def take(self, index: Array) -> "WaterTable":
        """The rows picked by a mask or by positions."""
        old = np.arange(len(self))[index].tolist()
        return attrs.evolve(
            self,
            ids=tuple(self.ids[row] for row in old),
            sources=tuple(self.sources[row] for row in old),
            values={name: column[index] for name, column in self.values.items()},
            sites=None if self.sites is None else tuple(self.sites[row] for row in old),
            dates=None if self.dates is None else self.dates[index],
            flags={new: self.flags[row] for new, row in enumerate(old) if row in self.flags},
            broken={new: self.broken[row] for new, row in enumerate(old) if row in self.broken},
        )

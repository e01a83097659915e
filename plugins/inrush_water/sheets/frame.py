"""Columns with a meaning and a cell for each sample, whichever way the sheet was laid out."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from inrush_core import Array
from inrush_water.sheets.cells import plain_numbers
from inrush_water.sheets.grid import Grid
from inrush_water.sheets.headings import Heading
from inrush_water.sheets.ledger import quote


@attrs.frozen(eq=False)
class Column:
    header: str
    heading: Heading
    cells: Sequence[str]
    grid: Grid
    at: int
    lines: Sequence[int]
    """The grid row of each cell."""
    plain: Array = attrs.field()
    """The cells that are ordinary numbers, if the heading says that it holds numbers."""

    @plain.default
    def _read_plain(self) -> Array:
        return plain_numbers(self.cells if self.heading.holds_numbers else ())

    @property
    def meaning(self) -> str | None:
        return self.heading.meaning

    @property
    def position(self) -> str:
        """Its letter, or its row number where the samples run across."""
        row, column = self.grid.place(0, self.at)
        return str(row) if self.grid.turned else column

    @property
    def is_empty(self) -> bool:
        return not any(map(str.strip, self.cells))

    def place(self, sample: int) -> dict[str, Any]:
        """What a message needs to point at one cell."""
        row, column = self.grid.place(self.lines[sample], self.at)
        value = quote(self.cells[sample])
        return {"row": row, "column": column, "header": quote(self.header), "value": value}

    def take(self, samples: Sequence[int]) -> "Column":
        return attrs.evolve(
            self,
            cells=[self.cells[sample] for sample in samples],
            lines=[self.lines[sample] for sample in samples],
            plain=self.plain[list(samples)] if len(self.plain) else self.plain,
        )


@attrs.frozen(eq=False)
class Frame:
    grid: Grid
    columns: Sequence[Column]
    lines: Sequence[int]
    """The grid row of each sample."""
    header_lines: Sequence[int]
    remarks: Sequence[str] = ()
    """Titles and footnotes, which may state the units."""
    clashes: Mapping[int, Mapping[str, Any]] = attrs.field(factory=dict)
    """The place of a second, different value that long form gave a sample."""

    def having(self, meaning: str) -> list[Column]:
        return [column for column in self.columns if column.meaning == meaning]

    def without(self, samples: set[int]) -> "Frame":
        if not samples:
            return self
        kept = [sample for sample in range(len(self.lines)) if sample not in samples]
        columns = [column.take(kept) for column in self.columns]
        return attrs.evolve(self, columns=columns, lines=[self.lines[sample] for sample in kept])

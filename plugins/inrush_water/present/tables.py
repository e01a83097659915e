"""Results as .csv or .xlsx files, in which users' text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inrush_core import Array, InrushError, csv_ready, tr, write_file
from inrush_water.present.outputs import suffix_of

Columns = Mapping[str, Sequence[Any] | Array]
MOST_CELLS_IN_MEMORY = 500_000
"""A larger workbook goes through temporary files."""


def render_table(columns: Columns, name: str | Path) -> bytes:
    """Columns, by header, as the file that the name's suffix calls for. None and NaN are empty."""
    return (
        _csv(columns)
        if suffix_of(name, (".csv", ".xlsx")) == ".csv"
        else render_workbook({"Sheet1": columns})
    )


def write_table(path: str | Path, columns: Columns) -> None:
    write_file(path, render_table(columns, path))


def _cells(column: Sequence[Any] | Array) -> list[Any]:
    """Python values, with None for a gap."""
    if not isinstance(column, np.ndarray) or column.dtype.kind == "O":
        return [cell if cell == cell else None for cell in column]
    cells: list[Any] = column.tolist()
    if column.dtype.kind == "f":
        for row in np.flatnonzero(~np.isfinite(column)).tolist():
            cells[row] = None
    return cells


def _csv_cells(column: Sequence[Any] | Array) -> list[Any]:
    if not isinstance(column, np.ndarray) or column.dtype.kind not in "fiub":
        return list(map(csv_ready, _cells(column)))
    # Rounded numbers repeat, and spelling one takes longer than finding it again. By their bits,
    # so that -0 is not 0.
    _, first, which = np.unique(
        column.view(f"u{column.itemsize}"), return_index=True, return_inverse=True
    )
    spelt = ["" if cell is None else str(cell) for cell in _cells(column[first])]
    cells: list[str] = np.array(spelt, dtype=object)[which].tolist()
    return cells


def _csv(columns: Columns) -> bytes:
    cells = list(map(_csv_cells, columns.values()))
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow(map(csv_ready, columns))
    writer.writerows(zip(*cells, strict=True))
    # Excel needs the byte order mark to see that the file is UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def render_workbook(sheets: Mapping[str, Columns]) -> bytes:
    """An .xlsx file with a sheet for each name."""
    import xlsxwriter

    content = io.BytesIO()
    size = sum(len(column) for columns in sheets.values() for column in columns.values())
    mode = "in_memory" if size <= MOST_CELLS_IN_MEMORY else "constant_memory"
    try:
        with xlsxwriter.Workbook(content, {mode: True}) as book:
            bold = book.add_format({"bold": True})
            for name, columns in sheets.items():
                _fill_sheet(book.add_worksheet(name), columns, bold)
        return content.getvalue()
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        why = tr("cannot make the workbook: {reason}; is the disk full?", reason=str(error))
    # Raised here, so that the library's half-written zip is let go while it can still be closed.
    raise InrushError(why, code="cannot_write")


def _encoded(cell: object) -> bytes:
    return str(cell).encode(errors="replace")  # a file's name may not be valid text


def _fill_sheet(sheet: Any, columns: Columns, bold: Any) -> None:
    sheet.freeze_panes(1, 1)
    cells = [_cells(column) for column in columns.values()]
    for at, (header, column) in enumerate(zip(columns, cells, strict=True)):
        widest = max(len(_encoded(cell or "")) for cell in [header, *column[:100]])
        sheet.set_column(at, at, min(max(widest + 2, 8), 50))
        sheet.write_string(0, at, header, bold)
    for row, line in enumerate(zip(*cells, strict=True), 1):
        for at, cell in enumerate(line):
            if isinstance(cell, (int, float)):
                sheet.write_number(row, at, cell)
            elif cell is not None and cell != "":
                sheet.write_string(row, at, _encoded(cell).decode())

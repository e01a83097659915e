"""In a text file, a separator too many or too few moves values into the wrong columns."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from inrush_core import Array
from inrush_water.chemistry.balance import balance_error
from inrush_water.sheets.cells import looks_numeric
from inrush_water.sheets.frame import Frame
from inrush_water.sheets.ledger import Ledger, quote
from inrush_water.sheets.unstated import FAILS


def _describe(row: list[str], line: int, width: int) -> dict[str, Any]:
    return {"row": line + 1, "count": len(row), "width": width, "value": quote(" | ".join(row))}


def spoil_shifted_rows(frame: Frame, values: Mapping[str, Array], ledger: Ledger) -> None:
    """With samples down the rows, a shifted row spoils only itself."""
    rows = frame.grid.rows
    if frame.grid.sheet is not None or len(set(map(len, rows))) == 1:
        return
    width = max(len(rows[line]) for line in frame.header_lines)
    lengths = [len(rows[line]) for line in frame.lines]
    usual = Counter(lengths).most_common(1)[0][0]
    needed = max((c.at for c in frame.columns if ledger.matters(c.meaning or "")), default=0)
    named = max(column.at for column in frame.columns if column.header or column.meaning)
    balanced = np.abs(balance_error(values)) < FAILS
    for sample, (line, length) in enumerate(zip(frame.lines, lengths, strict=True)):
        if length == width:
            continue
        spills = length > width and any(map(str.strip, rows[line][named + 1 :]))
        # Empty cells at the end are often left off or added, which the balance can vouch for.
        if spills or ((length <= needed or length > max(width, usual)) and not balanced[sample]):
            ledger.broken.pop(sample, None)
            ledger.spoil(sample, "ragged", **_describe(rows[line], line, width))


def refuse_shifted_rows(frame: Frame, ledger: Ledger) -> None:
    """With samples across or in long form, there is no telling which sample a shift has hit."""
    grid = frame.grid
    if grid.sheet is not None:
        return
    if grid.turned:
        rows = grid.before_turning
        lines = [column.at for column in frame.columns if ledger.matters(column.meaning or "")]
        names = [len(rows[column.at]) for column in frame.having("sample")]
        width = max(names or (len(rows[line]) for line in lines), default=0)
        short = [line for line in lines if len(rows[line]) < width]
    else:
        rows, lines, short = grid.rows, list(frame.lines), []
        width = max(len(rows[line]) for line in frame.header_lines)
    if shifted := short or [line for line in lines if any(map(looks_numeric, rows[line][width:]))]:
        raise ledger.refusal("ragged", **_describe(rows[shifted[0]], shifted[0], width))

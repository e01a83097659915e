"""Putting a header of one or more rows together, column by column."""

import re
from collections.abc import Sequence
from itertools import chain, compress

import attrs

from inrush_water.sheets.certificate import long_frame
from inrush_water.sheets.frame import Column, Frame
from inrush_water.sheets.grid import Grid
from inrush_water.sheets.headings import Glossary, Heading
from inrush_water.sheets.layout import Layout, fill_merged, has_numbers
from inrush_water.sheets.ledger import Ledger, listing
from inrush_water.sheets.other_rows import is_labelled
from inrush_water.sheets.units import conversion
from inrush_water.sheets.vocabulary import ANALYTES, is_a

ROWS_ABOVE = 2
ROWS_BELOW = 4

_STARTS_AS_NUMBER = re.compile(r"[<>＜≤]? ?[-+]?[.,]?\d+(?![\d/]|O\b|H\b)")


def build_frame(layout: Layout, glossary: Glossary, ledger: Ledger) -> Frame:
    grid, anchor = layout.grid, layout.header
    fill_merged(grid, glossary)
    if layout.blocks:
        return long_frame(grid, anchor, layout.blocks, glossary, ledger)
    rows = grid.rows
    above = _lines_above(rows, anchor)
    body = list(compress(range(anchor + 1, len(rows)), map(any, rows[anchor + 1 :])))
    below = [] if layout.long else _lines_below(grid, anchor, body, glossary)
    for line in below:
        body.remove(line)

    header_lines = [*above, anchor, *below]
    width = max(map(len, rows))
    block = [[cell.strip() for cell in _padded(rows[line], width)] for line in header_lines]
    upper, main, lower = block[: len(above)], block[len(above)], block[len(above) + 1 :]
    flat = list(chain.from_iterable(_padded(rows[line], width) for line in body))
    cells = [flat[at::width] for at in range(width)]

    columns = []
    groups = [_spread(row, [main, *lower]) for row in upper]
    spread_main = _spread(main, lower)
    for at in range(width):
        own = [main[at], *(row[at] for row in lower)]
        if not main[at] and all(glossary.read(cell).is_only_a_unit for cell in own if cell):
            own[0] = spread_main[at] if not any(row[at] for row in upper) else ""
        header, heading = _combine(own, [row[at] for row in reversed(groups)], glossary)
        column = Column(header, Heading(), (), grid, at, body)
        heading = glossary.settle(heading, *filter(None, own), header, f"@{column.position}")
        if header or heading.meaning or any(map(str.strip, cells[at])):
            columns.append(Column(header, heading, cells[at], grid, at, body))

    columns = _with_merged_sodium(grid, columns)

    titles = [line for line in range(anchor) if line not in above and "".join(rows[line]).strip()]
    if titles:
        ledger.note(grid.worded("titles"), lines=listing(map(grid.line, titles)))
    remarks = [" ".join(rows[line]) for line in titles]
    remarks += [cell for row in upper for cell in row if _is_remark(cell)]
    # A unit in the corner is for all, and the titles of a turned sheet have become headers.
    remarks += [
        column.header
        for column in columns
        if not column.heading.holds_numbers
        and (
            column.meaning
            or (column.at == 0 and column.heading.is_only_a_unit)
            or (grid.turned and column.is_empty)
        )
    ]
    return Frame(grid, columns, body, header_lines, remarks)


def _padded(row: list[str], width: int) -> list[str]:
    return row if len(row) == width else row + [""] * (width - len(row))


def _with_merged_sodium(grid: Grid, columns: list[Column]) -> list[Column]:
    """One value merged across the Na and K columns is their sum."""
    pair = [column for column in columns if column.meaning in ("Na", "K")]
    if len(pair) != 2:
        return columns
    span = (pair[0].at, pair[1].at)
    merged = {top for (top, left), (_, right) in grid.merges if (left, right) == span}
    if not merged.intersection(pair[0].lines):
        return columns
    first = pair[0]

    def part(header: str, meaning: str | None, of_merged: bool) -> Column:
        rows = zip(first.cells, first.lines, strict=True)
        cells = [cell if (line in merged) == of_merged else "" for cell, line in rows]
        heading = attrs.evolve(first.heading, meaning=meaning)
        return Column(header, heading, cells, grid, first.at, first.lines)

    at = columns.index(first)
    apart = part(first.header, first.meaning, of_merged=False)
    together = part(f"{first.header} + {pair[1].header}", "Na+K", of_merged=True)
    return [*columns[:at], apart, together, *columns[at + 1 :]]


def _is_remark(cell: str) -> bool:
    return bool(re.search("[:：]", cell))


def _lines_above(rows: list[list[str]], anchor: int) -> list[int]:
    """The rows of group headers. A title has a single cell, or cells such as "Date: 5 May"."""
    lines: list[int] = []
    for line in range(anchor - 1, max(anchor - ROWS_ABOVE, 0) - 1, -1):
        texts = {cell for cell in rows[line] if cell.strip() and not _is_remark(cell)}
        if len(texts) < 2 or _is_remark("".join(rows[line][:1])):
            break
        lines.insert(0, line)
    return lines


def _lines_below(grid: Grid, anchor: int, body: Sequence[int], glossary: Glossary) -> list[int]:
    """The rows of units, or of names in another language, before the first sample."""
    analytes = {at for at, cell in enumerate(grid.rows[anchor]) if glossary.read(cell).analyte}
    lines = []
    for line in body[:ROWS_BELOW]:
        row = grid.rows[line]
        if _continues_header(row, analytes, glossary):
            lines.append(line)
        elif has_numbers(row) and not any(is_labelled("reference", cell) for cell in row[:3]):
            break
    # Where the samples run across, the units may stand to the right of them.
    for line in body[-ROWS_BELOW:] if grid.turned and not lines else ():
        if sum(glossary.read(cell).is_only_a_unit for cell in grid.rows[line]) * 2 > len(analytes):
            lines.append(line)
    return lines


def _continues_header(row: list[str], analytes: set[int], glossary: Glossary) -> bool:
    texts = {at: cell.strip() for at, cell in enumerate(row) if not is_a("missing", cell)}
    if any(_STARTS_AS_NUMBER.match(text) or is_a("not_detected", text) for text in texts.values()):
        return False
    headings = [glossary.read(text) for text in texts.values()]
    known = sum(bool(heading.unit or heading.meaning) for heading in headings)
    if known * 2 > len(texts) or sum(heading.is_only_a_unit for heading in headings) >= 2:
        return True
    # Words under the ions and no sample's name: units that are not known, and must not be ignored.
    unnamed = bool(texts) and min(texts) in analytes and min(analytes) > 0
    labelled = Heading("unit") in headings[:1]
    return (unnamed or labelled) and len(analytes & texts.keys()) * 2 > len(analytes)


def _spread(row: list[str], under: list[list[str]]) -> list[str]:
    """A group's header carried to the right, over the columns that have a header under it."""
    spread = ["" if _is_remark(cell) else cell for cell in row]
    for at in range(1, len(row)):
        if not row[at] and any(lower[at] for lower in under):
            spread[at] = spread[at - 1]
    return spread


def _combine(own: list[str], groups: list[str], glossary: Glossary) -> tuple[str, Heading]:
    """A column's header and heading, from its own cells and the groups over it, nearest first."""
    own = list(
        dict.fromkeys(
            c for at, c in enumerate(own) if c and not (at and is_a("missing", c) and c != "Na")
        )
    )
    groups = [cell for cell in dict.fromkeys(groups) if cell and cell not in own]
    if all(glossary.read(cell).is_only_a_unit for cell in own):
        own, groups = groups[:1] + own, groups[1:]
    if not own:
        return "", Heading()
    header = " ".join(" ".join(own).split())
    parts = [glossary.read(cell) for cell in own]
    named = [part for part in parts if part.meaning and not part.is_only_a_unit]
    heading = next((part for part in named if part.holds_numbers), named[0] if named else parts[0])
    # A name may be broken over two rows: Sample / date.
    for text in [header, *(f"{group} {header}" for group in groups[:1] if not named)]:
        whole = glossary.read(text)
        if whole.meaning and not whole.leftover and not heading.holds_numbers and not heading.told:
            header, heading = text, whole

    units = list(dict.fromkeys(part.unit for part in parts if part.unit))
    heading = attrs.evolve(
        heading,
        unit=heading.unit or next(iter(units), None),
        basis=heading.basis or next((part.basis for part in parts if part.basis), None),
        per_charge=any(part.per_charge for part in [*parts, *map(glossary.read, groups)]),
    )
    if heading.meaning not in ANALYTES or heading.told:
        return header, heading
    unclear = units[1:] + [
        cell
        for cell, part in zip(own, parts, strict=True)
        if (part.holds_numbers and part.meaning != heading.meaning)
        or (part.leftover and not part.meaning and not units and cell != own[0])
    ]
    heading = attrs.evolve(heading, leftover=heading.leftover or " ".join(unclear))
    for group in groups:
        over = glossary.read(group)
        fits = conversion(heading.meaning or "", over.unit, over.basis) or over.unit == "%"
        if (
            over.unit
            and not heading.unit
            and fits
            and over.meaning in (None, "parameter", "value", "unit")
        ):
            header = f"{header} ({over.unit})"
            heading = attrs.evolve(heading, unit=over.unit, basis=heading.basis or over.basis)
    return header, heading

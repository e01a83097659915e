"""Tables in which each row states its unit, often with three rows to a sample."""

import attrs

from inrush_water.sheets.cells import looks_numeric
from inrush_water.sheets.frame import Column, Frame
from inrush_water.sheets.headings import read_heading
from inrush_water.sheets.ledger import Ledger, listing
from inrush_water.sheets.units import CONCENTRATIONS, conversion, standard_of
from inrush_water.sheets.vocabulary import ANALYTES


def apply_row_units(frame: Frame, ids: Column | None, ledger: Ledger) -> Frame:
    """Where each row states its unit, keep one row of each sample and mark its cells with it."""
    candidates = [c for c in frame.columns if c.meaning == "unit" or c is ids or not c.meaning]
    units = next((column for column in candidates if _holds_units(column)), None)
    if units is None:
        return frame
    stated = [read_heading(cell).unit for cell in units.cells]
    order = [*CONCENTRATIONS, "%"]
    names = ids.cells if ids and ids is not units else [""] * len(stated)
    samples: list[dict[str | None, int]] = []
    for row, unit in enumerate(stated):
        kind = standard_of(unit)
        if not row or names[row].strip() not in ("", names[row - 1].strip()) or kind in samples[-1]:
            samples.append({})
        samples[-1][kind] = row
    kept = [
        next((rows[kind] for kind in order if kind in rows), min(rows.values())) for rows in samples
    ]
    if repeats := sorted(set(range(len(stated))).difference(kept)):
        ledger.note(
            frame.grid.worded("unit_rows"),
            lines=listing(frame.grid.line(frame.lines[row]) for row in repeats),
        )

    columns = []
    for column in frame.columns:
        if column is units:
            column = attrs.evolve(column, heading=read_heading("unit"))
        if (analyte := column.heading.analyte) and not column.heading.unit:
            pairs = zip(column.cells, units.cells, strict=True)
            cells = [_with_unit(analyte, *pair) for pair in pairs]
            column = Column(
                column.header, column.heading, cells, frame.grid, column.at, column.lines
            )
        if column.heading.holds_numbers:
            columns.append(column.take(kept))
        else:
            # The name may stand on another of the sample's rows than the one that is kept.
            named = [
                max(rows.values(), key=lambda row: bool(column.cells[row])) for rows in samples
            ]
            columns.append(column.take(named))
    return attrs.evolve(frame, columns=columns, lines=[frame.lines[row] for row in kept])


def _holds_units(column: Column) -> bool:
    headings = [read_heading(cell) for cell in column.cells[:20] if cell.strip()]
    units = sum(
        h.is_only_a_unit and standard_of(h.unit) in (*CONCENTRATIONS, "%") for h in headings
    )
    return units * 2 > len(headings) or (units > 0 and column.meaning == "unit")


def _with_unit(analyte: str, cell: str, unit: str) -> str:
    """A number followed by its row's unit. pH has none, and TDS is never in meq/L."""
    heading = read_heading(unit)
    applies = (
        conversion(analyte, "meq/L")
        or conversion(analyte, heading.unit)
        or (not heading.unit and ANALYTES[analyte].charge)
    )
    written = "meq/L" if heading.per_charge and heading.unit == "mmol/L" else unit
    return f"{cell} {written}" if applies and looks_numeric(cell) else cell

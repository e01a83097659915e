"""Long form: a row for each value, naming its sample, its parameter and perhaps its unit."""

from collections.abc import Iterator
from typing import Any

import attrs

from inrush_water.sheets.frame import Column, Frame
from inrush_water.sheets.grid import check_size
from inrush_water.sheets.headings import Glossary, Heading
from inrush_water.sheets.ledger import Ledger, listing
from inrush_water.sheets.other_rows import is_labelled
from inrush_water.sheets.qualifiers import qualified
from inrush_water.sheets.roles import choose_roles
from inrush_water.sheets.units import conversion
from inrush_water.sheets.vocabulary import is_a

Block = dict[str, Column]
"""A column of parameters, and the columns of values, units and qualifiers that go with it."""


def widen(frame: Frame, glossary: Glossary, ledger: Ledger) -> Frame:
    """A column for each parameter and unit, and a row for each sample."""
    frame = attrs.evolve(frame, columns=[c for c in frame.columns if not _groups_ions(c)])
    blocks = list(_blocks(frame))
    roles = choose_roles(_without_row_numbers(frame), ledger)
    first = frame.columns[0]
    if not roles.keys() & {"sample", "site"} and not first.meaning and _repeats(first):
        roles = {"sample": attrs.evolve(first, heading=Heading("sample")), **roles}
    entries = [
        row
        for row in range(len(frame.lines))
        if any(_is_entry(block, row, glossary) for block in blocks)
    ]
    others = sorted(set(range(len(frame.lines))).difference(entries))
    remarks = [" ".join(frame.grid.rows[frame.lines[row]]) for row in others]
    if others:
        ledger.note(
            frame.grid.worded("other_rows"),
            lines=listing(frame.grid.line(frame.lines[row]) for row in others),
        )

    keys = list(_sample_keys(list(roles.values()), entries))
    first_rows: dict[tuple[str, ...], int] = {}
    for row, key in zip(entries, keys, strict=True):
        first_rows.setdefault(key, row)
    numbers = {key: number for number, key in enumerate(first_rows)}
    lines = [frame.lines[row] for row in first_rows.values()]
    columns = [
        attrs.evolve(column, cells=[key[at] for key in numbers], lines=lines)
        for at, column in enumerate(roles.values())
    ]

    clashes: dict[int, dict[str, Any]] = {}
    for block in blocks:
        values = block["value"]
        found: dict[tuple[str, str], dict[int, int]] = {}
        for row, key in zip(entries, keys, strict=True):
            name, unit = (
                block[role].cells[row].strip() if role in block else ""
                for role in ("parameter", "unit")
            )
            if name and values.cells[row].strip():
                earlier = found.setdefault((name, unit), {}).setdefault(numbers[key], row)
                heading = glossary.read(name)
                if values.cells[earlier] != values.cells[row] and ledger.matters(
                    heading.meaning or ""
                ):
                    place = values.place(row) | {"header": name, "other": frame.lines[earlier] + 1}
                    clashes[numbers[key]] = place
        check_size(frame.grid.origin, len(lines), len(found))
        for (name, unit), rows in found.items():
            cells, places = [""] * len(lines), list(lines)
            for sample, row in rows.items():
                cells[sample], places[sample] = _qualified(block, row), frame.lines[row]
            header = name if is_a("missing", unit) else f"{name} ({unit})"
            heading = glossary.settle(_heading(name, unit, values.heading, glossary), name, header)
            columns.append(Column(header, heading, cells, frame.grid, values.at, places))

    used = {column.at for each in (roles, *blocks) for column in each.values()}
    if unread := [
        c.header or c.position for c in frame.columns if c.at not in used and not c.is_empty
    ]:
        ledger.note("unused", columns=listing(unread, 40))
    return Frame(frame.grid, columns, lines, (), [*frame.remarks, *remarks], clashes)


def _blocks(frame: Frame) -> Iterator[Block]:
    """A report may set two blocks side by side, such as cations and anions."""
    roles = {role: frame.having(role) for role in ("parameter", "value", "unit", "qualifier")}
    count = min(len(roles["parameter"]), len(roles["value"]))
    for at in range(count):
        yield {role: found[min(at, len(found) - 1)] for role, found in roles.items() if found}


def _groups_ions(column: Column) -> bool:
    """Whether a column only sorts the ions into cations and anions, which are not two samples."""
    return column.meaning != "parameter" and is_a("ion_group", "".join(column.cells[:1]))


def _without_row_numbers(frame: Frame) -> Frame:
    """Here a column that numbers the rows counts values, not samples."""
    columns = [
        column
        for column in frame.columns
        if not (
            column.meaning == "sample"
            and column.heading.rank
            and len(set(column.cells)) == len(column.cells)
        )
    ]
    return attrs.evolve(frame, columns=columns)


def _repeats(column: Column) -> bool:
    """Whether a column is filled, and its cells come again as a sample's name would."""
    return all(column.cells[:2]) and len(set(column.cells)) * 2 <= len(column.cells)


def _is_entry(block: Block, row: int, glossary: Glossary) -> bool:
    name = block["parameter"].cells[row]
    meaning = glossary.read(name).meaning
    if meaning:
        return meaning != "parameter"
    return bool(name.strip() and block["value"].cells[row]) and not is_labelled("summary", name)


def _sample_keys(columns: list[Column], rows: list[int]) -> Iterator[tuple[str, ...]]:
    """Each row's sample. What a row leaves blank is as it last was for that sample."""
    latest: dict[str, tuple[str, ...]] = {}
    name = ""
    for row in rows:
        key = tuple(column.cells[row].strip() for column in columns)
        name = "".join(key[:1]) or name
        if not all(key) and name in latest:
            key = tuple(cell or before for cell, before in zip(key, latest[name], strict=True))
        latest[name] = key
        yield key


def _qualified(block: Block, row: int) -> str:
    """A value, with the < or > that a column of its own may hold."""
    mark = block["qualifier"].cells[row] if "qualifier" in block else ""
    return qualified(block["value"].cells[row], mark)


def _heading(name: str, unit: str, values: Heading, glossary: Glossary) -> Heading:
    heading = glossary.read(name)
    if not heading.analyte:
        return heading
    if is_a("missing", unit):
        fits = values.unit and not heading.unit and conversion(heading.analyte, values.unit)
        stated = values if fits else Heading()
    else:
        stated = glossary.read(unit)
    differs = stated.unit if heading.unit and stated.unit not in (None, heading.unit) else ""
    return attrs.evolve(
        heading,
        unit=heading.unit or stated.unit,
        basis=heading.basis or stated.basis,
        per_charge=heading.per_charge or stated.per_charge,
        leftover=heading.leftover or stated.leftover or differs or "",
    )

"""A whole mine as a workbook. Its first sheet reads back as the samples that are in use."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from inrush_core import joined, tr, tr_in, translate
from inrush_water.chemistry.balance import SODIUM_WEIGHT
from inrush_water.mine.history import Entry
from inrush_water.mine.ledger import Decision
from inrush_water.present.mine import (
    FIELDS,
    MOST_NAMED,
    change_sentence,
    decision_sentence,
    knowledge_sentence,
    record_sentence,
)
from inrush_water.present.tables import render_workbook
from inrush_water.samples.context import QUANTITIES
from inrush_water.samples.table import WaterTable, concatenate
from inrush_water.sheets import ColumnMapping
from inrush_water.storage.mine_file import MineFile

Columns = dict[str, Any]
RUN = tr_in("header", "run")


def mine_workbook(mine: MineFile, mappings: Sequence[ColumnMapping], language: str) -> bytes:
    state = mine.state()
    verdicts, alarms = (_entries(mine.entries(kind), language) for kind in ("verdicts", "alarms"))
    excluded = state.samples.take(np.array([state.rows[key] for key in state.excluded], dtype=int))
    imports = [each for each in state.decisions if each.kind == "import"]
    about = [
        (tr_in("header", "mine"), mine.name),
        (tr_in("header", "settings"), knowledge_sentence(state.knowledge)),
        *[
            (
                tr_in("header", "caution"),
                tr("This is a simulated mine: none of it is measured water."),
            )
        ]
        * mine.simulated,
    ]
    columns = [(mapping.signature, column) for mapping in mappings for column in mapping.columns]
    sheets: dict[str, Columns] = {
        tr_in("workbook", "Samples"): _samples(state.table),
        tr("Excluded"): _samples(excluded)
        | {tr_in("header", "reason"): [*state.excluded.values()]},
        tr("Decisions"): _decisions(state.decisions),
        tr("Verdicts"): verdicts,
        tr("Alarms"): alarms,
        tr("As imported"): _stacked(
            tr_in("header", "decision number"),
            {each.id: each.details["sheet"] for each in imports},
            mine.sheet_table,
        ),
        tr("As judged"): _stacked(
            RUN, {run: run for run in (*verdicts[RUN], *alarms[RUN])}, mine.inputs
        ),
        tr("Columns"): {
            tr_in("header", "layout"): [signature for signature, _ in columns],
            tr_in("header", "column"): [each.header for _, each in columns],
            tr_in("header", "read as"): [each.meaning for _, each in columns],
            tr_in("header", "unit"): [each.unit for _, each in columns],
        },
        tr("About"): {name: [value] for name, value in about},
    }
    return render_workbook(
        {translate(name, language): _worded(each, language) for name, each in sheets.items()}
    )


def _samples(table: WaterTable) -> Columns:
    labels = {"source": table.sources, "site": table.sites, "district": table.districts}
    labels["date"] = None if table.times is None else table.iso_times()
    columns: Columns = {tr_in("header", "sample"): table.ids}
    columns |= {FIELDS[name]: cells for name, cells in labels.items() if cells is not None}
    for name, column in table.values.items():
        if name == SODIUM_WEIGHT:  # no lab's value, and found again when the sheet is read
            continue
        unit = QUANTITIES[name].unit if name in QUANTITIES else ""
        unit += " as CaCO3" * (name in ("hardness", "alkalinity"))
        header = tr("{name} ({detail})", name=table.label(name), detail=unit) if unit else name
        columns[header] = column.round(9)
    columns |= {header: cells for header, cells in table.texts.items() if header not in columns}
    said = zip(table.faults, table.findings, strict=True)
    return columns | {
        tr_in("header", "flags"): [
            joined(filter(None, [fault, *found])) if fault or found else None
            for fault, found in said
        ]
    }


def _stacked(header: str, numbers: Mapping[int, int], read: Callable[[int], WaterTable]) -> Columns:
    """Several tables, one under another, each row with the number of its table."""
    tables = {shown: read(numbers[shown]) for shown in sorted(numbers)}
    whole = concatenate([WaterTable((), (), {}), *tables.values()])
    return {header: [shown for shown, each in tables.items() for _ in each.ids]} | _samples(whole)


def _decisions(decisions: Sequence[Decision]) -> Columns:
    """A row for each, and further rows for whatever its sentence only counts."""
    rows = []
    for each in decisions:
        items = [
            *map(change_sentence, each.details.get("changes", ())),
            *each.details.get("ids", ()),
        ]
        rows += [
            (each, text)
            for text in [decision_sentence(each), *items * (len(items) > MOST_NAMED + 1)]
        ]
    return {
        tr_in("header", "decision number"): [each.id for each, _ in rows],
        tr_in("header", "time"): [each.time for each, _ in rows],
        tr_in("header", "decision"): [text for _, text in rows],
        tr_in("header", "reason"): [each.reason for each, _ in rows],
        tr_in("header", "undone"): ["✓" if each.undone else None for each, _ in rows],
    }


def _entries(entries: Iterable[Entry], language: str) -> Columns:
    headers = (
        tr_in("header", "time"),
        tr_in("header", "sample"),
        tr_in("header", "site"),
        tr_in("header", "verdict"),
        tr_in("header", "evidence"),
        RUN,
        tr_in("header", "after decision"),
        tr_in("header", "baseline"),
        tr_in("header", "settings"),
        tr_in("header", "data hash"),
        tr_in("header", "version"),
    )
    rows, of_run = [], {}
    for each in entries:
        if each.run not in of_run:
            of_run[each.run] = _run_cells(each, language)
        first, *rest = each.said[language]
        own = each.time, each.answer.get("id"), each.answer.get("site"), first, "\n".join(rest)
        rows.append((*own, *of_run[each.run]))
    return {header: [row[at] for row in rows] for at, header in enumerate(headers)}


def _run_cells(entry: Entry, language: str) -> tuple[Any, ...]:
    settings = entry.settings
    record = settings.get("record") and record_sentence(settings["record"]).text(language)
    knowledge = knowledge_sentence(settings["knowledge"]).text(language)
    return entry.run, entry.revision, record, knowledge, settings["data_hash"], entry.version


def _worded(columns: Columns, language: str) -> Columns:
    def cells(column: Any) -> Any:
        if isinstance(column, np.ndarray):
            return column
        return [cell.text(language) if hasattr(cell, "text") else cell for cell in column]

    return {translate(header, language): cells(column) for header, column in columns.items()}

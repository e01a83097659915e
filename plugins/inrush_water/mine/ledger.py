"""The decisions of a mine, in order, and the state that follows from them.

Nothing is changed in place. An import is a decision, and so is undoing one, so the state after
any of them can be had again.
"""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from inrush_water.mine.database import opened
from inrush_water.mine.edits import Change, Editor
from inrush_water.samples.as_json import table_from_json
from inrush_water.samples.table import WaterTable, concatenate


@attrs.frozen
class Decision:
    """One thing that was done to a mine."""

    id: int
    """Also the mine's revision once it was made."""
    time: str
    kind: str
    """"import", "merge", "correct", "exclude", "confirm", "knowledge", "normal" or "undo"."""
    details: Mapping[str, Any]
    reason: str
    undone: bool = False


@attrs.frozen(eq=False, slots=False)
class MineState:
    """A mine as it stood after some decision."""

    revision: int
    samples: WaterTable
    """Every sample, as corrected and labelled, the excluded ones too."""
    excluded: Mapping[str, str]
    """The reason for each excluded sample, by key."""
    knowledge: Mapping[str, Any]
    """Its "groups", "hazards" and "priors"."""
    normals: Mapping[str, tuple[str, ...]]
    """For each site, the dates from which its water was accepted as a new normal."""
    decisions: tuple[Decision, ...]
    archived: frozenset[str]
    """The keys of the samples that came with a source in the first sheet to name their site."""

    @cached_property
    def rows(self) -> Mapping[str, int]:
        """Each key's row in `samples`."""
        return {key: row for row, key in enumerate(self.samples.keys)}

    @cached_property
    def table(self) -> WaterTable:
        """The samples that are not excluded."""
        return self.samples.take(np.flatnonzero([key not in self.excluded for key in self.rows]))


def read_decisions(database: sqlite3.Connection, revision: int | None = None) -> list[Decision]:
    rows = database.execute("SELECT * FROM decisions WHERE id <= coalesce(?, id)", [revision])
    undone, decisions = set(), []
    # From the last, since an undoing that was itself undone does not count.
    for row in reversed(rows.fetchall()):
        fields = {**row, "details": json.loads(row["details"]), "undone": row["id"] in undone}
        decisions.append(decision := Decision(**fields))
        if decision.kind == "undo" and not decision.undone:
            undone.add(decision.details["decision"])
    return decisions[::-1]


def read_sheet(database: sqlite3.Connection, sheet: int) -> WaterTable:
    """A sheet's analyses as they were read on the day, whatever the reader has learned since."""
    [text] = database.execute("SELECT analyses FROM sheets WHERE id = ?", [sheet]).fetchone()
    return table_from_json(json.loads(text))


def replay(
    decisions: Sequence[Decision], sheet: Callable[[int], WaterTable], origin: str
) -> MineState:
    standing = [each for each in decisions if not each.undone]
    tables = _imported(standing, sheet)
    editor = Editor(concatenate([WaterTable((), (), {}, origin=origin), *tables]))
    excluded: dict[str, str] = {}
    normals: dict[str, tuple[str, ...]] = {}
    knowledge: Mapping[str, Any] = {"groups": {}, "hazards": [], "priors": {}}
    merged: dict[str, str] = {}
    for decision in standing:
        details = decision.details
        match decision.kind:
            case "import":
                _take_changes(editor, details["changes"], sheet(details["sheet"]))
            case "correct" | "confirm":
                for key, _, field, _, new in details["changes"]:
                    editor.set(key, field, new)
                    if details.get("mends"):
                        editor.set_fault(key, None)
            case "exclude":
                excluded |= dict.fromkeys(details["keys"], decision.reason)
            case "merge":
                names = dict.fromkeys(details["labels"], details["into"])
                merged = names | {old: names.get(new, new) for old, new in merged.items()}
                merged.pop(details["into"], None)
                knowledge = _renamed(knowledge, names)
            case "knowledge":
                knowledge = details
            case "normal":
                dates = {*normals.get(details["site"], ()), details["date"]}
                normals[details["site"]] = tuple(sorted(dates))
    editor.rename_sources(merged)  # last, so that a later sheet's spelling is merged too
    revision = decisions[-1].id if decisions else 0
    excluded = {key: reason for key, reason in excluded.items() if key in editor.rows}
    return MineState(
        revision, editor.table(), excluded, knowledge, normals, tuple(decisions), _archived(tables)
    )


def read_mine_table(path: Path) -> WaterTable:
    """A mine's samples as they stand, for whatever takes a table."""
    with opened(path) as database:
        return replay(
            read_decisions(database), lambda at: read_sheet(database, at), str(path)
        ).table


def _imported(standing: Sequence[Decision], sheet: Callable[[int], WaterTable]) -> list[WaterTable]:
    """Each sample from the first sheet that has it, so undoing an import spares the others."""
    tables = []
    seen: set[str] = set()
    for details in (each.details for each in standing if each.kind == "import"):
        table, apart = sheet(details["sheet"]), set(details["apart"])
        keys = tuple(f"{key}#{details['sheet']}" if key in apart else key for key in table.keys)
        new = [key not in seen for key in keys]
        seen.update(keys)
        if apart or table.notes:  # what was said of the whole sheet was said at its import
            table = attrs.evolve(table, keys=keys, notes=())
        tables.append(table if all(new) else table.take(np.flatnonzero(new)))
    return tables


def _archived(tables: Sequence[WaterTable]) -> frozenset[str]:
    keys: list[str] = []
    named: set[str | None] = set()
    for table in tables:
        rows = zip(table.keys, table.sources, table.sites or (None,) * len(table), strict=True)
        keys += (key for key, source, site in rows if source and not (site and site in named))
        named.update(table.sites or ())
    return frozenset(keys)


def _take_changes(editor: Editor, changes: Sequence[Change], sheet: WaterTable) -> None:
    rows = {key: row for row, key in enumerate(sheet.keys)} if changes else {}
    for key, _, field, _, new in changes:
        editor.set(key, field, new, sheet.findings[rows[key]])
        editor.set_fault(key, sheet.faults[rows[key]])


def _renamed(knowledge: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """What was known of a label holds for the one it joins. A hazard stays one."""

    def renamed(labels: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(names.get(label, label) for label in labels))

    priors: dict[str, float] = {}
    for label, weight in knowledge["priors"].items():
        [name] = renamed([label])
        priors[name] = max(weight, priors.get(name, 0))
    groups = {name: renamed(members) for name, members in knowledge["groups"].items()}
    return {"groups": groups, "hazards": renamed(knowledge["hazards"]), "priors": priors}

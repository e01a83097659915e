"""An open mine file: its state, and the decisions that change it."""

import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from inrush_core import DataError, suggest, tr
from inrush_water.mine.database import insert, now, opened
from inrush_water.mine.edits import LABELS, Change, mends, value_at, with_consequences
from inrush_water.mine.ledger import Decision, MineState, read_decisions, read_sheet, replay
from inrush_water.samples.context import QUANTITIES
from inrush_water.samples.table import WaterTable
from inrush_water.sheets.words.dates import read_time
from inrush_water.storage.mine_history import MineHistory

Keys = str | Iterable[str]


class Sheet(NamedTuple):
    """An imported file, as it came."""

    name: str
    content: bytes | None
    """None for samples that were typed, or given as a table in Python."""


class MineFile(MineHistory):
    """Every call is a transaction of its own, so threads and processes may share a mine."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        super().__init__(self.path)
        self._sheets: dict[int, WaterTable] = {}
        self._latest: MineState | None = None
        with opened(self._file) as database:
            about = database.execute("SELECT * FROM about").fetchone()
        self.name: str = about["name"]
        self.simulated = bool(about["simulated"])

    def __repr__(self) -> str:
        return f"<Mine {self.name}, {self.path}>"

    def __fspath__(self) -> str:
        return str(self._file)

    def state(self, revision: int | None = None) -> MineState:
        """The samples and what is known of them: now, or just after the decision of this id."""
        with opened(self._file) as database:
            return self._state(database, revision)

    def sheet(self, number: int) -> Sheet:
        """The file behind an import, whose `details` have its number as "sheet"."""
        with opened(self._file) as database:
            row = database.execute(
                "SELECT name, content FROM sheets WHERE id = ?", [number]
            ).fetchone()
        if row is None:
            raise DataError(
                tr("the mine has no sheet {number}", number=number), code="no_such_sheet"
            )
        return Sheet(*row)

    def sheet_table(self, number: int) -> WaterTable:
        """That file's analyses, as they were read."""
        with opened(self._file) as database:
            return self._sheet_table(database, number)

    def merge_labels(self, labels: Iterable[str], into: str, reason: str = "") -> Decision:
        """Count these labels as one source, in later sheets too. One label alone is renamed."""
        labels = [each for each in _each(labels) if each != into.strip()]
        with self._deciding() as (state, decide):
            known = set(filter(None, state.samples.sources))
            for label in labels:
                if label not in known:
                    text = tr(
                        "there is no source '{name}'; {hint}",
                        name=label,
                        hint=suggest(label, known),
                    )
                    raise DataError(text, code="no_such_source")
            if not labels or not into.strip():
                raise DataError(
                    tr("give the labels to merge, and another name for them"), code="nothing_to_do"
                )
            return decide("merge", {"labels": labels, "into": into.strip()}, reason)

    def correct(self, key: str, values: Mapping[str, Any], reason: str) -> Decision:
        """Change a sample's analytes, in the table's units, or its "site", "district" or "date".

        None makes a gap. What the lab sent stays on record.
        """
        with self._deciding() as (state, decide):
            row, table = _row(state, key), state.samples
            given = {field: _checked(table, field, value) for field, value in values.items()}
            given = with_consequences(table, row, given)
            mended = mends(table, row, given)
            changes = [
                Change(key, table.ids[row], field, old, new)
                for field, new in given.items()
                if (old := value_at(table, row, field)) != new or mended
            ]
            if not changes:
                raise DataError(tr("no value was changed"), code="nothing_to_do")
            return decide("correct", {"changes": changes, "mends": mended}, _required(reason))

    def exclude(self, keys: Keys, reason: str) -> Decision:
        """Leave analyses out of the baseline and of monitoring."""
        with self._deciding() as (state, decide):
            ids = {key: state.samples.ids[_row(state, key)] for key in _each(keys)}
            return decide("exclude", {"keys": [*ids], "ids": [*ids.values()]}, _required(reason))

    def confirm(self, keys: Keys, source: str | None, reason: str = "") -> Decision:
        """Say where samples came from, so that they join the baseline. None takes a label off."""
        with self._deciding() as (state, decide):
            table, source = state.samples, (source or "").strip() or None
            rows = {key: _row(state, key) for key in _each(keys)}
            changes = [
                Change(key, table.ids[at], "source", table.sources[at], source)
                for key, at in rows.items()
            ]
            return decide("confirm", {"changes": changes}, reason)

    def accept_normal(self, site: str, since: str | date, reason: str = "") -> Decision:
        """Take a site's water from this date on as its new normal, which ends an alarm there."""
        with self._deciding() as (state, decide):
            if site not in (sites := set(filter(None, state.samples.sites or ()))):
                text = tr("there is no site '{name}'; {hint}", name=site, hint=suggest(site, sites))
                raise DataError(text, code="no_such_site")
            return decide("normal", {"site": site, "date": _time(since)}, reason)

    def undo(self, decision: int, reason: str = "") -> Decision:
        """Take back any decision or import, by its id. Both stay on record."""
        with self._deciding() as (state, decide):
            if not any(each.id == decision and not each.undone for each in state.decisions):
                text = tr("there is no decision {number} to undo", number=decision)
                raise DataError(text, code="no_such_decision")
            return decide("undo", {"decision": decision}, reason)

    def _state(self, database: sqlite3.Connection, revision: int | None = None) -> MineState:
        [last] = database.execute("SELECT coalesce(max(id), 0) FROM decisions").fetchone()
        revision, state = last if revision is None else revision, self._latest
        if state is None or state.revision != revision:
            decisions = read_decisions(database, revision)
            state = replay(decisions, partial(self._sheet_table, database), str(self.path))
            if revision == last:
                self._latest = state
        return state

    def _sheet_table(self, database: sqlite3.Connection, number: int) -> WaterTable:
        if number not in self._sheets:
            self._sheets[number] = read_sheet(database, number)
        return self._sheets[number]

    @contextmanager
    def _deciding(
        self,
    ) -> Iterator[tuple[MineState, Callable[[str, dict[str, Any], str], Decision]]]:
        """The state, which no one else can change meanwhile, and the function that adds to it."""
        with opened(self._file, to_write=True) as database:
            yield self._state(database), partial(decide, database)


def decide(
    database: sqlite3.Connection, kind: str, details: dict[str, Any], reason: str
) -> Decision:
    fields: dict[str, Any] = {
        "time": now(),
        "kind": kind,
        "details": details,
        "reason": reason.strip(),
    }
    return Decision(insert(database, "decisions", **fields), **fields)


def _each(keys: Keys) -> list[str]:
    if not (chosen := [keys] if isinstance(keys, str) else list(dict.fromkeys(keys))):
        raise DataError(tr("nothing was chosen"), code="nothing_to_do")
    return chosen


def _row(state: MineState, key: str) -> int:
    if key not in state.rows:
        raise DataError(
            tr("the mine has no sample with the key '{key}'", key=key), code="no_such_sample"
        )
    return state.rows[key]


def _required(reason: str) -> str:
    if not reason.strip():
        raise DataError(tr("give a reason, which is kept on record"), code="no_reason")
    return reason


def _time(value: str | date) -> str:
    if (moment := read_time(str(value))) is None:
        text = tr("'{value}' is not a date; write it as 2024-03-05", value=value)
        raise DataError(text, code="not_a_date")
    return str(moment).removesuffix("T00:00:00")


def _checked(table: WaterTable, field: str, value: Any) -> Any:
    if field not in (known := {*LABELS, "date", *QUANTITIES, *table.values}):
        text = tr("there is no column '{name}'; {hint}", name=field, hint=suggest(field, known))
        raise DataError(text, code="no_such_column")
    if value is None or not str(value).strip():
        return None
    if field in LABELS or field == "date":
        return _time(value) if field == "date" else str(value).strip()
    low, high = QUANTITIES[field].range if field in QUANTITIES else (-1e300, 1e300)
    try:
        number = float(normalize("NFKC", str(value)))
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        text = tr("{analyte} cannot be '{value}'", analyte=table.label(field), value=value)
        raise DataError(text, code="impossible_value")
    return number

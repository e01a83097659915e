"""What a mine was told: every verdict and alarm, as it was given."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import attrs

from inrush_core import Message
from inrush_water.mine.database import cell, insert, now
from inrush_water.samples.as_json import table_from_json, table_to_json
from inrush_water.samples.table import WaterTable


@attrs.frozen
class Entry:
    """A verdict on a sample, or a watch or alarm at a site, as it was given."""

    number: int
    time: str
    answer: Mapping[str, Any]
    """The sample's or the site's entry in the JSON of `identify` or `monitor`."""
    said: Mapping[str, list[str]]
    """For each language, the sentences as they were worded then, the conclusion first."""
    warning_count: int
    """How many of the sentences after the conclusion are warnings. The rest are evidence."""
    version: str
    revision: int
    """The last decision that its baseline rested on."""
    settings: Mapping[str, Any]
    """The recipe, the options, and the baseline's hash and validated record."""
    run: int
    """Shared by the entries that were made together. `Mine.inputs` gives their analyses."""
    row: int
    """Its place in the run, from 0."""


def worded(
    key: str,
    answer: dict[str, Any],
    conclusion: Message,
    warnings: Sequence[Message],
    evidence: Sequence[Message],
) -> dict[str, Any]:
    """An entry for `add_run`, in every language, so that later wording cannot change it."""
    lines = [conclusion, *warnings, *evidence]
    said = {language: [line.text(language) for line in lines] for language in ("en", "zh")}
    return {"key": key, "answer": cell(answer), "said": cell(said), "warnings": len(warnings)}


def add_run(
    database: sqlite3.Connection,
    table: str,
    entries: Iterable[dict[str, Any]],
    revision: int,
    settings: dict[str, Any],
    inputs: WaterTable,
) -> int:
    made = {"time": now(), "version": version("inrush"), "revision": revision}
    run = insert(database, "runs", **made, settings=settings, analyses=table_to_json(inputs))
    for row, entry in enumerate(entries):
        insert(database, table, run=run, row=row, **entry)
    return run


def read_inputs(database: sqlite3.Connection, run: int) -> WaterTable:
    [text] = database.execute("SELECT analyses FROM runs WHERE id = ?", [run]).fetchone()
    return table_from_json(json.loads(text))


def entry_numbers(
    database: sqlite3.Connection, table: str, limit: int | None, offset: int, **only: object
) -> list[int]:
    """The newest run first, and within a run in the order of its samples. Only an index is read."""
    tests = [f"{name} = :{name}" for name, value in only.items() if value is not None]
    rows = database.execute(
        f"SELECT id FROM {table} WHERE {' AND '.join(tests) or 1} "
        "ORDER BY run DESC, id LIMIT :limit OFFSET :offset",
        {**only, "limit": -1 if limit is None else limit, "offset": offset},
    )
    return [number for [number] in rows]


def read_entries(database: sqlite3.Connection, table: str, numbers: Iterable[int]) -> list[Entry]:
    query = (
        f"SELECT own.id, time, answer, said, warnings, version, revision, run, row "
        f"FROM {table} own JOIN runs ON runs.id = run WHERE own.id = ?"
    )
    rows = [database.execute(query, [number]).fetchone() for number in numbers]
    settings = read_settings(database, {row["run"] for row in rows})
    return [
        Entry(
            number,
            time,
            json.loads(answer),
            json.loads(said),
            warned,
            made_by,
            revision,
            settings[run],
            run,
            row,
        )
        for number, time, answer, said, warned, made_by, revision, run, row in rows
    ]


def read_settings(database: sqlite3.Connection, runs: Iterable[int]) -> dict[int, Any]:
    query = "SELECT settings FROM runs WHERE id = ?"
    return {run: json.loads(database.execute(query, [run]).fetchone()[0]) for run in runs}

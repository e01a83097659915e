"""The SQLite file. Rows are only ever added, and each change is one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import Any

from inrush_core import DataError, json_ready, tr

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"inrM")
WAIT_SECONDS = 30
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode

_ENTRY = (
    "id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, row INTEGER NOT NULL, "
    "key TEXT NOT NULL, answer TEXT NOT NULL, said TEXT NOT NULL, warnings INTEGER NOT NULL"
)
_PERMANENT = {
    "about": "name TEXT NOT NULL, created TEXT NOT NULL, simulated INTEGER NOT NULL",
    "sheets": "id INTEGER PRIMARY KEY, name TEXT NOT NULL, content BLOB, mapping TEXT, "
    "analyses TEXT NOT NULL",
    "decisions": "id INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, "
    "details TEXT NOT NULL, reason TEXT NOT NULL",
    "runs": "id INTEGER PRIMARY KEY, time TEXT NOT NULL, version TEXT NOT NULL, "
    "revision INTEGER NOT NULL, settings TEXT NOT NULL, analyses TEXT NOT NULL",
    "verdicts": _ENTRY,
    "alarms": _ENTRY,
}
# These can be worked out again from the permanent tables.
_CACHES = {
    "records": "revision INTEGER PRIMARY KEY, record TEXT NOT NULL",
    "model": "id INTEGER PRIMARY KEY, digest TEXT NOT NULL, content BLOB NOT NULL",
}


class MineFileError(DataError):
    """A mine file that cannot be opened or changed. What was saved in it before is unharmed."""

    code = "mine_file"


def create(path: Path, name: str, simulated: bool) -> None:
    try:
        path.touch()
    except OSError as error:
        raise _failure(path, error) from error
    with _transaction(path, "IMMEDIATE") as database:
        if path.stat().st_size:
            raise _taken(path)
        for table, columns in (_PERMANENT | _CACHES).items():
            database.execute(f"CREATE TABLE {table} ({columns})")
        for table in _PERMANENT:
            for action in ("UPDATE", "DELETE"):
                database.execute(
                    f"CREATE TRIGGER {table}_no_{action} BEFORE {action} ON {table} "
                    f"BEGIN SELECT RAISE(ABORT, '{table} are never rewritten'); END"
                )
        for table, column in product(("verdicts", "alarms"), ("key", "run")):
            database.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {FORMAT}")
        insert(database, "about", name=name, created=now(), simulated=simulated)


def check_free(path: Path) -> None:
    if path.suffix.lower() != ".mine":
        raise MineFileError(
            tr("{file}: a mine file's name ends in .mine", file=path), code="mine_suffix"
        )
    if path.exists() and (path.is_dir() or path.stat().st_size):
        raise _taken(path)


@contextmanager
def opened(path: Path, *, to_write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, which is on the disk when the block ends, or else has left no trace."""
    if not path.is_file():
        raise MineFileError(tr("{file}: there is no such file", file=path), code="mine_missing")
    with _transaction(path, "IMMEDIATE" if to_write else "DEFERRED") as database:
        application, stored = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise _damaged(path)
        if stored > FORMAT:
            newer = tr(
                "{path} has the newer format {format}, and this inrush reads up to {known}; "
                "upgrade inrush",
                path=path,
                format=stored,
                known=FORMAT,
            )
            raise MineFileError(newer, code="mine_newer")
        yield database


def insert(database: sqlite3.Connection, table: str, /, **values: Any) -> int:
    """Add a row, with its dicts and lists as JSON, and return its id."""
    cells = [cell(value) for value in values.values()]
    verb = "REPLACE" if table in _CACHES else "INSERT"
    statement = f"{verb} INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(cells))})"
    return database.execute(statement, cells).lastrowid or 0


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def cell(value: Any) -> Any:
    """A value as it is stored."""
    if isinstance(value, dict | list):
        try:
            return _encode(value).encode().decode()
        except (TypeError, ValueError):  # an array, NaN or invalid text; looking for them is slow
            value = _encode(json_ready(value))
    # A file name that is not valid text must not cost the import.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


@contextmanager
def _transaction(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            # The default rollback journal keeps the mine in one file, to copy or to share.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute(f"BEGIN {mode}")
            yield database
            database.execute("COMMIT")
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise _failure(path, error) from error


def _failure(path: Path, error: Exception) -> MineFileError:
    cause = "_".join(getattr(error, "sqlite_errorname", "").split("_")[1:2])
    if cause in ("BUSY", "LOCKED"):
        text, code = (
            tr("{file} is in use by another program; try again in a moment", file=path),
            "mine_busy",
        )
    elif cause in ("FULL", "IOERR"):
        text, code = (
            tr(
                "{file}: the disk is full or failed, so this was not saved; earlier work is safe",
                file=path,
            ),
            "mine_disk",
        )
    elif cause in ("READONLY", "CANTOPEN", "PERM") or isinstance(error, OSError):
        text, code = (
            tr("cannot write {file}: it or its folder is read-only or missing", file=path),
            "mine_read_only",
        )
    else:
        return _damaged(path)
    return MineFileError(text, code=code)


def _damaged(path: Path) -> MineFileError:
    return MineFileError(
        tr("{file} is damaged, or is not a mine file", file=path), code="mine_damaged"
    )


def _taken(path: Path) -> MineFileError:
    return MineFileError(
        tr("{file} already exists; choose another name", file=path), code="mine_exists"
    )

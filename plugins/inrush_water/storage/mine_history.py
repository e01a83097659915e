"""Reading the verdicts and alarms that a mine file holds."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args

from inrush_water.mine.database import opened
from inrush_water.mine.history import Entry, entry_numbers, read_entries, read_inputs, read_settings
from inrush_water.samples.table import WaterTable

History = Literal["verdicts", "alarms"]
READ_AT_ONCE = 200


class MineHistory:
    def __init__(self, path: Path) -> None:
        self._file = path.absolute()
        self._levels: dict[int, tuple[str, ...]] = {}

    def verdicts(
        self,
        limit: int | None = None,
        offset: int = 0,
        *,
        key: str | None = None,
        run: int | None = None,
    ) -> list[Entry]:
        """The verdicts that were given, the newest first: all, or of one sample or run."""
        return list(self.entries("verdicts", limit, offset, key=key, run=run))

    def count_verdicts(self) -> int:
        with opened(self._file) as database:
            return int(database.execute("SELECT count(*) FROM verdicts").fetchone()[0])

    def runs(self, limit: int = -1) -> list[int]:
        """The numbers of the runs of verdicts, the newest first."""
        query = "SELECT DISTINCT run FROM verdicts ORDER BY run DESC LIMIT ?"
        with opened(self._file) as database:
            return [run for [run] in database.execute(query, [limit])]

    def verdict_levels(self, run: int) -> list[str]:
        """How much attention each verdict of a run asks for, without reading the rest."""
        if not self._levels.get(run):  # a run never changes
            self._levels[run] = tuple(self._of_verdicts(run, "answer", "$.level"))
        return list(self._levels[run])

    def conclusions(self, run: int) -> list[str]:
        """The first English sentence of each verdict of a run, without reading the rest."""
        return [json.loads(lines)[0] for lines in self._of_verdicts(run, "said", "$.en")]

    def alarms(self, limit: int | None = None, offset: int = 0) -> list[Entry]:
        """The watches and alarms that were raised, the newest first."""
        return list(self.entries("alarms", limit, offset))

    def count_alarms(self) -> int:
        with opened(self._file) as database:
            return int(database.execute("SELECT count(*) FROM alarms").fetchone()[0])

    def entries(
        self,
        kind: History,
        limit: int | None = None,
        offset: int = 0,
        *,
        key: str | None = None,
        run: int | None = None,
        as_made: bool = False,
    ) -> Iterator[Entry]:
        """The "verdicts" or "alarms" that there are now, read a few at a time to spare memory.

        The newest come first, unless they are wanted `as_made`.
        """

        def read(numbers: list[int]) -> Iterator[Entry]:
            for start in range(0, len(numbers), READ_AT_ONCE):
                with opened(self._file) as database:
                    some = read_entries(database, kind, numbers[start : start + READ_AT_ONCE])
                yield from some

        if kind not in get_args(History):
            raise ValueError(kind)
        with opened(self._file) as database:
            numbers = entry_numbers(database, kind, limit, offset, key=key, run=run)
        return read(sorted(numbers) if as_made else numbers)

    def run_settings(self) -> dict[int, Any]:
        """The `settings` of each run of verdicts or alarms, by its number."""
        with opened(self._file) as database:
            return read_settings(
                database, [run for [run] in database.execute("SELECT id FROM runs")]
            )

    def inputs(self, run: int) -> WaterTable:
        """The analyses that the entries of a run were made from."""
        with opened(self._file) as database:
            return read_inputs(database, run)

    def _of_verdicts(self, run: int, column: str, path: str) -> list[str]:
        query = f"SELECT json_extract({column}, ?) FROM verdicts WHERE run = ? ORDER BY id"
        with opened(self._file) as database:
            return [value for [value] in database.execute(query, [path, run])]

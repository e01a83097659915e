"""Telling a mine file that has grown from one that was replaced, as by a backup."""

from pathlib import Path

from inrush_water.mine.database import opened

_MARKS = ("SELECT id, time, details FROM decisions", "SELECT id, time, revision FROM runs")


class Bookmark:
    """The last decision and run that were seen in a file. Neither is ever rewritten."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, ...]] = {}

    def move_on(self, path: Path) -> bool:
        """Go to the file's end, and say whether it still holds what was seen in it."""
        with opened(path) as database:

            def row(query: str, *values: object) -> tuple[object, ...]:
                return tuple(database.execute(query, values).fetchone() or ())

            holds = all(
                row(f"{query} WHERE id = ?", seen[0]) == seen
                for query, seen in self._seen.items()
                if seen
            )
            self._seen = {query: row(f"{query} ORDER BY id DESC LIMIT 1") for query in _MARKS}
        return holds

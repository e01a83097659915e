"""The one folder that the page may reach, and the mines in it."""

import re
import threading
from pathlib import Path, PureWindowsPath
from typing import Self

from inrush_core import InrushError, tr
from inrush_water.api.mine import Mine
from inrush_water.mine.continuity import Bookmark

SUFFIX = ".mine"
LONGEST_NAME = 60
_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")


class Folder:
    """A mine is only ever found in the folder's own listing, so no name can lead out of it."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._lock = threading.Lock()
        self._open: dict[str, tuple[int, Mine]] = {}
        self._bookmarks: dict[str, Bookmark] = {}

    @classmethod
    def of(cls, place: Path) -> tuple[Self, str | None]:
        """The folder, and the name of the mine to open first if `place` is one."""
        if place.is_dir():
            return cls(place), None
        Mine(place)  # refuses what is missing, or is no mine
        folder, name = cls(place.resolve().parent), place.resolve().stem
        if name not in folder.files():
            why = tr("{file}: a mine file's name ends in .mine", file=str(place))
            raise InrushError(why, code="mine_suffix")
        return folder, name

    def files(self) -> dict[str, Path]:
        """By name, the most recently changed first."""
        found = [
            path
            for path in self.path.iterdir()
            if path.suffix.lower() == SUFFIX and path.is_file() and not path.is_symlink()
        ]
        found.sort(key=lambda path: -path.stat().st_mtime)
        return {path.stem: path for path in found}

    def mine(self, name: str) -> Mine | None:
        """The same object each time, as it holds the fitted baseline, unless the file is new."""
        if (path := self.files().get(name)) is None:
            return None
        with self._lock:
            identity = path.stat().st_ino
            continues = self._bookmarks.setdefault(name, Bookmark()).move_on(path)
            if not continues or name not in self._open or self._open[name][0] != identity:
                self._open[name] = identity, Mine(path)
            return self._open[name][1]

    def free_path(self, name: str) -> Path:
        """Where a new mine of this name goes. The rules are Windows's, so that it can be copied."""
        if not name or len(name) > LONGEST_NAME:
            why = tr("Give the mine a name, of up to {count} characters.", count=LONGEST_NAME)
        elif _UNFIT.search(name) or _DEVICES.match(name) or name.startswith("."):
            why = tr(
                "This name cannot be a file's name. Leave out \\ / : * ? \" < > | and a dot at "
                "the start, or choose another."
            )
        elif any(
            path.name.casefold() == (name + SUFFIX).casefold() for path in self.path.iterdir()
        ):
            why = tr(
                "There is already a mine called {name}. Open it, or choose another name.", name=name
            )
        else:
            return self.path / (name + SUFFIX)
        raise InrushError(why, code="mine_name")


def file_name(name: str) -> str:
    """A name that a browser sent, or that a download is offered under, without any folder."""
    return _UNFIT.sub("_", PureWindowsPath(name).name)

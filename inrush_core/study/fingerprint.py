"""Hashes of plugins' source, which catch a plugin that is edited without a new version."""

import hashlib
import inspect
import os
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path


def _home(module: str) -> Path | None:
    """The folder of the top package that a module is in, or else the module's file."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or not Path(file).is_file():
        return None
    home = Path(file).resolve()
    while (home.parent / "__init__.py").is_file():
        home = home.parent
    return home


def _neighbours(module: str, home: Path) -> set[Path]:
    """The modules beside a script or lone module that it has imported."""
    if home.parent == Path(sysconfig.get_path("purelib")).resolve():
        return set()
    used = (inspect.getmodule(value) for value in list(vars(sys.modules[module]).values()))
    homes = (_home(each.__name__) for each in used if each)
    return {each for each in homes if each and each.parent == home.parent}


class Fingerprints:
    """Each package is read once, so make a new one for each run."""

    def __init__(self) -> None:
        self._of_homes: dict[Path, str] = {}
        self._of_classes: dict[type, str] = {}

    def of(self, classes: Iterable[type]) -> list[str]:
        for cls in (classes := list(classes)):
            if cls not in self._of_classes:
                self._of_classes[cls] = self._of_class(cls)
        return [self._of_classes[cls] for cls in classes]

    def _of_class(self, cls: type) -> str:
        homes: set[Path] = set()
        for base in cls.__mro__:
            if base.__module__.partition(".")[0] in sys.stdlib_module_names:
                continue
            home = _home(base.__module__)
            if home is None or "<locals>" in base.__qualname__:
                # Made in a notebook or by a function: no file vouches for it, so nothing is reused.
                return os.urandom(16).hex()
            homes |= {home} | (_neighbours(base.__module__, home) if home.is_file() else set())
        text = " ".join([cls.__qualname__, *sorted(map(self._of_home, homes))])
        return hashlib.sha256(text.encode()).hexdigest()

    def _of_home(self, home: Path) -> str:
        if home not in self._of_homes:
            files = sorted(home.rglob("*.py"), key=Path.as_posix) if home.is_dir() else [home]
            # Editors leave broken links with such names, and git changes line ends on Windows.
            texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file())
            self._of_homes[home] = hashlib.sha256(b"\0".join(texts)).hexdigest()
        return self._of_homes[home]

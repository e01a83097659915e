"""Hashes of plugins' source, which catch a plugin that is edited without a new version."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path


def _home(module: str) -> Path | None:
    """The folder of the top package that a module is in, or else the module's file."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or module.partition(".")[0] in sys.stdlib_module_names:
        return None
    home = Path(file).resolve()
    while (home.parent / "__init__.py").is_file():
        home = home.parent
    return home


def _imported_neighbours(file: Path) -> set[Path]:
    """What a lone module under development imports from its own folder."""
    if file.suffix != ".py" or file.parent == Path(sysconfig.get_path("purelib")).resolve():
        return set()
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    tops = {name.partition(".")[0] for name in names}
    places = (file.parent / (top + end) for top in tops for end in ("", ".py"))
    return {place for place in places if place.exists()}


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
        found = set(filter(None, (_home(base.__module__) for base in cls.__mro__)))
        while new := found - homes:
            homes |= new
            found = {each for home in new if home.is_file() for each in _imported_neighbours(home)}
        text = " ".join([cls.__qualname__, *sorted(map(self._of_home, homes))])
        return hashlib.sha256(text.encode()).hexdigest()

    def _of_home(self, home: Path) -> str:
        if home not in self._of_homes:
            files = sorted(home.rglob("*.py"), key=Path.as_posix) if home.is_dir() else [home]
            # Editors leave broken links with such names, and git changes line ends on Windows.
            texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file())
            self._of_homes[home] = hashlib.sha256(b"\0".join(texts)).hexdigest()
        return self._of_homes[home]

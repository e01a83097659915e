import importlib
import shutil
import sys
import textwrap
import tomllib

import pytest

from inrush_core import default_registry


class Site:
    """A folder on the path, in which packages lie as an installer leaves them."""

    def __init__(self, folder):
        self.folder = folder

    def install(self, package, entries, **modules):
        info = self.folder / f"{package.replace('-', '_')}-0.1.0.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 0.1.0\n")
        lines = [f"{name} = {target}" for name, target in entries.items()]
        (info / "entry_points.txt").write_text("\n".join(["[inrush]", *lines]))
        for name, code in modules.items():
            (self.folder / f"{name}.py").write_text(textwrap.dedent(code), encoding="utf-8")
        self.restart()

    def install_project(self, root):
        project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        shutil.copytree(root / "src", self.folder, dirs_exist_ok=True)
        self.install(project["name"], project["entry-points"]["inrush"])

    def restart(self):
        """Forget what was loaded from here, as a new process would."""
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(self.folder)):
                del sys.modules[name]
        importlib.invalidate_caches()
        default_registry().__init__()


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path / "site-packages")
    site.folder.mkdir()
    monkeypatch.syspath_prepend(site.folder)
    monkeypatch.setenv("PYTHONPATH", str(site.folder))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)
    before = dict(vars(default_registry()))
    site.restart()
    yield site
    site.restart()
    vars(default_registry()).update(before)

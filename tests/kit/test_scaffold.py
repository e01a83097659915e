import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from inrush_core import new_plugin, plan_study
from inrush_core.scaffold import KINDS


def test_a_package_of_each_kind_passes_its_own_tests(site):
    folders = [new_plugin(kind, f"my-{kind}") for kind in KINDS]
    for folder in folders:
        site.install_project(folder)
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", *folders]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    for kind, folder in zip(KINDS, folders, strict=True):
        plan = plan_study(folder / "study.toml")
        assert plan.spec.name == f"my-{kind}"
        variants = plan.variants.all
        used = [[part.name for part in each.recipe.parts()] for each in variants]
        assert [f"my-{kind}" in names for names in used] == [True] + [False] * (len(used) - 1)
        assert len(used) >= 4


def test_nothing_asks_an_index_for_a_name_that_is_not_ours(site, cli):
    said = cli("new-plugin", "optimizer", "firefly").out
    folder = Path("inrush-firefly")
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["dependencies"] == ["attrs", "numpy"]
    lines = (said + (folder / "README.md").read_text(encoding="utf-8")).splitlines()
    installs = [line for line in lines if "pip install" in line]
    assert len(installs) == 3
    assert all("-e . pytest" in line for line in installs)


@pytest.mark.parametrize(
    ("kind", "name", "reason"),
    [
        ("optimiser", "mine", "did you mean 'optimizer'"),
        ("learner", "../mine", "cannot name a plugin"),
        ("learner", "My Net", "cannot name a plugin"),
        ("learner", "a.b", "cannot name a plugin"),
        ("learner", "水源", "cannot name a plugin"),
        ("learner", "a" * 300, "cannot name a plugin"),
        ("learner", "none", "stands for no part"),
        ("learner", "elm", "already has the learner 'elm'"),
        ("learner", "core", "inrush_core is already installed"),
    ],
)
def test_a_bad_request_writes_nothing(site, cli, kind, name, reason):
    result = cli("new-plugin", kind, name)
    assert result.status == 2
    assert reason in result.err
    assert list(Path().iterdir()) == [Path("site-packages")]


def test_existing_work_is_never_overwritten(site, cli):
    recipe = new_plugin("learner", "mine") / "recipe.toml"
    recipe.write_text("my changes")
    assert "already exists" in cli("new-plugin", "readout", "mine").err
    assert recipe.read_text() == "my changes"

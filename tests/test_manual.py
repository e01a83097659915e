"""The README and the users' pages, run as they are written, on simulated tables."""

import re
import shlex
from pathlib import Path

import pytest
import tomli

from inrush_core import load_recipe
from inrush_water import demo, simulate_inrushes, simulate_mine, simulate_series
from inrush_water.present.tables import write_table

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in [("baseline", simulate_mine()), ("samples", simulate_inrushes())]:
        write_table(f"{name}.xlsx", {"sample": table.ids, "source": table.sources, **table.values})
    series = simulate_series()
    write_table("series.xlsx", {"site": series.sites, "date": series.iso_times(), **series.values})


def test_the_readme_shows_what_the_demo_says():
    assert demo().text().startswith(blocks("README.md", "text")[0].replace("\n    ", " "))


def test_the_readme_commands(cli):
    lines = "".join(blocks("README.md", "sh")).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("inrush ")]
    assert len(commands) > 5
    for _, *arguments in commands:
        quicker = ["--set", "evaluate.repeats=1"] * (arguments[0] in ("run", "study"))
        result = cli(*arguments, *quicker)
        assert result.status == 0, result.err


@pytest.mark.parametrize(
    "page", ["verdict.md", "context.md", "advice.md", "monitoring.md", "mine-file.md", "reports.md"]
)
def test_the_commands_for_a_mine(page, cli):
    for line in blocks(f"docs/{page}", "sh")[0].splitlines():
        result = cli(*shlex.split(line, comments=True)[1:])
        assert result.status == 0, result.err


@pytest.mark.parametrize(
    "page", ["python.md", "verdict.md", "studies.md", "mine-file.md", "monitoring.md", "advice.md"]
)
def test_the_python_examples(page, capsys):
    names = {"__name__": "__main__"}
    for code in blocks(f"docs/{page}", "python"):
        exec(code, names)
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", ["recipes.md", "default-recipe.md", "context.md"])
def test_the_example_recipe(page):
    assert load_recipe(tomli.loads(blocks(f"docs/{page}", "toml")[0])).learner


def test_every_link_leads_to_a_file():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []

"""The pages for plugin authors, followed line by line."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from inrush_core import DataError, run
from inrush_core.reference import reference
from inrush_core.testing import RULES, simulated_dataset

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def patched(text, diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != other)
        for other in "+-"
    )
    assert text.count(old) == 1
    return text.replace(old, new)


def test_the_tutorial(site, cli):
    source = Path("src/inrush_parzen/__init__.py")

    def follow(command, shown):
        match shlex.split(command):
            case ["cd", folder]:
                os.chdir(folder)
            case ["python", "-m", "pip", "install", "-e", ".", "pytest"]:
                site.install_project(Path())
            case ["python", *arguments]:
                subprocess.run([sys.executable, *arguments], check=True)
            case ["inrush", *arguments]:
                result = cli(*arguments)
                assert result.status == int("FAILED" in shown), result.err
                assert set(shown.splitlines()) - {"..."} <= set(result.out.splitlines())
            case _:
                pytest.fail(f"cannot follow: {command}")

    for language, text in blocks("tutorial.md"):
        if language == "console":
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                follow(*step.split("\n", 1))
        elif language == "diff":
            source.write_text(patched(source.read_text(encoding="utf-8"), text), encoding="utf-8")
            site.install_project(Path())
        elif "@hookimpl" in text:
            assert text == source.read_text(encoding="utf-8")
        else:
            exec(text, names := {"__name__": "__main__"})
    assert names["result"].metrics.accuracy > 0.8
    assert Path("results/report.html").exists()
    assert cli("identify", "parzen.inrush", "simulated_mine.csv").status == 0


def test_the_scikit_learn_page(site):
    names = {"__name__": "__main__"}
    for _, code in blocks("scikit-learn.md"):
        exec(code, names)
    assert names["scores"].mean() > 0.7
    assert names["result"].metrics.accuracy > 0.6


def test_the_reader_on_the_contracts_page(site, cli):
    [(_, code)] = blocks("contracts.md")
    site.install("acme", {"reader.lims": "acme_lims"}, acme_lims=code)
    data = simulated_dataset()
    rows = [
        {"id": name, "aquifer": label, **dict(zip(data.columns, values, strict=True))}
        for name, label, values in zip(data.ids, data.labels, data.values.tolist(), strict=True)
    ]
    Path("lab.lims").write_text(json.dumps(rows), encoding="utf-8")
    result = run("lda", "lab.lims", {"data.only": ["Ca", "Cl"], "data.use": ["pH"]})
    assert result.dataset.columns == ("Ca", "Cl", "pH")
    with pytest.raises(DataError, match="has no Sr"):
        run("lda", "lab.lims", {"data.use": ["Sr"]})
    assert cli("identify", "lab.lims", "lab.lims", "--recipe", "lda").status == 0


def test_the_plugin_reference_is_current():
    advice = "run: python -m inrush_core.reference docs/plugins.md"
    assert page("plugins.md") == reference(), advice


def test_the_contracts_page_has_every_rule_hook_and_method():
    from inrush_core.plugin import contracts, hookspecs

    text = page("contracts.md")
    assert all(f"| `{rule.name}` | {rule.asks} |" in text for rule in RULES)
    bases = [
        each
        for each in vars(contracts).values()
        if isinstance(each, type) and issubclass(each, contracts.Plugin)
    ]
    names = [name for base in bases for name in vars(base) if not name.startswith("_")]
    names += [name for name in vars(hookspecs) if name.startswith("inrush_")]
    assert [name for name in names if f"`{name}" not in text] == []

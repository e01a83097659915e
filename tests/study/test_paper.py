"""The tables and figures of a run, and LaTeX that compiles."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from frozen import frozen_mine
from inrush_core import InrushError, Sheet, run, run_sheets, write_run
from inrush_core.paper import folder
from inrush_core.paper.latex import latex
from inrush_water import paper
from inrush_water.present.figures.canvas import Diagram
from inrush_water.present.reports import pictures
from inrush_water.present.tables import write_table

NAMES = [
    *("no SO₄²⁻", "δ¹⁸O + δ²H", "α ≤ 0.5 µS/cm 25℃", "奥灰（全）", "[x] *y* --z ?`", "ą «ð» Ж 💧"),
    "a\\b{c} $d_e^f$ 100% & #1 ~ <|> \x1b\n\\input{x}",
]


def test_formulas_are_set_as_a_chemist_would():
    assert latex("no SO₄²⁻") == r"no SO\textsubscript{4}\textsuperscript{2$-$}"
    assert latex("δ¹⁸O (-3 to -2)") == r"$\delta$\textsuperscript{18}O ($-$3 to $-$2)"


@pytest.mark.parametrize(("engine", "more"), [("pdflatex", ""), ("xelatex", ",ctex")])
def test_the_summary_compiles_with_any_name(engine, more, study, tmp_path):
    if not shutil.which(engine):
        pytest.skip("TeX is not installed")
    study(variants=[{"name": name, "recipe": "elm"} for name in NAMES], name=NAMES[0])
    long = Sheet(NAMES[-1], ["a", "b"], [[NAMES[0], "-1"]] * 900, notes=NAMES)
    (tmp_path / "long.tex").write_text(long.to_latex("zh"), "utf-8")
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,adjustbox{more}}}\begin{{document}}"
        r"\input{out/summary}\input{out/tables/fit}\input{long}\end{document}"
    )
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    if re.search(r"File `\w+\.sty' not found", done.stdout):
        pytest.skip("this TeX lacks a package")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout


def test_a_spreadsheet_runs_no_cell_and_shows_no_apostrophe_before_a_number():
    sheet = Sheet(
        "", ["name", "gap"], [["=1+1", "-5.2 (-9.1 to +1.3)"], ["-1 (x)", "+2.0 (0 to 4)"]]
    )
    lines = sheet.to_csv().decode("utf-8-sig").splitlines()
    assert lines[1:] == ["'=1+1,−5.2 (−9.1 to +1.3)", "'-1 (x),2.0 (0 to 4)"]


@pytest.fixture(scope="module")
def result():
    return run("elm", frozen_mine(), ["evaluate.repeats=2"], importance=True)


def test_the_tables_hold_the_results_figures(result):
    sheets = run_sheets(result, "kappa,recall")
    assert [row[:2] for row in sheets["metrics"].lines()[1:]] == [
        ["kappa", f"{result.metrics.kappa:.3f}"],
        ["balanced accuracy, %", f"{100 * result.metrics.balanced_accuracy:.1f}"],
    ]
    counts = [list(map(int, row[1:])) for row in sheets["confusion"].rows]
    assert counts == result.metrics.confusion.tolist()
    assert len(sheets["samples"].rows) == 48
    assert sheets["importance"].rows[0][0] == max(result.importance, key=result.importance.get)
    assert sheets["sources"].lines("zh")[0][0] == "水源"


def test_the_figures_draw_the_results_figures(result):
    drawn = sorted(int(text.get_text()) for text in paper.confusion(result).axes[0].texts)
    assert drawn == sorted(filter(None, result.metrics.confusion.ravel()))
    areas = [np.trapezoid(*line.get_data()[::-1]) for line in paper.roc(result).axes[0].lines[1:]]
    assert areas == pytest.approx(result.metrics.auc)
    true, predicted = (line.get_ydata() for line in paper.outputs(result).axes[0].lines)
    first = run("elm", frozen_mine(), ["evaluate.repeats=1"])
    assert (true == predicted).mean() == pytest.approx(first.metrics.accuracy)
    bars = [bar.get_width() / 100 for bar in paper.importance(result).axes[0].patches]
    assert bars == pytest.approx(sorted(result.importance.values(), reverse=True))
    with pytest.raises(InrushError, match="nothing for this figure"):
        paper.convergence(result)


def test_the_analytes_tables_agree_with_numpy():
    table = frozen_mine()
    r = np.corrcoef(list(table.values.values()))
    assert paper.correlation_sheet(table).rows[2][1:4] == [f"{each:.3f}" for each in r[2, :3]]
    sheets = paper.pca_sheets(table)
    eigenvalues = [float(row[1]) for row in sheets["eigenvalues"].rows]
    assert eigenvalues == pytest.approx(np.linalg.eigvalsh(r)[::-1], abs=1e-3)
    loadings = np.array([row[1:] for row in sheets["loadings"].rows], dtype=float)
    assert loadings @ loadings.T == pytest.approx(r, abs=3e-3)


@pytest.fixture
def quick_figures(monkeypatch):
    """Figures are laid out, but not rasterised, and there is no report."""
    monkeypatch.setattr(Diagram, "render", lambda self, form, dpi=0: form.encode())
    monkeypatch.setattr(pictures, "share_out", lambda work, items, advance: work(items))
    monkeypatch.setattr(folder, "render_report", lambda kind, result: b"a report")


def test_a_run_replaces_only_its_own_files(cli, mine_csv, no_report, tmp_path):
    command = ("run", "elm", "--data", mine_csv, "--out", tmp_path)
    assert cli(*command, "--importance").status == 0
    (notes := tmp_path / "tables/metrics.tex").write_text("my notes")
    refused = cli(*command, "--set", "seed=5")
    assert (refused.status, notes.read_text()) == (2, "my notes")
    assert json.loads((tmp_path / "run.json").read_bytes())["seed"] == 5
    assert not (tmp_path / "tables/importance.csv").exists()
    assert (cli(*command, "--force").status, "tabular" in notes.read_text()) == (0, True)


def test_the_samples_that_fcm_picked(quick_figures, tmp_path):
    picked = run("elm", frozen_mine(), ["evaluate.split.use=fcm", "targets=codes"])
    write_run(picked, tmp_path, language="zh")
    lines = (tmp_path / "tables/test-samples.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == list(picked.samples.ids)
    assert (tmp_path / "figures/fcm.pdf").exists()
    assert "压力测试" in (tmp_path / "tables/metrics.tex").read_text("utf-8")


def test_the_page_from_a_table_to_a_paper(cli, submitted, quick_figures, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "paper.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for name, table in (("mine", frozen_mine()), ("later", frozen_mine(40, seed=1))):
        write_table(f"{name}.csv", {"sample": table.ids, "source": table.sources, **table.values})
    names = {"__name__": "__main__"}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if language == "toml":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            done = cli(*shlex.split(line, comments=True)[1:])
            assert done.status == 0, done.err
            assert "warning" not in done.err
    written = {path.stem for path in tmp_path.glob("*/[ft]*s/*")}
    promised = re.findall(r"^\| `([\w-]+)` \|", page, re.MULTILINE)
    assert len(promised) > 20
    assert set(promised) - written <= {"districts", "fcm", "loss", "ranks"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_that_are_not_utf_8(cli, submitted, quick_figures, mine_csv, tmp_path):
    table = shutil.copy(mine_csv, tmp_path / "\udcbf\udcf3.csv")
    (study := tmp_path / "\udcff.toml").write_text('recipes = ["elm"]\nevaluate.repeats = 1')
    for command in (("run", "elm"), ("study", study)):
        done = cli(*command, "--data", table, "--out", tmp_path / "\udcfe", "--json")
        assert done.status == 0, done.err
        assert "\\udc" not in done.out

import hashlib
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from frozen import frozen_mine
from inrush_core import InrushError, run, speaking, study_sheets, translate
from inrush_core.study import schedule
from inrush_core.study.design import plan_study
from inrush_core.study.outputs import FILES
from inrush_core.study.result import load_study
from inrush_core.study.runner import run_study
from inrush_core.study.statistics import holm
from inrush_water import paper
from inrush_water.present.research.study import study_drawings

SEQUENTIAL = {"name": "sequence", "recipe": "esn", "set": {"learner.mode": "sequential"}}


def folds_by_variant(predictions):
    folds = {}
    for row in predictions:
        folds.setdefault(row["variant"], set()).add((row["repeat"], row["fold"], row["sample"]))
    return folds


def test_a_variant_scores_what_run_gives_it(study, mine_csv, read_csv, tmp_path):
    result = study(mine_csv, recipes=["elm", "crj"], seed=4, evaluate={"folds": 3, "repeats": 2})
    alone = run("crj", mine_csv, ["seed=4", "evaluate.folds=3", "evaluate.repeats=2"])
    row = result.row("crj")
    assert (row["accuracy"], row["rmse"]) == (alone.metrics.accuracy, alone.metrics.rmse)
    assert (row["accuracy_low"], row["accuracy_high"]) == alone.metrics.interval
    assert result.row("largest class")["accuracy"] == alone.metrics.largest_class

    rows = read_csv(tmp_path / "out/results.csv")
    own = [row for row in rows if row["variant"] == "crj"]
    assert [int(row["seed"]) for row in own] == [fold.split.seed for fold in alone.folds]
    assert len({row["repeat_seed"] for row in rows}) == 2
    predictions = read_csv(tmp_path / "out/predictions.csv")
    place = ("variant", "repeat", "fold")
    for row in rows:
        tested = [p for p in predictions if all(p[key] == row[key] for key in place)]
        right = np.mean([p["source"] == p["predicted"] for p in tested])
        assert right == pytest.approx(float(row["accuracy"]))


def test_variants_with_other_features_get_the_same_folds(study, edited_mine, read_csv, tmp_path):
    # On chloride alone, the rows are duplicates in pairs, and one has no value at all.
    table = edited_mine(lambda at, row: {"Cl": 10 + at // 2 if at < 47 else ""})
    narrow = {"name": "chloride", "recipe": "elm", "set": {"data.only": ["Cl"]}}
    result = study(table, recipes=["elm"], variants=[narrow])
    folds = folds_by_variant(read_csv(tmp_path / "out/predictions.csv"))
    assert folds["elm"] == folds["chloride"] == folds["largest class"]
    assert (result.tables[0].rows, result.tables[0].sites) == (47, 24)
    assert any("Left out" in note for note in result.tables[0].notes)
    assert result.row("chloride")["difference"] < -0.2


def test_sequence_mode_is_paired_only_where_its_splits_are_the_same(study, mine_csv, edited_mine):
    dated = edited_mine(lambda at, row: {"date": f"{1970 + at}-03-15"}, "dated.csv")
    result = study([mine_csv, dated], recipes=["esn", "elm"], variants=[SEQUENTIAL])
    assert result.row("sequence")["p"] is not None
    row = result.row("sequence", "dated")
    assert (row["verdict"], row["difference"], row["p"]) == ("other splits", None, None)
    assert "not paired" in row["finding"]
    assert {each["variant"] for each in result.ranks} == {"esn", "elm"}


def test_optimizers_get_equal_evaluations_and_the_longest_goes_first(study, submitted):
    vary = {"base": "gwo-elm", "swap": {"optimizer": ["issa", "ga", "random"]}}
    result = study(recipes=["elm"], vary=[vary], evaluations=95)
    searched = [row for row in result.results if row["variant"].startswith("gwo-elm")]
    assert [row["evaluations"] for row in searched] == [95] * 12
    assert [curve.steps[-1] for curve in result.curves] == [95] * 4
    assert b"inrush_plugins.optimizers" in submitted[0].recipe


def test_the_summary_says_what_the_data_can_separate(study):
    twin = {"name": "twin", "recipe": "esn"}
    result = study(recipes=["esn"], variants=[twin], shuffled=True, evaluate={"repeats": 2})
    assert result.fits_run == 20  # the twin costs nothing
    assert result.row("twin")["finding"].startswith("The data cannot separate twin from esn")
    control = result.row("esn with shuffled labels")
    assert control["accuracy_low"] < 0.25 < control["accuracy_high"]
    assert control["verdict"] == result.row("largest class")["verdict"] == "worse"
    tested = result.summary[1:]
    assert [row["p_holm"] for row in tested] == holm([row["p"] for row in tested])


def test_what_cannot_be_tested_is_not(study):
    codes = {"name": "codes", "recipe": "elm", "set": {"targets": "codes"}}
    row = study(recipes=["elm"], variants=[codes]).row("codes")
    assert (row["mse_verdict"], row["mse_p"]) == ("other targets", None)
    holdout = {"holdout": ["SIM-01"], "repeats": 9}
    row = study(recipes=["elm"], evaluate=holdout).row("largest class")
    assert (row["verdict"], row["p"]) == ("one site", None)


def test_a_fixed_test_set_gets_a_test(study):
    holdout = {"holdout": [f"SIM-{at:02d}" for at in range(1, 21)]}
    row = study(recipes=["lda"], evaluate=holdout).row("largest class")
    assert (row["verdict"], row["difference_high"] < 0, row["fits"]) == ("worse", True, 5)


def test_a_note_that_variants_share_is_given_once(study, edited_mine):
    table = edited_mine(lambda at, row: {"Mg": row["Ca"]})
    vary = {"base": "pca-crhj", "sweep": {"learner.size": [21, 22, 23, 24]}}
    [note] = [note for note in study(table, vary=[vary]).tables[0].notes if "dropped Mg" in note]
    assert "and 2 more, in 3 of 3 fits" in note


def test_a_draw_keeps_rare_sources_and_is_told(study, edited_mine, tmp_path):
    table = edited_mine(lambda at, row: {"source": "rare"} if at == 7 else {})
    [drawn] = study(table, recipes=["elm"], max_rows=20).tables
    assert (drawn.rows, drawn.rows_in_file, "rare" in drawn.sources) == (20, 48, True)
    assert "20 rows drawn from 48" in (tmp_path / "out/summary.md").read_text("utf-8")


def test_only_what_changed_or_was_damaged_runs_again(study, mine_csv, edited_mine, tmp_path):
    first = study(mine_csv, recipes=["elm"])
    again = study(mine_csv, recipes=["elm"])
    assert (again.fits_run, again.fits_reused, again.results) == (0, 3, first.results)
    cut, empty, _ = (tmp_path / "out/tasks").iterdir()
    cut.write_bytes(cut.read_bytes()[:300])
    empty.write_bytes(b"")
    mended = study(mine_csv, recipes=["elm"])
    assert (mended.fits_run, mended.results) == (2, first.results)

    wider = {"recipe": "elm", "set": {"learner.hidden": 7}}
    changed = edited_mine(lambda at, row: {} if at else {"Ca": 61}, mine_csv.name)
    assert study(mine_csv, variants=[wider]).fits_reused == 0
    assert study(changed, recipes=["elm"]).fits_reused == 0
    assert study(mine_csv, recipes=["elm"], seed=1).fits_reused == 0
    assert study(mine_csv, recipes=["elm"], evaluate={"folds": 3, "repeats": 2}).fits_run == 3


def test_the_order_of_the_rows_changes_no_draw_or_shuffle(study, mine_csv, tmp_path):
    header, *lines = mine_csv.read_text("utf-8").splitlines()
    (tmp_path / "reversed.csv").write_text("\n".join([header, *lines[::-1]]), "utf-8")
    result = study(
        [mine_csv, tmp_path / "reversed.csv"], recipes=["elm"], max_rows=30, shuffled=True
    )
    for name in ("elm", "elm with shuffled labels"):
        assert result.row(name)["mse"] == pytest.approx(result.row(name, "reversed")["mse"])


def test_with_unequal_folds_the_difference_is_the_gap_in_accuracy(study, edited_mine):
    table = edited_mine(lambda at, row: {"site": "well" if at < 30 else f"site {at}"})
    result = study(table, recipes=["elm"])
    row, reference = result.row("largest class"), result.row("elm")
    assert row["difference"] == pytest.approx(row["accuracy"] - reference["accuracy"])
    assert row["mse_difference"] == pytest.approx(row["mse"] - reference["mse"])
    assert -1 <= row["difference_low"] < row["difference_high"] <= 1


def test_results_reopen_without_their_tasks(study, tmp_path):
    vary = {"base": "gwo-elm", "sweep": {"learner.hidden": [4, 6]}}
    result, out = study(vary=[vary], evaluations=60), tmp_path / "out"
    (out / "tasks").rename(tmp_path / "elsewhere")
    assert load_study(out) == result
    for text, cause in [(json.dumps({"format": 2}), "format 2"), ("[1", "damaged")]:
        (out / "study.json").write_text(text)
        with pytest.raises(InrushError, match=cause):
            load_study(out)
    with pytest.raises(InrushError, match="no finished study"):
        load_study(tmp_path)


@pytest.mark.parametrize("name", ["results.csv", "report.html"])
def test_other_peoples_files_are_never_replaced(name, study, submitted, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "thesis.txt").write_text("mine")
    (out / name).write_text("mine too")
    with pytest.raises(InrushError, match=name):
        study(recipes=["elm"])
    assert not submitted
    assert (out / name).read_text() == "mine too"
    (out / name).unlink()
    study(recipes=["elm"])
    assert (out / "thesis.txt").read_text() == "mine"
    (out / name).write_text("annotated")
    with pytest.raises(InrushError, match="changed since"):
        study(recipes=["elm"])
    run_study({"recipes": ["elm"], "evaluate": {"repeats": 1}}, out, force=True)
    assert (out / name).read_text("utf-8") != "annotated"


def test_an_output_folder_that_is_a_file_is_refused(study, tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InrushError, match="cannot use"):
        study(recipes=["elm"])


def test_tables_of_one_name_are_told_apart(mine_csv, edited_mine):
    other = edited_mine(lambda at, row: {}, mine_csv.name)
    plan = plan_study({"recipes": ["elm"]}, [mine_csv, other])
    assert len({table.name for table in plan.tables}) == 2


@pytest.mark.parametrize(("language", "word"), [("en", "Sensitivity"), ("zh", "敏感性")])
def test_the_report_is_whole_and_names_stay_text(
    language, word, submitted, edited_mine, read_csv, tmp_path
):
    name = "=<b>a|b</b> $x_1$ 100% \\input{奥灰}"
    table = edited_mine(lambda at, row: {"sample": f"@{at}", "source": f"={row['source']}"})
    keys = {
        "variants": [
            {"name": name, "recipe": "gwo-elm"},
            {"recipe": "bp", "set": {"learner.epochs": 3}},
        ],
        "vary": [{"base": name, "sweep": {"learner.activation": ["tanh", "logistic"]}}],
        "evaluations": 60,
        "evaluate": {"folds": 2, "repeats": 1},
    }
    out = tmp_path / "out"
    run_study(keys, out, table, language=language)
    others = ("report.html", "figures", "tables", "tasks", ".inrush-written")
    assert {path.name for path in out.iterdir()} == {*FILES, *others}
    figures = {"effects", "errors", "convergence", "loss", "sensitivity-1"}
    assert {path.name for path in (out / "figures").iterdir()} == {
        f"{name}.{form}" for name in figures for form in ("pdf", "png")
    }
    page = (out / "report.html").read_text("utf-8")
    assert (word in page, page.count("<svg"), "<b>" in page) == (True, 5, False)
    for file in out.rglob("*.csv"):
        cells = [cell for row in read_csv(file) for cell in row.values()]
        assert f"'{name}" in cells
        assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]
    assert r"=&lt;b&gt;a\|b&lt;/b&gt; \$x\_1\$" in (out / "summary.md").read_text("utf-8")
    latex = (out / "summary.tex").read_text("utf-8")
    assert r"\$x\_1\$ 100\% \textbackslash{}input\{奥灰\}" in latex


def test_notes_and_errors_stay_translatable_through_workers_and_files(study, edited_mine, tmp_path):
    table = edited_mine(lambda at, row: {"Mg": row["Ca"]})
    study(table, recipes=["pca-crhj"], shuffled=True)
    with speaking("zh"):
        resumed = study(table, recipes=["pca-crhj"], shuffled=True)
    stored = json.loads((tmp_path / "out/study.json").read_bytes())
    assert stored["summary"][2]["variant"] == "largest class"
    assert "打乱标签" in stored["summary"][1]["finding"]
    reopened = load_study(tmp_path / "out")
    assert (reopened, reopened.fits_run) == (resumed, 0)
    [note] = [note for note in reopened.tables[0].notes if "dropped Mg" in note]
    assert "dropped" not in translate(note, "zh")
    assert translate(reopened.variants[1].name, "zh") == "pca-crhj（打乱标签）"


def test_a_note_on_one_variants_columns_names_that_variant(study, edited_mine):
    table = edited_mine(lambda at, row: {"Sr": "" if at < 5 else at})
    wide = {"name": "with Sr", "recipe": "elm", "set": {"data.use": ["Sr"]}}
    for variants in ([wide, {"recipe": "lda"}], [{"recipe": "lda"}, wide]):
        notes = [note for note in study(table, variants=variants).tables[0].notes if "Sr" in note]
        assert [note[:8] for note in notes if "Sr in 5" in note] == ["with Sr:"]
        assert all(note.startswith(("with Sr: ", "lda: ")) for note in notes)


def test_a_second_table_is_tested_as_run_tests_it(submitted, no_report, mine_csv, tmp_path):
    other = frozen_mine(40, seed=1)
    keys = {"recipes": ["lda"], "max_rows": 48}
    result = run_study(keys, tmp_path / "out", mine_csv, test=other)
    assert result.row("lda")["accuracy"] == run("lda", mine_csv, test=other).metrics.accuracy
    assert {(row["train_rows"], row["test_rows"]) for row in result.results} == {(48, 40)}
    assert result.row("largest class")["verdict"] == "worse"
    drawn = run_study(keys | {"max_rows": 20}, tmp_path / "out", mine_csv, test=other)
    assert {(row["train_rows"], row["test_rows"]) for row in drawn.results} == {(20, 40)}


def test_frames_go_in_and_come_back(study, mine_csv):
    frame = pytest.importorskip("pandas").read_csv(mine_csv)
    by_path = study(mine_csv, recipes=["elm"]).row("elm")["mse"]
    for result in (
        study(frame, recipes=["elm"]),
        study(recipes=["elm"], tables=[{"path": frame, "name": "east"}]),
        study({"east": frame, "west": frozen_mine()}, recipes=["elm"]),
    ):
        assert result.row("elm")["mse"] == pytest.approx(by_path)
    assert result.to_frame()["table"].tolist() == ["east", "east", "west", "west"]
    assert len(result.to_frame("results")) == 12
    assert len(repr(result)) < 100
    assert "elm is the reference" in result._repr_html_()


def test_short_names_and_metrics_shape_the_tables(study, tmp_path):
    vary = {"base": "elm", "sweep": {"learner.hidden": [3]}}
    short = {"elm learner.hidden=3": "ELM-3"}
    result = study(vary=[vary], short_names=short, metrics=["kappa", "AUC"])
    header, _, row, _ = study_sheets(load_study(tmp_path / "out"))["summary"].lines()
    own = result.row("elm learner.hidden=3")
    assert header == ["variant", "kappa", "macro AUC"]
    assert row == ["ELM-3", f"{own['kappa']:.3f}", f"{own['macro_auc']:.3f}"]
    with pytest.raises(InrushError) as refused:
        study(vary=[vary], short_names=short | {"elm": "ELM-3", "eml": "x"}, metrics=["kapa"])
    for words in ("given twice", "no variant is 'eml'", "did you mean 'kappa'"):
        assert words in str(refused.value)


def test_a_folder_of_the_first_release_resumes_and_loses_only_stale_tables(
    study, mine_csv, edited_mine, tmp_path
):
    (out := tmp_path / "out").mkdir()
    (out / "results.csv").write_bytes(b"old")
    (out / ".inrush-written").write_text(hashlib.sha256(b"old").hexdigest() + "\n")
    study([mine_csv, edited_mine(lambda at, row: {})], recipes=["elm", "lda"])
    shutil.copy(out / "tables/ranks.tex", out / "tables/table3.tex")
    (out / "tables/fit-2.tex").write_text("edited")
    study(recipes=["elm"])
    left = {path.name for path in (out / "tables").glob("*.tex")}
    assert left == {"summary.tex", "fit.tex", "table3.tex", "fit-2.tex"}


def test_results_of_the_first_release_make_tables_and_figures():
    old = load_study(Path(__file__).parents[1] / "fixtures" / "format-1" / "study")
    sheet = next(iter(study_sheets(old, "accuracy,kappa").values()))
    assert "corrected resampled t-test" in sheet.to_latex()
    assert len(paper.effects(old).axes[0].get_yticklabels()) == len(old.variants)


def test_every_search_is_in_one_figure_and_two_measures_share_no_axis(study):
    vary = {
        "base": "gwo-elm",
        "cross": {"optimizer": ["gwo", "pso", "ga"], "learner.hidden": [3, 4, 5]},
    }
    by_rate = {"name": "by rate", "recipe": "gwo-elm", "set": {"search.fitness": "error-rate"}}
    folds = {"folds": 2, "repeats": 1}
    result = study(vary=[vary], variants=[by_rate], evaluations=70, evaluate=folds)
    assert [name for name in study_drawings(result, "en") if "conv" in name] == ["convergence"]
    panels = {axes.get_ylabel(): len(axes.lines) for axes in paper.search_curves(result).axes}
    assert panels == {"Error rate": 1, "Squared error": 10}


def test_fits_that_share_a_task_give_what_they_give_alone(study, submitted, monkeypatch, tmp_path):
    keys = {"recipes": ["gwo-elm"], "evaluations": 90, "shuffled": True}
    keys["evaluate"] = {"folds": 3, "repeats": 3}
    study(out="together", **keys)
    sizes = [len(task.splits) for task in submitted]
    monkeypatch.setattr(schedule, "TASK_SECONDS", 0)
    study(out="alone", **keys)
    assert max(sizes) > 1 and len(submitted) - len(sizes) == sum(sizes) == 18
    together, alone = (
        (tmp_path / out / "results.csv").read_bytes() for out in ("together", "alone")
    )
    assert together == alone

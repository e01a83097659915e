"""A mine is a baseline for every command, and remembers what it was told."""

import json
import sqlite3

import attrs
import numpy as np
import openpyxl
import pytest

from frozen import frozen_inrushes
from inrush_core import DataError, ReadOptions
from inrush_water import FittedBaseline, Mine, identify, read_table
from inrush_water.mine import database
from inrush_water.storage import mine_history

ORDOVICIAN = "Ordovician limestone"


def test_it_answers_as_its_table_does_and_is_refitted_only_on_a_change(
    mine, baseline_csv, monkeypatch
):
    mine.set_knowledge(hazards=ORDOVICIAN)
    wanted = identify(baseline_csv, frozen_inrushes(), hazards=ORDOVICIAN).to_json()["samples"]
    assert identify(mine.path, frozen_inrushes()).to_json()["samples"] == wanted

    mine.add(frozen_inrushes())
    monkeypatch.setattr(FittedBaseline, "of", lambda *_: pytest.fail("it was fitted again"))
    assert identify(mine.path).to_json()["samples"] == wanted
    monkeypatch.undo()
    mine.confirm(frozen_inrushes().keys[0], "coal sandstone")
    assert len(Mine(mine.path).baseline().table) == 25


def test_a_sample_under_other_headers_does_not_refit_it(mine, lab, monkeypatch):
    fitted = mine.baseline()
    mine.add(lab("sample,pH,Cl,Ca", "new,7.5,180,119"))
    monkeypatch.setattr(FittedBaseline, "of", lambda *_: pytest.fail("it was fitted again"))
    assert mine.baseline() is fitted
    assert Mine(mine.path).baseline().to_json() == fitted.to_json()


def test_a_long_history_is_read_whole_and_in_order(mine, monkeypatch):
    monkeypatch.setattr(mine_history, "READ_AT_ONCE", 3)
    first, second = (identify(mine, frozen_inrushes()).run for _ in range(2))
    places = [(run, row) for run in (second, first) for row in range(4)]
    assert [(each.run, each.row) for each in mine.verdicts()] == places
    assert [(each.run, each.row) for each in mine.verdicts(4, 2)] == places[2:6]
    as_made = mine.entries("verdicts", as_made=True)
    identify(mine, frozen_inrushes())
    assert [(each.run, each.row) for each in as_made] == sorted(places)


def test_a_verdict_stays_as_it_was_given(cli, mine):
    result = identify(mine, frozen_inrushes())
    mine.merge_labels(["coal sandstone"], "roof water")
    stored = json.loads(cli("mine", "history", mine.path, "--json", "--lang", "zh").out)["verdicts"]
    assert [(each["id"], each["status"], each["source"], each["sentence"]) for each in stored] == [
        (each.id, each.status, each.source, each.sentence("zh")) for each in result
    ]
    assert result["SIM-A"].sentence() in cli("mine", "history", mine.path).out
    np.testing.assert_array_equal(mine.inputs(result.run).column("Ca"), result.samples.column("Ca"))
    assert mine.recall(result.run).to_json()["samples"] == result.to_json()["samples"]
    assert mine.count_verdicts() == 4


def test_a_verdict_on_other_settings_is_not_passed_off_as_the_same(mine):
    result = identify(mine, frozen_inrushes(), sources=["loose layer", ORDOVICIAN])
    with pytest.raises(DataError, match="cannot be made again"):
        mine.recall(result.run)


def test_an_answer_that_cannot_be_recorded_is_still_given_and_says_so(mine, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    other = sqlite3.connect(mine.path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    result = identify(mine.path, frozen_inrushes())
    other.close()
    assert result["SIM-A"].source == "coal sandstone"
    assert "not recorded in the mine file" in result.notes()[-1]
    assert mine.verdicts() == []


@pytest.mark.parametrize(("language", "first"), [("en", "Samples"), ("zh", "水样")])
def test_the_export_holds_it_all_and_reads_back(cli, mine, tmp_path, language, first):
    mine.add(attrs.evolve(frozen_inrushes(), ids=("=1+1", "B", "C", "D")))
    mine.exclude(mine.state().samples.keys[0], "bottle leaked")
    said = identify(mine)["B"].sentence(language)
    out = tmp_path / "all.xlsx"
    assert cli("mine", "export", mine.path, "--out", out, "--lang", language).status == 0
    book = openpyxl.load_workbook(out)
    sheets = [list(sheet.values) for sheet in book]
    assert [len(rows) - 1 for rows in sheets[:7]] == [27, 1, 3, 4, 0, 28, 4]
    assert {"=1+1", "bottle leaked", said} <= {
        cell for rows in sheets for row in rows for cell in row
    }
    back, table = read_table(out, ReadOptions(sheet=first)), mine.state().table
    assert (back.ids, back.sources) == (table.ids, table.sources)
    np.testing.assert_array_equal(back.matrix(table.features()), table.matrix(table.features()))


def test_other_commands_take_it_as_a_table(cli, mine, tmp_path):
    mine.exclude(mine.state().samples.keys[0], "bottle leaked")
    assert len(json.loads(cli("check", mine.path, "--json").out)["samples"]) == 23
    assert json.loads(cli("run", "lda", "--data", mine.path, "--json").out)["rows"] == 23
    assert "23 samples" in cli("fit", mine.path, "--out", tmp_path / "mine.inrush").out
    assert cli("plot", "piper", mine.path, "--out", tmp_path / "piper.svg").status == 0

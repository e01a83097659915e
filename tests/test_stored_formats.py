"""What users stored with an earlier release still opens whole."""

import json
import shutil
from pathlib import Path

import pytest
import tomli

from inrush_core import InrushError, load_recipe, load_study, plan_study
from inrush_core.study.folder import Folder
from inrush_core.study.outputs import FILES
from inrush_water import Mine, identify
from inrush_water.samples.as_json import table_to_json

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
RELEASE_2 = FORMAT_1.parent / "release-0.2.0"
ANSWERS = json.loads((FORMAT_1 / "answers.json").read_bytes())
SAFER_ANSWERS = json.loads((FORMAT_1.parent / "format-1-verdicts.json").read_bytes())
"""Today's verdicts from those models, whose meaning has changed since they were saved."""


def holds(now, stored):
    """Whether all that was stored is still there. Later releases may add keys."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == (pytest.approx(stored, abs=1e-6) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_names_what_it_named_with_the_safer_verdict(name):
    result = identify(FORMAT_1 / name, FORMAT_1 / "simulated_samples.csv")
    samples, kept = result.to_json()["samples"], ("id", "source", "status")
    assert not any("fitted again" in note for note in result.notes())
    assert holds(samples, [{key: each[key] for key in kept} for each in ANSWERS[name]])
    assert holds(samples, SAFER_ANSWERS[name])


def test_a_model_that_was_tested_on_its_own_repeats_is_fitted_again():
    cases = FORMAT_1.parent / "cases"
    result = identify(cases / "repeats_nosite.inrush", cases / "repeats_new.csv")
    assert any("fitted again" in note for note in result.notes())
    assert result.counts["identified"] == 0


@pytest.mark.parametrize("path", [FORMAT_1 / "recipe.toml", *sorted(RELEASE_2.glob("recipe-*"))])
def test_a_recipe_keeps_every_setting(path):
    assert holds(load_recipe(path).to_table(), tomli.loads(path.read_text("utf-8")))


@pytest.mark.parametrize("folder", [FORMAT_1, RELEASE_2])
def test_a_study_file_makes_the_variants_that_it_made(folder):
    planned = {variant.name for variant in plan_study(folder / "study.toml").variants.all}
    stored = {variant.name for variant in load_study(folder / "study").variants}
    assert planned | {"largest class"} == stored


@pytest.mark.parametrize("folder", [FORMAT_1, RELEASE_2])
def test_study_results_come_back_whole(folder):
    stored = json.loads((folder / "study" / "study.json").read_bytes())
    del stored["format"]
    assert holds(load_study(folder / "study").to_json(), stored)


def test_a_study_folder_still_tells_its_own_files_from_edited_ones(tmp_path):
    folder = shutil.copytree(RELEASE_2 / "study", tmp_path / "study", copy_function=shutil.copy)
    Folder(folder, (), False).check(FILES)
    (folder / "results.csv").write_text("edited")
    with pytest.raises(InrushError, match=r"results\.csv"):
        Folder(folder, (), False).check(FILES)


@pytest.mark.parametrize(
    "model",
    [
        FORMAT_1.parent / "model-format-2" / "simulated.inrush",
        RELEASE_2 / "simulated_grouped.inrush",
    ],
)
def test_a_model_in_format_2_gives_the_answers_that_it_gave(model):
    folder = model.parent
    result = identify(model, folder / "simulated_inrushes.csv")
    assert holds(result.to_json()["samples"], json.loads((folder / "answers.json").read_bytes()))


def test_a_mine_file_comes_back_whole_and_still_answers(cli, tmp_path):
    folder = FORMAT_1.parent / "mine-format-1"
    mine = Mine(shutil.copy(folder / "simulated.mine", tmp_path))
    state = mine.state()
    now = {
        "history": json.loads(cli("mine", "history", mine.path, "--json", "--lang", "zh").out),
        "samples": table_to_json(state.table),
        "excluded": state.excluded,
        "knowledge": state.knowledge,
        "normals": state.normals,
    }
    assert holds(now, json.loads((folder / "contents.json").read_bytes()))
    assert mine.sheet(1).content.startswith(b"sample,")
    assert identify(mine)["SIM-D"].status == "unknown"

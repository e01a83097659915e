import json

import numpy as np
import pytest

from inrush_core import RecipeError, load_recipe
from inrush_core.study.design import plan_study
from inrush_core.study.spec import bundled_studies


def variants_of(**keys):
    return {variant.name: variant for variant in plan_study(keys).variants.all}


def problems_of(**keys):
    with pytest.raises(RecipeError) as caught:
        plan_study(keys)
    return str(caught.value)


def test_drop_swap_and_sweep_change_one_thing_each():
    vary = {
        "base": "gwo-elm",
        "drop": ["optimizer", "preprocess.minmax"],
        "swap": {"optimizer": ["pso"], "readout": [{"use": "dsvd", "damping": 0.1}]},
        "sweep": {"learner": {"hidden": [3, 6]}},
    }
    plan = plan_study({"vary": [vary]})
    changes = {
        "gwo-elm": [],
        "gwo-elm without optimizer": ["optimizer="],
        "gwo-elm without minmax": ["preprocess=[]"],
        "gwo-elm optimizer=pso": ["optimizer.use=pso"],
        "gwo-elm readout=dsvd(damping=0.1)": ["readout.use=dsvd", "readout.damping=0.1"],
        "gwo-elm learner.hidden=3": ["learner.hidden=3"],
    }
    assert [variant.name for variant in plan.variants.all] == list(changes)
    for variant in plan.variants.all:
        wanted = load_recipe("gwo-elm", changes[variant.name]).to_table() | {"name": variant.name}
        assert variant.recipe.to_table() == wanted
        assert variant.reference == (None if variant.name == "gwo-elm" else "gwo-elm")
    assert plan.variants.sweeps[0].variants == ["gwo-elm learner.hidden=3", "gwo-elm"]


def test_a_cross_has_every_combination_once():
    cross = {"readout": ["pinv", "dsvd"], "optimizer": ["gwo", "ga", "none"]}
    recipes = [v.recipe for v in variants_of(vary=[{"base": "gwo-elm", "cross": cross}]).values()]
    found = [(r.readout.name, r.optimizer.name if r.optimizer else "none") for r in recipes]
    assert sorted(found) == sorted((a, b) for a in cross["readout"] for b in cross["optimizer"])


def test_a_learner_that_trains_itself_loses_the_readout():
    variant = variants_of(vary=[{"base": "elm", "swap": {"learner": ["bp"]}}])["elm learner=bp"]
    assert variant.recipe.readout is None
    assert variant.recipe.learner.plugin.hidden == 6


def test_the_budget_reaches_nested_recipes():
    member = {"learner": "elm", "readout": "pinv", "optimizer": "gwo", "search": {"weights": True}}
    recipe = {"name": "vote", "learner": {"use": "ensemble", "members": [member, member]}}
    vote = variants_of(variants=[{"recipe": recipe}], evaluations=40)["vote"].recipe
    assert [each.optimizer.plugin.evaluations for each in vote.learner.plugin.members] == [40, 40]


def test_a_swept_setting_is_no_longer_searched():
    variants = variants_of(vary=[{"base": "ga-esn", "sweep": {"learner.size": [9]}}])
    assert "learner.size" not in variants["ga-esn learner.size=9"].recipe.search.space.to_table()


def test_every_mistake_is_listed_at_once():
    text = problems_of(
        recipes=["elm", "elm", "gwo-em"],
        referense="elm",
        tables=["absent.csv"],
        shuffled=["elk"],
        variants=[{"name": "lucky", "recipe": "elm", "set": {"seed": 3}}],
        vary=[
            {"base": "elm", "drop": ["preprocess.pca"], "sweep": {"learner.hidden": [0, 4]}},
            {"base": "ga-esn", "swap": {"optimizer": ["gwoo"]}},
        ],
    )
    for expected in [
        "already a variant named 'elm'",
        "did you mean 'gwo-elm'?",
        "referense: unknown key",
        "absent.csv",
        "shuffled: no variant is 'elk'",
        "seed: is the same for every variant",
        "there is no 'pca' in the list",
        "learner.hidden: must be at least 1",
        "did you mean 'gwo'?",
    ]:
        assert expected in text


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, "has nothing to run"),
        ({"recipes": ["elm", "lda"], "evaluate": {"folds": 1}}, "evaluate.folds: must be at least"),
        ({"recipes": ["elm"], "evaluate": {"holdout": ["nope"]}}, "names no labelled sample"),
        ({"vary": [{"base": "elm", "sweep": {"learner.hidden": 3}}]}, "must be a list"),
        ({"vary": [{"base": "elm", "swap": {"learner.hidden": [3]}}]}, "sweep a setting"),
        ({"vary": [{"base": "elm", "cross": dict.fromkeys("abcdefghi", [1] * 9)}]}, "the limit"),
        (
            {"evaluations": 9, "vary": [{"base": "svm", "sweep": {"optimizer.iterations": [2]}}]},
            "has no effect",
        ),
    ],
)
def test_a_bad_study_is_refused_with_its_cause(keys, expected):
    assert problems_of(**keys).count(expected) == 1


def test_paths_are_relative_to_the_study_file(tmp_path, mine_csv):
    (tmp_path / "mine.csv").write_bytes(mine_csv.read_bytes())
    (tmp_path / "own.toml").write_text("seed = 5\nlearner = 'lda'\n")
    (tmp_path / "s.toml").write_text(
        "tables = ['mine.csv']\nrecipes = ['own.toml']\n"
        "[[vary]]\nbase = 'own.toml'\nswap.learner = ['knn']\n"
    )
    plan = plan_study(tmp_path / "s.toml")
    assert [variant.name for variant in plan.variants.all] == ["own", "own learner=knn"]
    assert [table.name for table in plan.tables] == ["mine"]
    assert plan.variants.all[0].recipe.seed == 0
    assert "The study's seed holds for every variant" in plan.notes[0]


def test_a_study_made_in_python_takes_pythons_objects(mine_csv):
    variants = variants_of(
        tables=[mine_csv],
        variants=[{"recipe": load_recipe("elm")}],
        vary=[{"base": "elm", "sweep": {"learner.hidden": np.arange(2, 4)}}],
    )
    assert [each.recipe.learner.plugin.hidden for each in variants.values()] == [6, 2, 3]


@pytest.mark.parametrize("name", bundled_studies())
def test_a_dry_run_lists_the_work_and_writes_nothing(name, cli, tmp_path):
    done = cli("study", name, "--dry-run", "--json", "--out", tmp_path / "out")
    listed = json.loads(done.out)
    assert listed["fits"] == len(listed["variants"]) * (10 if name == "quick" else 25)
    assert "simulated" in done.err
    assert not (tmp_path / "out").exists()


def test_the_command_lists_the_bundled_studies_and_asks_for_a_folder(cli):
    assert "five-papers" in cli("study").out
    done = cli("study", "quick")
    assert (done.status, "--out" in done.err) == (2, True)

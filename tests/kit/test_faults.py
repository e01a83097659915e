"""Faults in installed packages are named, and stay where they are."""

import json
import subprocess
import sys

import pytest

from inrush_core import PluginError, default_registry, load_recipe, register, run

GOOD = """
from typing import ClassVar
import attrs
import numpy as np
from inrush_core import TrainedLearner, hookimpl, setting

@attrs.frozen
class Mean(TrainedLearner):
    'Answers with the shares of the sources.'
    scale: float = setting(1.0, above=0, help="A factor.")
    def fit(self, rows, rng, weights):
        return {"mean": rows.targets.mean(axis=0)}
    def predict(self, state, x):
        return np.tile(state["mean"], (len(x), 1))

@hookimpl
def inrush_learners(register):
    register("mean", Mean)

class Hooks:
    @hookimpl
    def inrush_learners(self, register):
        register("mean", Mean)

hooks, instance = Hooks(), Mean()
"""
ANSWER = 'np.tile(state["mean"], (len(x), 1))'
SETTING = "    scale: float"
HOOK = "def inrush_learners(register):"
ONCE = ["--set", "evaluate.repeats=1"]

# What is replaced in the good plugin, by what, and the cause that must be given.
FAULTS = {
    "raises on import": ("import attrs", "raise RuntimeError('no licence')", "no licence"),
    "lacks a library": ("import attrs", "import not_there", "No module named 'not_there'"),
    "syntax error": ("import attrs", "import attrs as", "SyntaxError"),
    "exits on import": ("import attrs", "raise SystemExit(0)", "SystemExit"),
    "misspelt hook": (HOOK, "def inrush_lerners(register):", "did you mean 'inrush_learners'"),
    "misspelt argument": (HOOK, "def inrush_learners(registry):", "registry"),
    "hook raises": (HOOK, HOOK + "\n    1 / 0", "ZeroDivisionError"),
    "unmarked hook": (f"@hookimpl\n{HOOK}", HOOK, "give it a @hookimpl"),
    "another name": ('"mean", Mean', '"average", Mean', "does not register it"),
    "name last": ('"mean", Mean', 'Mean, "mean"', "with the name first"),
    "instance": ('"mean", Mean', '"mean", Mean()', "give its class, Mean"),
    "wrong hook": (HOOK, "def inrush_readouts(register):", "inrush_core.Readout"),
    "another API": (SETTING, f"    api_version: ClassVar[int] = 2\n{SETTING}", "API 2"),
    "no ClassVar": (SETTING, f"    takes_gaps: bool = False\n{SETTING}", "as ClassVar"),
    "no decorator": ("@attrs.frozen", "", "@attrs.frozen"),
    "unknown annotation": ("scale: float", "scale: 'Flaot'", "Flaot"),
    "setting called use": ("scale: float", "use: float", "setting 'use'"),
    "wrong shape": (ANSWER, "np.zeros(len(x))", "not an array of shape"),
    "a list": (ANSWER, f"{ANSWER}.tolist()", "returned list"),
    "text": (ANSWER, f"{ANSWER}.astype(str)", "not real numbers"),
    "NaN": (ANSWER, f"{ANSWER} * np.nan", "NaN"),
    "raises in a method": (ANSWER, "state['median']", "KeyError: 'median'"),
    "exits in a method": (ANSWER, "__import__('sys').exit()", "SystemExit"),
    "object in the state": ("rows.targets.mean(axis=0)", "object()", "not a plain array"),
}


@pytest.fixture
def use(cli, mine_csv):
    def use(learner, *more):
        swap = ["--set", f"learner.use={learner}", "--set", "readout="] if learner != "elm" else []
        return cli("run", "elm", "--data", mine_csv, *swap, *ONCE, *more)

    return use


@pytest.mark.parametrize(("old", "new", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_and_contained(site, use, cli, old, new, cause):
    assert old in GOOD
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD.replace(old, new))
    for _ in range(2):  # asking again must not find it half registered
        result = use("mean")
        assert result.status == 2
        assert "learner 'mean' from acme 0.1.0" in result.err
        assert cause in result.err
    assert use("elm").status == 0
    assert "mean" in json.loads(cli("plugins", "--json").out)["learner"]


def test_a_missing_method_is_named(site, use):
    code = GOOD.replace("def predict", "def answer").replace(", Mean()", ", None")
    site.install("acme", {"learner.mean": "acme"}, acme=code)
    assert "Mean lacks predict" in use("mean").err


def test_a_fault_under_a_search_is_named_too(site, use):
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD.replace(ANSWER, f"{ANSWER} * np.nan"))
    search = ["optimizer={use='random',population=2,iterations=1}"]
    search += ["search.space.learner.scale={float=[1,2]}"]
    result = use("mean", "--set", search[0], "--set", search[1])
    assert "'mean' from acme 0.1.0: predict returned NaN" in result.err


@pytest.mark.parametrize("target", ["acme", "acme:Mean", "acme:hooks"])
def test_entry_points_that_work(site, use, target):
    site.install("acme", {"learner.mean": target}, acme=GOOD)
    result = json.loads(use("mean", "--json").out)
    assert result["versions"]["acme"] == "0.1.0"


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("acme:instance", "give its class, Mean"),
        ("acme:Hooks", "give an instance"),
        ("acme:inrush_learners", "give the module"),
        ("acme:np.pi", "neither a plugin class nor"),
        ("acme:Absent", "no attribute 'Absent'"),
    ],
)
def test_entry_points_that_are_refused(site, use, target, advice):
    site.install("acme", {"learner.mean": target}, acme=GOOD)
    result = use("mean")
    assert result.status == 2
    assert "acme 0.1.0" in result.err
    assert advice in result.err


@pytest.mark.parametrize("second", [GOOD, "raise ValueError"], ids=["sound", "broken"])
def test_two_packages_claiming_a_name_are_both_named(site, use, cli, second):
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD)
    site.install("rival", {"learner.mean": "rival"}, rival=second)
    for result in (use("mean"), cli("plugins")):
        claim = result.err.partition("claimed by")[2]
        assert "acme 0.1.0" in claim
        assert "rival 0.1.0" in claim
    assert use("mean").status == 2
    assert use("elm").status == 0


def test_a_built_in_is_not_replaced_silently(site, use):
    site.install("acme", {"learner.elm": "acme:Mean"}, acme=GOOD)
    claim = use("elm").err.partition("claimed by")[2]
    assert "acme" in claim
    assert "inrush" in claim


def test_one_plugin_by_several_routes_is_no_clash(site, use):
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD)
    site.install("acme-bundle", {"learner.mean": "acme:Mean"})
    import acme

    register(acme.Mean, "mean")
    register(acme)
    assert use("mean").status == 0


def test_a_packaged_module_may_also_register_itself(site, use):
    itself = "import inrush_core\ninrush_core.register(Mean, 'mean')\n@hookimpl\n" + HOOK
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD.replace(f"@hookimpl\n{HOOK}", itself))
    import acme  # noqa: F401

    assert json.loads(use("mean", "--json").out)["versions"]["acme"] == "0.1.0"


def test_a_misnamed_entry_point_is_pointed_out(site, use, cli):
    site.install("acme", {"learners.mean": "acme"}, acme=GOOD)
    for result in (use("mean"), cli("plugins"), cli("plugins", "mean")):
        assert "'learners.mean' from acme 0.1.0 is ignored" in result.err


def test_a_broken_command_leaves_the_others(site, use, cli):
    site.install("acme", {"command.extra": "acme"}, acme="raise ValueError('boom')")
    shown = cli("--help")
    assert shown.status == 0
    assert "acme 0.1.0 failed to load: ValueError: boom" in shown.err
    assert cli("extra").status == 2
    assert use("elm").status == 0


def test_a_reader_that_cannot_load_is_named_and_passed_over(site, use, caplog):
    site.install("acme", {"reader.extra": "acme"}, acme="raise ValueError('boom')")
    assert use("elm").status == 0
    assert "acme 0.1.0 failed to load: ValueError: boom" in caplog.text


def test_a_reader_comes_before_the_built_in_one_and_is_named_if_it_raises(site, use, cli):
    code = """
    from inrush_core import hookimpl
    @hookimpl
    def inrush_read_table(path):
        if path.suffix == ".acme":
            raise KeyError("block 7")
    """
    site.install("acme", {"reader.extra": "acme"}, acme=code)
    assert use("elm").status == 0
    failed = cli("run", "elm", "--data", "table.acme")
    assert "the reader from acme 0.1.0 failed: KeyError: 'block 7'" in failed.err


def test_only_the_named_columns_are_scored_whatever_a_reader_returns(site, cli, mine_csv):
    code = f"""
    from inrush_core import hookimpl, read_dataset
    @hookimpl
    def inrush_read_table(path):
        return read_dataset({str(mine_csv)!r}) if path.suffix == ".acme" else None
    """
    site.install("acme", {"reader.extra": "acme"}, acme=code)
    found, wanted = (
        json.loads(cli("run", "elm", "--data", table, "--set", 'data.only=["Ca"]', "--json").out)
        for table in ("table.acme", mine_csv)
    )
    assert found["samples"] == wanted["samples"]


def notebook_cell(code=GOOD):
    names = {"__name__": "__main__"}
    exec(code, names)
    return names


def test_running_a_cell_again_replaces_its_plugin(site, mine_csv):
    register(notebook_cell()["Mean"], "mean")
    register(newer := notebook_cell()["Mean"], "mean")
    assert type(load_recipe({"learner": "mean"}).learner.plugin) is newer
    register(notebook_cell()["hooks"])
    assert type(load_recipe({"learner": "mean"}).learner.plugin) is not newer
    assert run({"learner": "mean"}, mine_csv).metrics.accuracy < 0.4


def test_what_a_program_cannot_register(site):
    cell = notebook_cell()
    for arguments, reason in [
        ((cell["Mean"],), "give Mean a name"),
        ((cell["Mean"], "elm"), "already provided by inrush"),
        ((cell["instance"], "mean"), "give its class"),
        ((dict, "mean"), "neither a plugin class"),
        (("mean", cell["Mean"]), "neither a plugin class"),
    ]:
        with pytest.raises(PluginError, match=reason):
            register(*arguments)
    assert "mean" not in default_registry().names("learner")
    assert load_recipe("elm").learner.provider.package == "inrush"


def test_the_listing_imports_no_plugin_and_no_numpy(site):
    site.install("acme", {"learner.mean": "acme"}, acme=GOOD)
    code = (
        "import sys; from inrush_core.cli.main import main; main(['plugins']);"
        "sys.exit(' '.join({'numpy', 'acme', 'inrush_plugins'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "mean  (acme 0.1.0)" in done.stdout


def test_one_plugin_in_full(site, cli):
    site.install("acme", {"learner.mean": "acme", "readout.mean": "acme"}, acme=GOOD)
    assert "learner.mean or readout.mean" in cli("plugins", "mean").err
    assert "scale (a number, above 0; default 1.0)" in cli("plugins", "learner.mean").out
    shown = json.loads(cli("plugins", "learner.mean", "--json").out)
    assert shown["summary"] == "Answers with the shares of the sources."
    assert cli("plugins", "elm").out == cli("plugins", "learner.elm").out
    assert "did you mean 'gwo'" in cli("plugins", "gwoo").err


def test_checking_everything_goes_on_past_a_fault(site, cli):
    from importlib.metadata import entry_points

    entries = {"learner.bad": "bad", "learner.mean": "acme", "command.bad": "bad", "odd": "bad"}
    site.install("acme", entries, acme=GOOD, bad="raise ValueError('boom')")
    few = [e for e in entry_points(group="inrush") if e.dist.name == "acme"]
    few += [
        e for e in entry_points(group="inrush") if e.name in ("command.plugins", "reader.sheets")
    ]
    default_registry().__init__(few)
    result = cli("plugins", "--check", "--json")
    found = json.loads(result.out)["plugins"]
    failed = {name for name, own in found.items() if own[0]["status"] == "failed"}
    assert result.status == 1
    assert failed == {"learner.bad", "command.bad", "entry points"}
    assert {"learner.mean", "reader.sheets"} < set(found)

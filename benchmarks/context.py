"""What further analytes, place and field readings give, beside a forest on the same columns.

python benchmarks/context.py TABLE [TABLE ...] [--last 3] [--repeats 3] [--shuffles 100] [--speed]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import attrs
import numpy as np
from accuracy import compare, forest, print_table, with_recipe
from suite import Split, reference_splits
from threadpoolctl import threadpool_limits

from inrush_core import Array, Dataset, Rows, fit, load_recipe
from inrush_water import WaterTable, read_table, simulate_inrushes, simulate_mine
from inrush_water.features.kinds import DISTRICT, FURTHER
from inrush_water.features.offered import optional_columns
from inrush_water.features.readings import with_field_error, with_sums
from inrush_water.samples.simulate import write_simulated
from inrush_water.verdict.columns import columns_used

KIT = ("pH", "EC", "temperature", "Cl", "hardness")
NOISE = ("Sr", "Ba", "Mn", "Li", "Br")
DEFAULT = load_recipe("default")


def forest_with_districts(rows: Rows, x: Array, seed: int) -> Array:
    """The forest gets a column of 0 and 1 for each district."""
    if DISTRICT in rows.columns:
        at = rows.columns.index(DISTRICT)
        known = np.unique(rows.x[:, at])
        wide = [np.hstack([np.delete(each, at, 1), each[:, [at]] == known]) for each in (rows.x, x)]
        rows, x = attrs.evolve(rows, x=wide[0]), wide[1]
    return forest(rows, x, seed)


def latest(table: WaterTable, count: int) -> WaterTable:
    """Each site's last samples."""
    by_site: dict[str | None, list[int]] = {}
    for row in np.argsort(table.times, kind="stable").tolist():
        by_site.setdefault(table.sites[row], []).append(row)
    return table.take(np.sort([row for rows in by_site.values() for row in rows[-count:]]))


def column_sets(table: WaterTable) -> Iterator[tuple[str, Dataset]]:
    ions = table.features()
    analytes = optional_columns(table, ["analytes"], ions)
    place = optional_columns(table, ["district", "position"], ions)
    depth = tuple(name for name in ("depth", "elevation") if name in table.values)[:1]
    sets: dict[tuple[str, ...], str] = {}
    for extra, title in [
        ((), "major ions and pH"),
        (analytes, "and further analytes"),
        (place, "and place"),
        (place + depth, "and place and depth"),
        (analytes + place, "and further analytes and place"),
        (analytes + place + depth, "and all of these"),
    ]:
        sets.setdefault(extra, title)
    for extra, title in sets.items():
        yield title, table.as_given(ions + extra)
    completed = attrs.evolve(table, values=with_sums(table.values))
    kit = [name for name in KIT if not np.isnan(completed.column(name)).all()]
    read = completed.as_given(kit)
    yield f"only {', '.join(kit)}", read
    values = with_field_error(read.values, kit, 0)
    yield "the same, with a kit's error", attrs.evolve(read, values=values)


def with_noise(plain: Dataset, names: Sequence[str], seed: int) -> Dataset:
    noise = np.random.default_rng(seed).lognormal(size=(len(plain), len(names)))
    return attrs.evolve(
        plain, columns=(*plain.columns, *names), values=np.hstack([plain.values, noise])
    )


def score(title: str, tables: Sequence[Dataset], splits: Sequence[Split]) -> list[str]:
    methods = {"default": partial(with_recipe, DEFAULT), "forest": forest_with_districts}
    outcomes, rng = [compare(each, splits, methods) for each in tables], np.random.default_rng(0)
    own, other = (np.mean([each.accuracy(method) for each in outcomes]) for method in methods)
    leads = np.concatenate([each.leads(*methods, rng) for each in outcomes])
    low, high = np.percentile(leads, [2.5, 97.5])
    return [title, f"{own:.1f}", f"{other:.1f}", f"{own - other:+.1f} [{low:+.1f}, {high:+.1f}]"]


def measure(path: str, last: int | None, repeats: int) -> None:
    table = read_table(path)
    table = table.take(np.array([bool(source) for source in table.sources]))
    if last and table.sites and table.times is not None:
        table = latest(table, last)
    plain = table.as_given()
    splits = reference_splits(plain, repeats=repeats)
    lines = [score(title, [dataset], splits) for title, dataset in column_sets(table)]
    if len(table) < 100:
        noisy = [with_noise(plain, NOISE, seed) for seed in range(3)]
        lines.append(score("major ions and pH, and five columns of noise", noisy, splits))
    title = f"{Path(path).stem}, {len(table)} rows: % correct"
    print_table(title, ["given", "default", "forest", "lead [95% paired interval]"], lines)


def shuffled(count: int) -> None:
    """Meaningless labels must score by chance. Choosing on all rows shows what a leak gives."""
    plain, found = simulate_mine(40).as_given(), []
    for seed in range(count):
        labels = np.random.default_rng(seed).permutation(["a", "b"] * 20).tolist()
        table = with_noise(attrs.evolve(plain, labels=tuple(labels)), FURTHER, seed + count)
        chosen, splits = columns_used(fit(DEFAULT, table.rows)), reference_splits(table, repeats=1)
        pairs = [
            (DEFAULT, table),
            (load_recipe("default", {"data.use": [*chosen]}), table.select(chosen)),
        ]
        outcomes = (compare(t, splits, {"": partial(with_recipe, recipe)}) for recipe, t in pairs)
        found.append([outcome.accuracy("") for outcome in outcomes])
    means, errors = np.mean(found, axis=0), 1.96 * np.std(found, axis=0, ddof=1) / count**0.5
    ways = ["inside each fold, as `default` does", "on all rows, which leaks"]
    print_table(
        f"{count} shuffles of two labels on 40 simulated rows with {len(FURTHER)} noise analytes",
        ["analytes chosen", "% correct; chance is 50"],
        [[way, f"{m:.1f} ± {e:.1f}"] for way, m, e in zip(ways, means, errors, strict=True)],
    )


def cpu_seconds(folder: str, *arguments: str) -> float:
    """The least of three runs, of which the first compiles the bytecode."""
    spent, env = [], os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=env)
        spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(spent)


def speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        baseline, samples = f"{folder}/baseline.csv", f"{folder}/samples.csv"
        write_simulated(simulate_mine(40, context=True), baseline)
        write_simulated(simulate_inrushes(context=True), samples)
        commands = {
            "identify, four samples": ["identify", baseline, samples],
            "identify, readings": ["identify", baseline, "--sample", "pH=8.6 EC=1900 T=21"],
            "advise": ["advise", baseline],
        }
        yardstick = cpu_seconds(folder, "-c", "import sklearn.ensemble")
        spent = {
            name: cpu_seconds(folder, "-m", "inrush_core", *each) for name, each in commands.items()
        }
    print_table(
        "40 simulated rows with districts, temperature and silica",
        ["command", "CPU seconds", "over `import sklearn.ensemble`"],
        [[name, f"{each:.2f}", f"{each / yardstick:.1f}×"] for name, each in spent.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--last", type=int, help="keep only each site's last samples")
    parser.add_argument("--repeats", type=int, default=3, help="times the folds are drawn")
    parser.add_argument("--shuffles", type=int, default=0, help="run the test for a leak")
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    for path in given.tables:
        measure(path, given.last, given.repeats)
    if given.shuffles:
        shuffled(given.shuffles)
    if given.speed:
        speed()


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        main()

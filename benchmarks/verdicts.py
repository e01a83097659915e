"""How well verdicts hold on any folder of labelled tables.

    python benchmarks/verdicts.py FOLDER [--tables NAME...] [--draws N] [--forest]
    python benchmarks/verdicts.py FOLDER --tables NAME --hazard A,B,C

Each figure is from outer folds, grouped by site, that no fitting or calibration saw. The simulated
mine is measured beside the tables, and goes into the pooled row with them.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import verdict_probes as probes
from suite import TABLE_SUFFIXES, Split, load_suite, reference_splits, small_draws
from verdict_hazards import measure_hazard
from verdict_sites import measure_meaningless_labels, measure_wells

from inrush_core import Array, Dataset, cli, read_dataset
from inrush_water import fit, simulate_mine
from inrush_water.chemistry.ions import MAJOR_IONS

SIMULATED = "simulated mine"
TABLES = {
    "Genuine samples": ["identified", "right", "coverage", "set size", "mixed", "unknown"],
    "Wrongly identified": ["unseen source", "Cl, SO4 swapped", "Ca, Mg swapped", "acid, unwarned"],
    "Consistency": ["contradictions", "strange found", "accuracy", "log loss", "forest's loss"],
    "Blends": [
        "35% identified",
        "35% mixed",
        "misassigned",
        "NNLS",
        "interval holds",
        "limit holds",
    ],
}
Figures = dict[str, Array]
"""A value for each verdict that a figure is the mean of."""


def measure(data: Dataset, splits: Sequence[Split], recipe: str, forest: bool) -> Figures:
    records: dict[str, list[Array]] = defaultdict(list)
    for number, split in enumerate(splits):
        train, test = data.take(split.train), data.take(split.test)
        fitted = fit(probes.water(train), recipe=recipe)
        for scores in (
            probes.genuine(fitted, test),
            probes.spoilt(fitted, test),
            probes.blended(fitted, test, number),
            probes.strange(fitted),
            probes.forest(train, test) if forest else {},
        ):
            for name, values in scores.items():
                records[name].append(values)
    figures = {name: np.concatenate(parts) for name, parts in records.items()}
    # As often as each sample was tested above, so that tables weigh alike in every pooled figure.
    repeats = max(1, len(figures["identified"]) // len(data))
    return figures | {"unseen source": np.repeat(probes.unseen(data, recipe), repeats)}


def print_figures(results: dict[str, Figures]) -> None:
    names = {name for figures in results.values() for name in figures}
    pooled = {n: np.concatenate([each[n] for each in results.values() if n in each]) for n in names}

    def cell(figures: Figures, name: str) -> str:
        values = figures.get(name, np.zeros(0))
        count = f" of {len(values)}" if name == "right" else ""
        return f"{values.mean():.3f}{count}" if len(values) else "-"

    for title, columns in TABLES.items():
        rows = (results | {"pooled": pooled}).items()
        print()
        cli.print_table(
            [title, *columns], ([table, *(cell(each, n) for n in columns)] for table, each in rows)
        )


def print_sites(suite: dict[str, Dataset], recipe: str) -> None:
    print()
    cli.print_table(
        [
            "Repeat samples of one simulated water, meaningless labels",
            "identified",
            "accuracy claimed",
        ],
        (
            [layout, f"{said:.1f} of 40", f"{claimed:.3f}"]
            for layout, (said, claimed) in measure_meaningless_labels(recipe).items()
        ),
    )
    wells = {name: found for name, data in suite.items() if (found := measure_wells(data, recipe))}
    if wells:
        print()
        cli.print_table(
            ["21 wells of 5 samples", "claimed with sites", "without", "excess"],
            ([name, f"{a:.3f}", f"{b:.3f}", f"{b - a:.3f}"] for name, (a, b) in wells.items()),
        )


def path_of(folder: str, name: str) -> Path:
    return next(p for p in Path(folder).iterdir() if p.stem == name and p.suffix in TABLE_SUFFIXES)


def print_hazard(path: Path, members: str, recipe: str, repeats: int) -> None:
    cli.print_table(
        [path.stem, "main or unlikely", "right", "hazard called unlikely"],
        (
            [method, *(f"{each:.3f}" for each in figures)]
            for method, figures in measure_hazard(path, members, recipe, repeats).items()
        ),
    )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--tables", nargs="+", default=(), help="file names without their suffix")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--repeats", type=int, help="of the folds; by default 5 below 100 rows")
    parser.add_argument("--draws", type=int, help="this many 40-row baselines in place of folds")
    parser.add_argument("--forest", action="store_true", help="add a random forest's log loss")
    parser.add_argument(
        "--hazard", metavar="A,B", help="measure calls on these sources as one hazard"
    )
    parser.add_argument("--only", choices=["verdicts", "sites"], help="leave the other part out")
    given = parser.parse_args(arguments)
    suite = load_suite(given.folder, given.tables)
    if given.hazard:
        for name in suite:
            print_hazard(
                path_of(given.folder, name), given.hazard, given.recipe, given.repeats or 1
            )
        return
    if given.only != "sites":
        results = {}
        for name, data in (suite | {SIMULATED: simulate_mine().as_given()}).items():
            if set(MAJOR_IONS) <= set(data.columns):
                data = data.select(MAJOR_IONS).labelled()
            if given.draws:
                splits = list(small_draws(data, given.draws)) if len(data) > 50 else []
            else:
                splits = reference_splits(data, repeats=given.repeats)
            if splits:
                cli.print_notes([f"{name}: {len(data)} rows, {len(splits)} splits"])
                results[name] = measure(data, splits, given.recipe, given.forest)
        print_figures(results)
    if given.only != "verdicts":
        print_sites(
            {name: read_dataset(path_of(given.folder, name)) for name in suite}, given.recipe
        )


if __name__ == "__main__":
    main()

"""Calls on a hazard, from all of a table's columns, beside a random forest on the same folds."""

from pathlib import Path

import attrs
import numpy as np
from suite import reference_splits
from verdict_probes import forest_probabilities

from inrush_core import Array, Dataset
from inrush_water import FittedBaseline, WaterTable, identify, read_table
from inrush_water.verdict.rules import MAIN, POSSIBLE, UNLIKELY

SURE = 0.85
"""The forest calls a hazard the main water above this probability, and unlikely below the rest."""


def measure_hazard(
    path: Path, members: str, recipe: str, repeats: int
) -> dict[str, tuple[float, float, float]]:
    """The share called main or unlikely, how often rightly, and the share of it missed."""
    table = read_table(path)
    table = table.take(np.array([bool(source) for source in table.sources]))
    ours, forest, truth = [], [], []
    for split in reference_splits(table.as_given(), repeats=repeats):
        train, test = table.take(split.train), table.take(split.test)
        result = identify(train, test, recipe=recipe, groups={"hazard": members}, hazards="hazard")
        baseline = result.baseline
        names = baseline.knowledge.groups["hazard"]
        known, new = (_with_districts_apart(each, baseline) for each in (train, test))
        chance = forest_probabilities(known, new)[:, np.isin(known.sources, names)].sum(axis=1)
        ours.append(result.answers.calls[:, 0])
        forest.append(np.select([chance >= SURE, chance <= 1 - SURE], [MAIN, UNLIKELY], POSSIBLE))
        truth.append(np.isin(test.sources, names))
    is_hazard = np.concatenate(truth)
    methods = {"inrush": ours, "random forest": forest}
    return {name: _figures(np.concatenate(calls), is_hazard) for name, calls in methods.items()}


def _with_districts_apart(table: WaterTable, baseline: FittedBaseline) -> Dataset:
    """The baseline's features, with a column of 0 and 1 for each district."""
    data = table.as_given([name for name in baseline.features if name != "district"])
    names = sorted(filter(None, set(baseline.table.districts or ())))
    marks = [[district == name for name in names] for district in table.districts or table.ids]
    values = np.column_stack([data.values, np.array(marks).reshape(len(table), -1)])
    return attrs.evolve(data, columns=(*data.columns, *names), values=values)


def _figures(calls: Array, is_hazard: Array) -> tuple[float, float, float]:
    called = (calls == MAIN) | (calls == UNLIKELY)
    right = ((calls == MAIN) == is_hazard)[called]
    missed = calls[is_hazard] == UNLIKELY
    return float(called.mean()), float(right.mean()) if len(right) else np.nan, float(missed.mean())

"""What `identify`, `monitor` and a mine file do alike with the baseline and samples given."""

from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import attrs

from inrush_core import ReadOptions, Recipe, is_model_file
from inrush_water.api.results import FittedBaseline
from inrush_water.findings import refuse
from inrush_water.samples.table import WaterTable
from inrush_water.sheets import TableLike, pair
from inrush_water.storage.models import load_baseline
from inrush_water.verdict.baseline import Choice
from inrush_water.verdict.knowledge import Knowledge
from inrush_water.verdict.resemblance import conserved

T = TypeVar("T")


def paths(*given: object) -> tuple[Path, ...]:
    """The files among these, which no output may replace."""
    return tuple(Path(each).absolute() for each in given if isinstance(each, str | PathLike))


def loaded_if_model(given: T) -> T | FittedBaseline:
    if isinstance(given, str | Path) and is_model_file(given):
        return attrs.evolve(load_baseline(given, FittedBaseline), inputs=paths(given))
    return given


def named_tracers(saved: FittedBaseline) -> tuple[str, ...]:
    """The tracers that the user chose for it; none if it has the usual ones."""
    return () if saved.tracers == conserved(saved.classifier.core) else saved.tracers


def lone_sources(saved: FittedBaseline) -> set[str]:
    """Those that were set aside for having one site, and not at the user's wish."""
    return set(saved.aside.names) - set(saved.aside.excluded)


def fit_table(
    table: WaterTable, recipe: Recipe, inputs: tuple[Path, ...], knowledge: Knowledge, **wishes: Any
) -> FittedBaseline:
    """`wishes` are the further arguments of `Choice.of`."""
    choice = Choice.of(table, recipe, knowledge=knowledge, **wishes)
    return attrs.evolve(FittedBaseline.of(choice, recipe, knowledge), inputs=inputs, written=table)


def read_samples(table: TableLike, options: ReadOptions, of_baseline: ReadOptions) -> WaterTable:
    if isinstance(table, WaterTable):
        return table
    if isinstance(table, str | Path) and is_model_file(table):
        raise refuse("model_as_samples", file=str(table))
    return pair.read_samples(table, options, of_baseline)

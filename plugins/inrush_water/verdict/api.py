"""`identify`, `fit` and `demo`, as Python functions."""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import attrs
import numpy as np

from inrush_core import (
    DataError,
    InrushError,
    Overrides,
    ReadOptions,
    RecipeLike,
    is_model_file,
    load_recipe,
    with_features,
)
from inrush_water.language import Message
from inrush_water.sheets import read_table
from inrush_water.table import WaterTable
from inrush_water.verdict.answers import answer
from inrush_water.verdict.baseline import CONFIDENCE, FittedBaseline
from inrush_water.verdict.identification import Identification
from inrush_water.verdict.storage import load_baseline

TableLike = str | Path | WaterTable


def identify(
    baseline: TableLike | FittedBaseline,
    samples: TableLike | None = None,
    *,
    recipe: RecipeLike | None = None,
    overrides: Overrides | None = None,
    confidence: float = CONFIDENCE,
    sources: Sequence[str] = (),
    tracers: Sequence[str] = (),
    options: ReadOptions | None = None,
    sample_options: ReadOptions | None = None,
) -> Identification:
    """Say where each sample's water comes from, and how far that can be trusted.

    `baseline` is a table of labelled samples, a saved model or the result of `fit`. Without
    `samples`, its unlabelled rows are identified. A source is a candidate unless it is ruled out
    at `confidence`. `sample_options` stand in for `options` in reading the samples. The other
    arguments are those of `fit`.
    """
    if not 0.5 <= confidence <= 0.999:
        raise InrushError(
            f"the confidence must be from 0.5 to 0.999, such as 0.9, not {confidence}"
        )
    options = options or ReadOptions()
    inputs = _paths(baseline, samples, recipe)
    known = _open(baseline, options)
    if samples is None:
        known, new = _part_unlabelled(known)
    else:
        new = _read(samples, sample_options or options)
    if not len(new):
        raise DataError(f"{new.origin}: has no samples to identify")
    fitted = _fitted(known, recipe, overrides, sources, tracers, options, _paths(baseline, recipe))
    if not set(fitted.features) & set(new.values):
        raise DataError(f"{new.origin}: has no column for any of {', '.join(fitted.features)}")
    answers = answer(fitted, new, confidence)
    return Identification(fitted, new, confidence, answers, (*inputs, *fitted.inputs))


def fit(
    table: TableLike | FittedBaseline,
    *,
    recipe: RecipeLike | None = None,
    overrides: Overrides | None = None,
    sources: Sequence[str] = (),
    tracers: Sequence[str] = (),
    options: ReadOptions | None = None,
) -> FittedBaseline:
    """Fit, validate and calibrate a recipe on a table's labelled rows.

    `recipe` is by default "default", or a saved model's own; `overrides` are as for `--set`.
    `sources` keeps only those in the baseline, and `tracers` are the analytes that mixtures are
    worked out from. A saved model is fitted again only if one of these is given.
    """
    options = options or ReadOptions()
    known = _open(table, options)
    return _fitted(known, recipe, overrides, sources, tracers, options, _paths(table, recipe))


def demo() -> Identification:
    """Identify four simulated samples from the baseline of a simulated mine."""
    with resources.as_file(resources.files("inrush_specs") / "example") as folder:
        return identify(folder / "simulated_baseline.csv", folder / "simulated_samples.csv")


def _paths(*given: object) -> tuple[Path, ...]:
    return tuple(Path(each).absolute() for each in given if isinstance(each, str | Path))


def _read(table: TableLike, options: ReadOptions) -> WaterTable:
    if isinstance(table, WaterTable):
        return table
    if is_model_file(table):
        raise DataError(f"{table} is a saved model; give it first, and the samples after it")
    return read_table(table, options, tolerant=True)


def _open(
    baseline: TableLike | FittedBaseline, options: ReadOptions
) -> WaterTable | FittedBaseline:
    if isinstance(baseline, FittedBaseline):
        return baseline
    if not isinstance(baseline, WaterTable) and is_model_file(baseline):
        return load_baseline(baseline)
    return _read(baseline, options)


def _part_unlabelled(known: WaterTable | FittedBaseline) -> tuple[WaterTable, WaterTable]:
    if isinstance(known, FittedBaseline):
        raise DataError("a fitted model holds no samples to identify; give a table of them too")
    unlabelled = np.array([not source for source in known.sources], dtype=bool)
    if not unlabelled.any():
        raise DataError(
            f"{known.origin}: every row has a source, so there is nothing to identify. Give a "
            "table of samples too, or leave their source blank"
        )
    return known.take(~unlabelled), known.take(unlabelled)


def _fitted(
    known: WaterTable | FittedBaseline,
    recipe: RecipeLike | None,
    overrides: Overrides | None,
    sources: Sequence[str],
    tracers: Sequence[str],
    options: ReadOptions,
    inputs: tuple[Path, ...],
) -> FittedBaseline:
    if isinstance(known, FittedBaseline):
        if not (recipe or overrides or sources or tracers or options.use or options.only):
            return known
        recipe, inputs = recipe or known.recipe, (*inputs, *known.inputs)
        if not tracers and known.tracers != known.judge.screen.features:
            tracers = known.tracers
        notes = (*known.table.notes, Message("verdict.refitted_model"))
        known = attrs.evolve(known.table, notes=notes)
    chosen, _ = with_features(load_recipe(recipe or "default", overrides), options)
    return FittedBaseline.of(known, chosen, sources, tracers, inputs)

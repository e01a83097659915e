"""Tables in and reports out, through whichever plugins offer them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import attrs

from inrush_core.data.dataset import Dataset, ReadOptions
from inrush_core.errors import DataError, PluginError
from inrush_core.messages import tr
from inrush_core.plugin.registry import default_registry
from inrush_core.recipe.files import RecipeLike, load_recipe
from inrush_core.recipe.schema import Data, Recipe

TableLike: TypeAlias = str | Path | Dataset | Any
"""A table's path, a `Dataset`, or what a reader takes from memory: a DataFrame, a `WaterTable`."""


def read_dataset(path: TableLike, options: ReadOptions | None = None) -> Dataset:
    """Read a table of samples, through the first installed reader that takes it."""
    options, call = options or ReadOptions(), default_registry().call
    if isinstance(path, Dataset):
        return _with_columns(path, options)
    dataset: Dataset | None
    if isinstance(path, str | os.PathLike):
        name, path = os.fspath(path), Path(path)
        dataset = call("reader", "inrush_read_table", path=path, options=options)
    else:
        name = type(path).__name__
        dataset = call("reader", "inrush_read_frame", frame=path, options=options)
    if dataset is None:
        raise PluginError(tr("no installed reader takes {path}", path=name), code="no_reader")
    if options.only and len(dataset.columns) > len({*options.only, *options.use}):
        dataset = dataset.select(chosen_columns(options, dataset.columns))  # the reader did not
    own: Dataset = attrs.evolve(dataset)  # a reader may hand out one object twice
    object.__setattr__(own, "read_from", (path, options))
    return own


def _with_columns(dataset: Dataset, options: ReadOptions) -> Dataset:
    """With the features that the options name, read again if the table is still as it was."""
    if dataset.read_from:
        table, own = dataset.read_from
        wanted = _merged(options, own, only=options.only or own.only)
        if wanted == own:
            return dataset
        there = not isinstance(table, Path) or table.exists()
        if there and read_dataset(table, own).digest == dataset.digest:
            return read_dataset(table, wanted)
    return dataset.select(chosen_columns(options, dataset.columns))


def read_header(header: str) -> tuple[str, float]:
    """The name that the readers give a column with this header, and the factor to their unit."""
    return default_registry().call("reader", "inrush_read_header", header=header) or (header, 1.0)


def named_columns(asked: Data | ReadOptions, columns: tuple[str, ...]) -> tuple[str, ...]:
    """What `only` and `use` name, which they may spell as a sheet does, as the columns spell it."""
    names = (
        name if name in columns else read_header(name)[0] for name in (*asked.only, *asked.use)
    )
    return tuple(dict.fromkeys(names))


def chosen_columns(asked: Data | ReadOptions, columns: tuple[str, ...]) -> tuple[str, ...]:
    """All the columns, unless `only` names some. Each that `use` names must be there."""
    named = named_columns(asked, columns)
    for name in named:
        if name not in columns:
            raise DataError(
                tr(
                    "the recipe asks for the column '{name}', which is not among those that were "
                    "given: {columns}",
                    name=name,
                    columns=columns,
                ),
                code="no_such_column",
            )
    return named if asked.only else columns


def _merged(asked: Data | ReadOptions, options: ReadOptions, only: Iterable[str]) -> ReadOptions:
    use = tuple(dict.fromkeys([*asked.use, *options.use]))
    optional = tuple(dict.fromkeys([*asked.optional, *options.optional]))
    return attrs.evolve(options, use=use, only=tuple(only), optional=optional)


def with_features(recipe: RecipeLike, options: ReadOptions | None) -> tuple[Recipe, ReadOptions]:
    """Both, each naming the features that either named, so the completed recipe stands alone."""
    recipe, options = load_recipe(recipe), options or ReadOptions()
    options = _merged(recipe.data, options, only=options.only or recipe.data.only)
    data = Data(use=options.use, only=options.only, optional=options.optional)
    return attrs.evolve(recipe, data=data), options


def read_test(test: TableLike, options: ReadOptions) -> Dataset:
    """A second table, read as the first was; but the first one's sheet is its own."""
    return read_dataset(test, attrs.evolve(options, sheet=None))


def read_for(
    recipe: RecipeLike,
    data: TableLike,
    options: ReadOptions | None = None,
    test: TableLike | None = None,
) -> tuple[Recipe, Dataset]:
    """A recipe that names its features, and the labelled rows with those features."""
    recipe, options = with_features(recipe, options)
    dataset = read_dataset(data, options)
    if test is not None:
        dataset = dataset.with_test(read_test(test, options))
    return recipe, dataset.labelled()


def write_report(kind: str, result: object, path: str | Path, language: str | None = None) -> None:
    arguments = {"kind": kind, "result": result, "path": Path(path), "language": language}
    if not default_registry().call("report", "inrush_write_report", **arguments):
        raise PluginError(
            tr("no installed plugin writes a {kind} report", kind=kind), code="no_report_writer"
        )

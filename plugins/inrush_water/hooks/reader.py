"""Lets the framework read lab sheets, and DataFrames and single headers by the same rules."""

from pathlib import Path

from inrush_core import Dataset, ReadOptions, hookimpl
from inrush_water.features.offered import optional_columns
from inrush_water.samples.table import WaterTable
from inrush_water.sheets import TableLike, choose_features, read_table
from inrush_water.sheets.any_table import ForOtherReaders
from inrush_water.sheets.features import header_factor
from inrush_water.sheets.files.data_frame import DataFrame
from inrush_water.sheets.files.source import Upload
from inrush_water.verdict.sites import with_sites


@hookimpl(trylast=True)
def inrush_read_table(path: Path, options: ReadOptions) -> Dataset | None:
    return _read(path, options)


@hookimpl(trylast=True)
def inrush_read_frame(frame: object, options: ReadOptions) -> Dataset | None:
    return _read(frame, options) if isinstance(frame, WaterTable | Upload | DataFrame) else None


@hookimpl(trylast=True)
def inrush_read_header(header: str) -> tuple[str, float] | None:
    return header_factor(header)


def _read(source: TableLike, options: ReadOptions) -> Dataset | None:
    if isinstance(options, ForOtherReaders):
        return None
    table = source if isinstance(source, WaterTable) else read_table(source, options)
    features = choose_features(table, options.use, options.only)
    optional = optional_columns(table, () if options.only else options.optional, features)
    # On two or three chosen columns, unrelated waters would pass for repeats of one site.
    return with_sites(table, table.features() or features).as_given(features + optional)

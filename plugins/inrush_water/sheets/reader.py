"""From a file to a table of analyses. So far: UTF-8 CSV files with canonical headers."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inrush_core import DataError, ReadOptions, suggest
from inrush_water.table import WaterTable


def _number(text: str) -> float:
    if text.startswith("<"):
        return float(text[1:]) / 2
    return 0.0 if text in ("ND", "BDL") else float(text or "nan")


def read_table(
    path: str | Path, options: ReadOptions | None = None, *, tolerant: bool = False
) -> WaterTable:
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            columns = {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
        texts = {name: columns.pop(name, None) for name in ("sample", "source", "site", "date")}
        values = {name: np.array([_number(c) for c in cells]) for name, cells in columns.items()}
    except (OSError, ValueError) as error:
        raise DataError(f"{path}: {error}") from error
    if "Na" in values:
        values["Na+K"] = values["Na"] + np.nan_to_num(values.get("K", 0))
    count = len(next(iter(values.values())))
    return WaterTable(
        ids=tuple(texts["sample"] or map(str, range(1, count + 1))),
        sources=tuple(label or None for label in texts["source"] or [""] * count),
        values=values,
        sites=tuple(site or None for site in texts["site"]) if texts["site"] else None,
        origin=Path(path).name,
    )


def choose_features(
    table: WaterTable, use: Sequence[str] = (), only: Sequence[str] = ()
) -> tuple[str, ...]:
    for name in (*use, *only):
        if name not in table.values:
            raise DataError(f"{table.origin}: no column '{name}'; {suggest(name, table.values)}")
    return table.features(use, only)

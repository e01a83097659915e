"""The names, labels and dates in columns of text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import attrs
import numpy as np

from inrush_core import Array
from inrush_water.samples.table import Labels
from inrush_water.sheets.layout.frame import Column
from inrush_water.sheets.ledger import listing, quote
from inrush_water.sheets.values.record import Record
from inrush_water.sheets.words.cells import NO_RESULT
from inrush_water.sheets.words.dates import read_days, seconds_of
from inrush_water.sheets.words.vocabulary import INVISIBLE, is_a

_HIDDEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
# The two ways in which a CSV file keeps a spreadsheet from changing text: '=A1 and ="001".
_PROTECTED = re.compile(r"""'(\s*[=+\-@].*)|="(.*)" """.strip())


class Roles(NamedTuple):
    ids: tuple[str, ...]
    names: Sequence[str | None]
    """The ids that are the samples' own."""
    sources: Labels
    sites: Labels | None
    districts: Labels | None
    times: Array | None


def read_roles(columns: Mapping[str, Column], count: int, record: Record) -> Roles:
    for column in columns.values():
        if NO_RESULT in column.cells:
            raise record.refusal("formula", **column.place(column.cells.index(NO_RESULT)))
    sources = _read_labels(columns["source"], record) if "source" in columns else (None,) * count
    sites = districts = times = None
    if site := columns.get("site"):
        site = _filled_down(site, sources, record)
        sites = _read_labels(site, record)
    if district := columns.get("district"):
        labels = _read_labels(_filled_down(district, (None,) * count, record), record)
        districts = tuple(label and unicodedata.normalize("NFKC", label) for label in labels)
    named = columns.get("sample") or site
    ids = _read_ids(named.cells) if named else tuple(map(str, range(1, count + 1)))
    # Ids that were borrowed from the sites repeat whenever a site is sampled again.
    if "sample" in columns and len(set(ids)) < len(ids):
        record.note("same_id", ids=listing(id for id, uses in Counter(ids).items() if uses > 1))
    if "date" in columns:
        times = _read_times(columns["date"], columns.get("time"), record)
    return Roles(ids, _own_names(columns.get("sample"), ids), sources, sites, districts, times)


def read_texts(columns: Iterable[Column]) -> dict[str, Labels]:
    texts = {}
    for column in columns:
        cleaned = {cell: _clean(cell) or None for cell in set(column.cells)}
        if any(cleaned.values()):
            header = quote(column.header) or f"@{column.position}"
            texts[header] = tuple(map(cleaned.__getitem__, column.cells))
    return texts


def _filled_down(column: Column, sources: Labels, record: Record) -> Column:
    """Where most names have a blank under them and none has itself, a blank means "as above"."""
    cells = list(map(str.strip, column.cells))
    below = [under for cell, under in zip(cells, [*cells[1:], None], strict=True) if cell]
    if (
        not cells[0]
        or 2 * below.count("") < len(below)
        or any(a and a == b for a, b in pairwise(cells))
    ):
        return column
    rows = [row for row, cell in enumerate(cells) if not cell and sources[row] == sources[row - 1]]
    for row in rows:
        cells[row] = cells[row - 1]
    if count := sum(bool(cells[row]) for row in rows):
        record.note("filled_down", header=quote(column.header), count=count)
    return attrs.evolve(column, cells=cells)


def _read_times(column: Column, clock: Column | None, record: Record) -> Array:
    """A date that is unclear is left out, with a note."""
    days = read_days(dict.fromkeys(column.cells), column.header)
    if unread := [cell for cell, day in days.items() if not day and not is_a("missing", cell)]:
        record.note("dates", header=quote(column.header), values=listing(unread, 4))
    numbers = {cell: number for number, cell in enumerate(days)}
    times = np.array(list(days.values()), "M8[s]")[list(map(numbers.__getitem__, column.cells))]
    seconds = cache(seconds_of)
    of_day = np.array(list(map(seconds, column.cells)))
    if clock:
        of_day = np.where(of_day, of_day, list(map(seconds, clock.cells)))
    whole: Array = times + of_day.astype("m8[s]")
    return whole


def _clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(_HIDDEN.sub("", cell).strip(INVISIBLE).split()))
    protected = _PROTECTED.fullmatch(text)
    return protected[protected.lastindex or 0] if protected else text


def _read_ids(cells: Sequence[str]) -> tuple[str, ...]:
    """Names as written. A sample without one takes its number in the table."""
    joined = "".join(cells)
    is_plain = joined.isprintable() and unicodedata.is_normalized("NFC", joined)
    if not is_plain or any(char in joined for char in " '="):
        cells = list(map(_clean, cells))
    if not all(cells):
        cells = [cell or f"#{number}" for number, cell in enumerate(cells, 1)]
    return tuple(cells)


def _own_names(column: Column | None, ids: Sequence[str]) -> list[str | None]:
    """The ids that are names. The next sheet will have its own 1, 2, 3 under 序号 or No."""
    counts_rows = column and (column.heading.rank or not column.meaning)
    if not column or (counts_rows and all(id.isdecimal() and len(id) < 4 for id in ids[:3])):
        return [None] * len(ids)
    return [id if cell.strip() else None for id, cell in zip(ids, column.cells, strict=True)]


def _read_labels(column: Column, record: Record) -> tuple[str | None, ...]:
    """Labels that differ only in spacing or width take the commonest spelling."""
    cells = column.cells
    if dittos := {cell for cell in set(cells) if len(cell) < 8 and is_a("ditto", cell)}:
        cells = list(cells)
        for row in range(1, len(cells)):
            if cells[row] in dittos:
                cells[row] = cells[row - 1]
        record.note("ditto", header=quote(column.header), marks=listing(sorted(dittos)))

    counts = Counter(cells)
    spellings: dict[str, str] = {}
    labels: dict[str, str | None] = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell.strip())):
        text = _clean(cell)
        if not text or text == "NA" or is_a("unlabelled", text):
            labels[cell] = None
        else:
            bare = unicodedata.normalize("NFKC", text).replace(" ", "")
            labels[cell] = spellings.setdefault(bare, text)
    if column.meaning == "source":
        _note_labels(labels, counts, record)
    return tuple(map(labels.__getitem__, cells))


def _note_labels(labels: dict[str, str | None], counts: Counter[str], record: Record) -> None:
    if marks := sorted({_clean(cell) for cell, label in labels.items() if not label} - {""}):
        record.note("unlabelled", marks=listing(marks))
    if joined := sorted(
        {label for cell, label in labels.items() if label and label != _clean(cell)}
    ):
        record.note("spacing", labels=listing(joined))
    by_case: dict[str, list[str]] = {}
    for label in sorted(set(filter(None, labels.values()))):
        by_case.setdefault(label.casefold().replace(" ", ""), []).append(label)
    for alike in by_case.values():
        if len(alike) > 1:
            record.note("case", labels=listing(f"'{label}'" for label in alike))
    once = [counts[cell] == 1 for cell, label in labels.items() if label]
    if len(once) > 1 and all(once) and counts[""] >= len(once):
        record.note("written_once")

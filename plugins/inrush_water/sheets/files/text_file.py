"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from inrush_water.sheets import limits
from inrush_water.sheets.files.grid import Grid, check_size
from inrush_water.sheets.files.typed import split_pairs
from inrush_water.sheets.ledger import refusal
from inrush_water.sheets.words.cells import looks_numeric
from inrush_water.sheets.words.headings import read_heading

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
DELIMITERS = ",;\t|， "
SAMPLE_CHARACTERS = 20_000

_FIGURE = re.compile(r"(?<![\w.-])\d[\d.]*(?![\w.-])")
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\0-/;]*")


def read_text(origin: str, data: bytes) -> Grid:
    text = _decode(origin, data).rstrip("\x1a")
    if text.lstrip()[:15].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf")):
        raise refusal("not_a_table", file=origin)
    lines = max(text.count("\n"), text.count("\r"))
    check_size(origin, lines, 1)
    if pairs := _as_pairs(text):
        return Grid(origin, pairs, sheet="")
    delimiter = max(DELIMITERS, key=lambda each: _fit(text[:SAMPLE_CHARACTERS], each))
    check_size(origin, lines, text.count(delimiter) // (lines + 1) if delimiter != " " else 1)
    rows: list[list[str]] = []
    try:
        rows.extend(_records(text, delimiter))
    except csv.Error:
        raise refusal("open_quote", file=origin, row=len(rows) + 1) from None
    check_size(origin, len(rows), max(map(len, rows), default=0))
    if '"' in text:
        _refuse_swallowed_rows(origin, rows, delimiter)
    return Grid(origin, rows)


def _decode(origin: str, data: bytes) -> str:
    import chardet

    # The detector is made for prose. Among numbers, a few labels repeated down a column mislead
    # it, so it is shown each word that is not ASCII once. UTF-16 has no such words.
    words = b"" if b"\0" in data else b" ".join(dict.fromkeys(_NOT_ASCII.findall(data)))
    # A µS/cm or two, in GBK or cp1252, would pass for Big5.
    known = ENCODINGS + ["big5"] * (sum(byte > 127 for byte in words[:200]) > 7)
    encoding = chardet.detect(words or data, include_encodings=known)["encoding"]
    if encoding is None:
        raise refusal("not_a_table", file=origin)
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise refusal("encoding", file=origin) from None


def _as_pairs(text: str) -> list[list[str]]:
    """The rows of a note in which most figures follow an analyte's name and a colon."""
    if len(text) > SAMPLE_CHARACTERS or not re.search("[=＝:：]", text):
        return []
    rows = [row for line in text.splitlines() for row in split_pairs(line)]
    named = sum(len(row) == 2 and bool(read_heading(row[0]).analyte) for row in rows)
    others = sum(len(row) == 1 and len(_FIGURE.findall(row[0])) > 1 for row in rows)
    return [[*row, ""][:2] for row in rows] if named > 2 * others + 1 else []


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _fit(sample: str, delimiter: str) -> float:
    """How many numbers and known headers a delimiter sets free. Spaces are a last resort."""
    if delimiter not in sample:
        return 0
    rows = islice(_records(sample, delimiter), limits.HEADER_WITHIN_ROWS)
    cells = (cell for row in rows if len(row) > 1 for cell in row)
    count = sum(
        1 if looks_numeric(cell) else 3 * bool(read_heading(cell).meaning) for cell in cells
    )
    return count / 3 if delimiter == " " else count


def _refuse_swallowed_rows(origin: str, rows: list[list[str]], delimiter: str) -> None:
    """A stray quotation mark makes one cell of all the lines up to the next."""
    for number, row in enumerate(rows, 1):
        joined = "".join(row)
        if "\n" in joined or "\r" in joined:
            for cell in row:
                swallowed = sum(map(looks_numeric, cell.split(delimiter)))
                if ("\n" in cell or "\r" in cell) and swallowed >= 2 and delimiter != " ":
                    raise refusal("open_quote", file=origin, row=number)

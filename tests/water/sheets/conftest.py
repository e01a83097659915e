import csv
import io

import pytest
import xlsxwriter

from inrush_core import ReadOptions
from inrush_water.sheets import read_table


@pytest.fixture
def read(tmp_path):
    """Read text as a CSV file; keywords are the reading options."""

    def read(text, tolerant=False, **options):
        path = tmp_path / "lab.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, ReadOptions(**options), tolerant=tolerant)

    return read


@pytest.fixture
def workbook(tmp_path):
    """Save CSV texts as the sheets of lab.xlsx, with numbers as numbers."""

    def workbook(merges=(), hidden=(), **sheets):
        path = tmp_path / "lab.xlsx"
        with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
            for name, text in sheets.items():
                sheet = book.add_worksheet(name)
                for cells in merges:
                    sheet.merge_range(cells, "")
                for number, row in enumerate(csv.reader(io.StringIO(text))):
                    sheet.write_row(number, 0, row)
                if name in hidden:
                    sheet.hide()
        return path

    return workbook

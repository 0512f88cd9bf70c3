"""Load each sheet of an xlsx workbook, with openpyxl."""

from contextlib import closing
from typing import Any

import pandas as pd

from dopascope.files.load.cells import decimal_of
from dopascope.files.load.grid import HEAD_ROWS, find_header, tabulate
from dopascope.files.reading import File, Reading
from dopascope.files.table import Table


def load(file: File, reading: Reading) -> list[Table]:
    import openpyxl

    with file.open() as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            return [table for sheet in book.worksheets for table in _table(sheet, file, reading)]


def _table(sheet: Any, file: File, reading: Reading) -> list[Table]:
    # pandas would pad the sheet out to its farthest cell before its size could be refused.
    sheet.reset_dimensions()
    rows: list[list[object]] = []
    width = 1
    for row in sheet.iter_rows(values_only=True):
        width = max(width, len(row))
        reading.require_cells(file, len(rows), width + 4)
        rows.append([c if c is None or isinstance(c, int | float) else str(c) for c in row])
    head = [["" if cell is None else str(cell) for cell in row] for row in rows[:HEAD_ROWS]]
    above, start = find_header([row + [""] * (width - len(row)) for row in head], file, reading)
    typed = (cell for row in rows[start:HEAD_ROWS] for cell in row if isinstance(cell, str))
    decimal = decimal_of(typed, reading.recipe.decimal)
    return tabulate(file, sheet.title, above, pd.DataFrame(rows[start:]), start, decimal, reading)

"""Find the table in a grid of cells: below any titles, and without summaries or empty rows."""

import re

import numpy as np
import pandas as pd

from dopascope.arrays import Bools
from dopascope.files import headings
from dopascope.files.headings import means, unit_of
from dopascope.files.load.cells import MISSING, is_number, parse, to_number
from dopascope.files.reading import File, Reading
from dopascope.files.table import Column, Table, is_even, named_apart
from dopascope.files.text import counted, tidy

HEAD_ROWS = 100
_LABEL_COLUMNS = 8
Grid = list[list[str]]
_KNOWN = "|".join([headings.LABEL, headings.TIME, headings.EVENT, headings.DFF, "onset"])
_ONLY_A_HEADING = "(subject|mouse|animal|session|condition)( id)?|id|trial( type)?"
_UNIT = re.compile(r"(?i)[(\[]?(m?s|sec|seconds|min|m?v|%|hz|z|a\.?u\.?|-|df/f)[)\]]?")


def find_header(head: Grid, file: File, reading: Reading) -> tuple[Grid, int]:
    """The rows down to the headings, if there are any, and how many rows precede the data."""
    width = max(map(len, head), default=0)
    grid = [[tidy(cell) for cell in row] + [""] * (width - len(row)) for row in head]
    end = reading.recipe.header_row if file.key == "file" else None
    if end is None:
        end = _header_end(grid)
    above = grid[:end]
    below = next((i for i in range(end, len(grid)) if any(grid[i])), None)
    if above and below and all(_UNIT.fullmatch(cell) for cell in grid[below] if cell):
        pairs = zip(above[-1], grid[below], strict=True)
        above[-1] = [
            f"{name} ({unit})" if unit_of(unit) and not unit_of(name) else name
            for name, unit in pairs
        ]
        end = below + 1
    return above, end


def _header_end(grid: Grid) -> int:
    if not any(map(any, grid)):
        return 0
    number = np.array([[is_number(cell) for cell in row] for row in grid])
    word = np.array([[cell.lower() not in MISSING for cell in row] for row in grid]) & ~number
    rows = np.flatnonzero((number | word).any(axis=1))
    if not number.any():
        return int(rows[0]) + 1
    # Titles and headings lie above the last rows, which show the columns that hold numbers.
    with_numbers = np.flatnonzero(number.any(axis=1))
    late = with_numbers[len(with_numbers) // 2 :]
    numeric = number[late].sum(axis=0) > word[late].sum(axis=0)
    numeric |= number.any(axis=0) & ~(number | word)[late].any(axis=0)
    filled = (number | word).sum(axis=1)
    rows = rows[2 * filled[rows] > np.median(filled[late])]
    is_data = number.any(axis=1) & ~(word & numeric).any(axis=1)
    first = next((int(row) for row in rows if is_data[row]), len(grid))

    def known(row: int, pattern: str = _KNOWN) -> int:
        return sum(means(pattern, grid[row][i]) for i in np.flatnonzero(word[row])[:50])

    if first < len(grid):
        cells = [grid[first][i] for i in np.flatnonzero(number[first])]
        times = np.array([to_number(cell, "comma" if "," in cell else "point") for cell in cells])
        below = rows[rows > first]
        is_axis = times.size >= 4 and is_even(times, 0.1) and (np.diff(times) > 0).all()
        has_index = below.size > 0 and not grid[first][0] and all(grid[i][0] for i in below[:5])
        is_labelled = times.size >= 2 and known(first, _ONLY_A_HEADING)
        if (is_axis and below.size) or is_labelled or (has_index and first == rows[0]):
            return first + 1
    # A title such as "Rate,100" looks like data, but a heading for time follows it.
    pure = next((row for row in rows if is_data[row] and not word[row].any()), len(grid))
    candidates = [
        row
        for row in rows[rows < min(pure, with_numbers[-1] + 1)]
        if row < first or (not number[row].any() and known(row, headings.TIME))
    ]
    candidates = [
        r for r in candidates if not all(_UNIT.fullmatch(c) for c in grid[r] if c)
    ] or candidates
    if not candidates:
        return 0
    best = max(candidates, key=lambda row: (word[row].sum() + 2 * known(row), row))
    return grid.index(grid[best]) + 1


def tabulate(
    file: File,
    name: str,
    above: Grid,
    body: pd.DataFrame,
    start: int,
    decimal: str,
    reading: Reading,
) -> list[Table]:
    """The table, if it holds numbers. `start` rows of the file precede `body`."""
    titles = above[-1] if above else []
    titles = titles + [""] * (body.shape[1] - len(titles))
    names = named_apart([title or f"column {i + 1}" for i, title in enumerate(titles)])
    columns = [
        Column(names[i], titles[i] or names[i], *parse(cells.to_numpy(), decimal), place=i + 1)
        for i, (_, cells) in enumerate(body.items())
    ]
    # An empty column still marks a sample's place, or says that no reward came.
    counts = [re.search(r"\d", title) or means(headings.REWARD, title) for title in titles]
    columns = [column for column in columns if column.filled.any() or counts[column.place - 1]]
    if not any(column.known.size for column in columns):
        return []
    table = Table(file, name, columns, np.arange(len(body)) + start + 1, above)
    return [_without_clutter(table, reading)]


def _without_clutter(table: Table, reading: Reading) -> Table:
    keep = np.logical_or.reduce([column.filled for column in table.columns])
    worded = [column for column in table.columns[:_LABEL_COLUMNS] if column.worded.any()]
    if table.above and (worded or len(table.columns) > 4):
        repeats = keep.copy()
        for column in table.columns[:_LABEL_COLUMNS]:
            title = table.above[-1][column.place - 1]
            same = column.numbers == to_number(title, "point") if title else ~column.filled
            repeats &= same | (column.words == title if title else False)
        keep &= ~repeats
    summary = _rows_saying(headings.STATISTIC, worded, keep.size)
    # SD could be a mouse, unless it stands among the summaries at the foot.
    vague = _rows_saying("sd|se|n|min|max|count", worded * bool(summary.any()), keep.size)
    for row in np.flatnonzero(keep)[::-1] if worded else []:
        cells = [column.label(row) for column in table.columns if column.filled[row]]
        is_remark = len(cells) == 1 and not re.match(r"\W*\d", cells[0])
        if not (is_remark or summary[row] or vague[row]):
            break
        summary[row] = True
    if summary.any():
        reading.note(f"Left out {counted(summary.sum(), 'row')} of summaries or remarks.")
    keep &= ~summary
    return table if keep.all() else table.take(keep)


def _rows_saying(pattern: str, columns: list[Column], rows: int) -> Bools:
    found = np.zeros(rows, bool)
    for column in columns:
        codes, words = pd.factorize(column.take(column.worded).labels)
        # A word on many rows is a label, as in small, average and large.
        rare = np.bincount(codes) <= max(1, 0.15 * rows) if not column.is_numeric else True
        found[column.worded] |= (rare & np.array([means(pattern, word) for word in words]))[codes]
    return found

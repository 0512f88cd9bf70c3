"""Load CSV, TSV and the like, with pandas."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from dopascope.arrays import Ints
from dopascope.files import headings
from dopascope.files.load.cells import ask_decimal, decimal_of, is_number
from dopascope.files.load.grid import HEAD_ROWS, find_header, tabulate
from dopascope.files.reading import File, Reading
from dopascope.files.table import Table

_DELIMITERS = "\t;,|"
# Control characters that no text holds, even in UTF-16.
_BINARY = re.compile(rb"\0{3}|[\x01-\x08]{2}")
_TWO_INTEGERS = re.compile("-?[0-9]+(,[0-9]+)?")


def load(file: File, reading: Reading) -> list[Table]:
    try:
        return _load(file, reading)
    except UnicodeError:
        with file.open() as stream:
            if _BINARY.search(stream.read(4096)) or reading.recipe.encoding != "utf-8-sig":
                raise file.error(
                    f"is not text in {reading.recipe.encoding}, or in another format that can be "
                    "read. Export it as CSV in UTF-8."
                ) from None
        raise reading.ask("encoding", f"{file.name[:80]} is not UTF-8. How was it saved?") from None


def _load(file: File, reading: Reading) -> list[Table]:
    recipe = reading.recipe
    with io.TextIOWrapper(file.open(), recipe.encoding) as stream:
        lines = list(islice(stream, HEAD_ROWS))
        # pandas reads a path on several cores, but miscounts rows that end in a lone \r.
        path = file.content if stream.newlines in ("\n", "\r\n") else None
    if any("\0" in line for line in lines):
        raise file.error("is not a table, or in another format that can be read. Export it as CSV.")
    if not "".join(lines).strip():
        raise file.error("is empty.")
    delimiter = _delimiter([line[:1000].strip("\n") for line in lines if line.strip()], reading)
    if reading.max_bytes:
        with file.open() as raw:
            content = raw.read()
        rows = content.count(b"\n") or content.count(b"\r")
        reading.require_cells(file, rows, max(line.count(delimiter) for line in lines) + 1)
    head = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    width = max(map(len, head))
    above, start = find_header(head[: max(20, 20_000 // width)], file, reading)
    if above and _has_row_names(head[start - 1], head[start:], lines[start : start + 1]):
        above[-1] = ["", *above[-1][:-1]]
    decimal = decimal_of((cell for row in head[start:] for cell in row[:200]), recipe.decimal)
    decimal = "comma" if decimal == "auto" and delimiter == ";" else decimal
    # Mouse 1.10 is not mouse 1.1.
    chosen = {recipe.subject_column, recipe.session_column, recipe.condition_column} - {""}
    titles = enumerate(above[-1] if above else [])
    as_text = {i: object for i, t in titles if t in chosen or headings.means(headings.NAMING, t)}
    with io.TextIOWrapper(file.open(), recipe.encoding) as stream:
        body = pd.read_csv(
            path.absolute() if isinstance(path, Path) else stream,
            compression=None,
            encoding=recipe.encoding,
            sep=delimiter,
            decimal="," if decimal == "comma" else ".",
            names=range(width),
            dtype=as_text,
            skiprows=start,
            skip_blank_lines=False,
            skipinitialspace=delimiter == " " or any(f"{delimiter} " in line for line in lines),
            keep_default_na=False,
            na_values=["", "NaN", "nan", "NA"],
        )
    if len(body) == 1 and not above and file.key == "events":  # A list on one line.
        body = body.T

    def cells() -> Ints:
        with io.TextIOWrapper(file.open(), recipe.encoding) as stream:
            rows = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
            return np.array([len(row) * (any(row) or row == [""]) for row in rows])

    return [
        replace(t, cells=cells) for t in tabulate(file, "", above, body, start, decimal, reading)
    ]


def _has_row_names(header: list[str], rows: list[list[str]], first: list[str]) -> bool:
    """R's write.table puts each row's name before its cells, with no heading above it."""
    names = [row[0] for row in rows if len(row) == len(header) + 1 and row[-1]]
    are_named = len(set(names)) == len(rows) > 1
    return are_named and (names[0] == "1" or first[0].startswith('"'))


def _delimiter(sample: list[str], reading: Reading) -> str:
    """The separator that sets most numbers free."""
    whole = [line for line in sample if is_number(line)]
    if 2 * len(whole) >= len(sample) and (comma := next((x for x in whole if "," in x), None)):
        # Lines such as 12,5 are one number or two. A heading above them tells which.
        above = sample[max(sample.index(whole[0]) - 1, 0)]
        if not is_number(above) and "," not in above:
            return "\t"
        if is_number(above) and all(map(_TWO_INTEGERS.fullmatch, whole)):
            if reading.recipe.decimal == "auto":
                raise ask_decimal(comma)
            return "\t" if reading.recipe.decimal == "comma" else ","

    def numbers_found(delimiter: str) -> int:
        rows = (next(csv.reader([line], delimiter=delimiter)) for line in sample)
        # A line that stays whole counts for no separator.
        return sum(is_number(cell) for row in rows if len(row) > 1 for cell in row)

    best = max(_DELIMITERS, key=numbers_found)
    if not numbers_found(best):  # Spaces separate only where nothing else does.
        best = " "
    return best if numbers_found(best) >= len(whole) else "\t"

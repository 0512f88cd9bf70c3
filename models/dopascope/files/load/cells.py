"""Cells as people write them: numbers in either notation, missing values and words."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.files.question import AmbiguityError
from dopascope.files.recipe import choices
from dopascope.files.table import Texts
from dopascope.files.text import quoted, tidy

MISSING = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "-", "–", "—", "inf", "-inf"}
_LARGEST = 1e100
_TRUTH = {"true": 1.0, "false": 0.0}
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]{0,40}(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?")
_SWAP = str.maketrans(",.", ".,")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def ask_decimal(cell: str) -> AmbiguityError:
    return AmbiguityError(
        "decimal", f"What is the decimal mark in {quoted(cell)}?", choices("decimal")
    )


def decimal_of(cells: Iterable[str], chosen: str) -> str:
    """The decimal mark that the cells show. Where they leave it open, as 1,000 does, `chosen`."""
    numbers = [cell.strip() for cell in cells if is_number(cell)]
    points = sum(_shows_a_point(cell) for cell in numbers)
    commas = sum(_shows_a_point(cell.translate(_SWAP)) for cell in numbers)
    if points or commas:
        return "comma" if 4 * commas > points else "point"
    return "point" if chosen == "auto" and any("." in cell for cell in numbers) else chosen


def _shows_a_point(cell: str) -> bool:
    return cell.rfind(".") > cell.rfind(",") and not _GROUPED.fullmatch(cell.translate(_SWAP))


def to_number(cell: str, decimal: str) -> float:
    """
    >>> to_number("−1.234,5", "comma"), to_number("1,234.5", "point"), to_number("TRUE", "auto")
    (-1234.5, 1234.5, 1.0)
    """
    cell = cell.replace("−", "-")
    if decimal == "auto" and "," in cell and "." not in cell and is_number(cell):
        raise ask_decimal(cell)
    if decimal == "comma" and ("," in cell or _GROUPED.fullmatch(cell.translate(_SWAP))):
        cell = cell.translate(_SWAP)
    if _GROUPED.fullmatch(cell):
        cell = re.sub("[, ']", "", cell)
    try:
        return float(cell) if is_number(cell) else _TRUTH.get(cell.lower(), np.nan)
    except ValueError:
        return np.nan


def parse(cells: NDArray[Any], decimal: str = "point") -> tuple[Floats, Texts | None]:
    """A column's numbers, and its text where it has any."""
    if cells.dtype.kind in "fiub":
        return _finite(cells.astype(np.float64, copy=False)), None
    cells = cells.astype(object)
    is_text = np.fromiter((isinstance(cell, str) for cell in cells), bool, cells.size)
    numbers, words = np.full(cells.size, np.nan), np.full(cells.size, "", object)
    numbers[~is_text] = cells[~is_text]
    codes, distinct = pd.factorize(cells[is_text])
    plain = np.full(len(distinct), np.nan)
    if decimal != "comma":
        plain = np.array(pd.to_numeric(distinct, errors="coerce"), np.float64)
    spelled = np.array([cell.strip() for cell in distinct], object)
    for i in np.flatnonzero(~np.isfinite(plain)):
        cell = tidy(spelled[i])
        plain[i], spelled[i] = to_number(cell, decimal), "" if cell.lower() in MISSING else cell
    numbers[is_text], words[is_text] = plain[codes], spelled[codes]
    return _finite(numbers), words


def _finite(numbers: Floats) -> Floats:
    wild = (numbers > _LARGEST) | (numbers < -_LARGEST)
    return np.where(wild, np.nan, numbers) if wild.any() else numbers

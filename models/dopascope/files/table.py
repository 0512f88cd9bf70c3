"""What every format is loaded into: named columns of equal length."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Bools, Floats, Ints
from dopascope.files.headings import CONTROL, DFF, means
from dopascope.files.reading import File
from dopascope.files.text import quoted
from dopascope.parameters import ParameterError

Texts = NDArray[np.object_]
Rows = Bools | Ints | slice
# Enough of a long column to tell what kind it is.
GLIMPSE = 20_000
_MOST_CATEGORIES = 12


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """What a recipe calls it."""
    heading: str
    numbers: Floats
    """NaN where a cell is empty or holds a word."""
    words: Texts | None = None
    """Cells as written, where that says more than their number; "" elsewhere."""
    place: int = 0
    role: str = ""
    """Where the format itself says what the column is."""

    def means(self, pattern: str) -> bool:
        return means(pattern, self.heading)

    def take(self, rows: Rows) -> Self:
        words = None if self.words is None else self.words[rows]
        return replace(self, numbers=self.numbers[rows], words=words)

    def without(self, codes: list[float]) -> Self:
        """With the cells that hold these numbers emptied, even if they were stored as float32."""
        coded = np.logical_or.reduce([np.isclose(self.numbers, code, 1e-7, 0) for code in codes])
        words = None if self.words is None else np.where(coded, "", self.words)
        return replace(self, numbers=np.where(coded, np.nan, self.numbers), words=words)

    @cached_property
    def labels(self) -> Texts:
        """Every cell as text."""
        codes, distinct = pd.factorize(self.numbers)
        spelled = np.array([*(f"{number:.15g}" for number in distinct), ""], object)[codes]
        return spelled if self.words is None else np.where(self.words == "", spelled, self.words)

    def label(self, row: int | np.integer[Any]) -> str:
        """One cell as text, without spelling out the rest."""
        return str(self.take(slice(row, row + 1)).labels[0])

    @cached_property
    def worded(self) -> Bools:
        """Which cells hold a word and no number."""
        if self.words is None:
            return np.zeros(self.numbers.size, bool)
        return np.asarray(np.isnan(self.numbers) & (self.words != ""))

    @cached_property
    def filled(self) -> Bools:
        return np.asarray(~np.isnan(self.numbers) | self.worded)

    @cached_property
    def known(self) -> Floats:
        missing = np.isnan(self.numbers)
        return self.numbers[~missing] if missing.any() else self.numbers

    @property
    def is_numeric(self) -> bool:
        return bool(self.known.size > self.worded.sum())

    @cached_property
    def varies(self) -> bool:
        if self.worded.any():
            return len(pd.unique(self.labels)) > 1
        # A column that is filled only here and there marks those rows, unless once at the top.
        marks = self.known.size < self.numbers.size and bool(self.filled[1:].any())
        return marks or bool(self.known.size and np.ptp(self.known))

    @cached_property
    def is_categorical(self) -> bool:
        """Words, or a few numbers that recur."""
        if not self.is_numeric:
            return True
        if len(pd.unique(self.known[:GLIMPSE])) > _MOST_CATEGORIES:
            return False
        return len(pd.unique(self.known)) <= min(_MOST_CATEGORIES, self.numbers.size - 1)

    @cached_property
    def recurs(self) -> bool:
        """Whole numbers that come again and again, as the numbers of many neurons do."""
        first = self.known[:GLIMPSE]
        return not (self.rises or (first % 1).any()) and 5 * np.unique(first).size <= first.size

    @property
    def runs_on(self) -> bool:
        """Whether its times mostly grow from trial to trial, as times within a trial do not."""
        steps = np.diff(pd.unique(self.known[:GLIMPSE]))
        return bool(steps.size and np.quantile(steps, 0.3) > 1)

    def follows(self, others: list["Column"]) -> bool:
        """Whether it says nothing that they do not, like a mouse's sex beside its name."""
        keys = [other.labels for other in others]
        return bool(keys) and pd.Series(self.labels).groupby(keys).nunique().max() == 1

    @cached_property
    def is_counter(self) -> bool:
        """Whole numbers that go up in ones."""
        first = self.known[:GLIMPSE]
        return first.size > 1 and first[0] % 1 == 0 and bool((np.diff(first) == 1).all())

    @cached_property
    def rises(self) -> bool:
        known = self.known
        return known.size > 1 and known[-1] > known[0] and bool((known[1:] >= known[:-1]).all())


def headed(columns: Iterable[Column], pattern: str) -> list[Column]:
    return [column for column in columns if column.means(pattern)]


def likely_signals(channels: list[Column]) -> list[Column]:
    """Those named dF/F, unless only a control channel is."""
    named = headed(channels, DFF)
    return channels if named == headed(named, CONTROL) else named


def is_even(values: Floats, within: float = 0.25) -> bool:
    """Whether most steps are alike, as a clock's are and spike times' are not."""
    steps = np.diff(values[:GLIMPSE])
    usual = np.median(steps) if steps.size else 0
    return bool(usual != 0 and np.mean(np.abs(steps - usual) <= within * abs(usual)) >= 0.75)


@dataclass
class Facts:
    """What a format such as NWB states about a table, where others leave it to the headings."""

    # It holds only the chosen trace or spikes, and their times.
    is_signal: bool = False
    # It lists events of the recording's own file, which share its clock.
    is_log: bool = False
    has_trials_in_rows: bool = False
    subject: str = ""
    signal_units: str = ""
    time_unit: str | None = None
    # Of the events' codes.
    meanings: Mapping[str, str] = field(default_factory=dict)
    # Each as [stretch, start and end], in seconds.
    invalid: Floats = field(default_factory=lambda: np.empty((0, 2)))
    observed: Floats | None = None


@dataclass(frozen=True, eq=False)
class Table:
    file: File
    name: str
    columns: list[Column]
    rows: Ints
    """Each row's number in the file."""
    above: list[list[str]] = field(default_factory=list)
    """The rows down to the header, as written."""
    cells: Callable[[], Ints] | None = None
    """How many cells each line of a text file has; 0 if it is blank."""
    facts: Facts = field(default_factory=Facts)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, rows: Rows) -> Self:
        return replace(self, columns=[c.take(rows) for c in self.columns], rows=self.rows[rows])

    def values(self, column: Column) -> Floats:
        self.require_numbers(column)
        return column.numbers

    def require_numbers(self, column: Column) -> None:
        """Its cells may be empty, but hold no words."""
        if column.words is not None and column.worded.any():
            row = int(column.worded.argmax())
            on_a_clock = re.search(r"\d:\d\d", column.words[row])
            fix = "Save times as seconds." if on_a_clock else "Correct the cell, or set ignore."
            raise self.error_at(row, column, f"which is not a number. {fix}")

    def error_at(self, row: int, column: Column, rule: str) -> ParameterError:
        cell = quoted(column.label(row)) if column.filled[row] else "no value"
        return self.file.error(f"has {cell} in row {self.rows[row]}, column {column.place}, {rule}")


def named_apart(names: list[str]) -> list[str]:
    """
    >>> named_apart(["m1", "m2", "m1"])
    ['m1', 'm2', 'm1 #2']
    """
    copies = pd.Series(names, dtype=object).groupby(np.array(names, object)).cumcount()
    return [f"{name} #{n + 1}" if n else name for name, n in zip(names, copies, strict=True)]

"""Propose how the main table is laid out, and find its time axis."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from dopascope.arrays import Floats
from dopascope.files import check, headings
from dopascope.files.headings import means
from dopascope.files.map.sheet import Sheet
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.table import GLIMPSE, Column, Table, is_even

# In seconds. Bare times that span more than this may well be milliseconds.
LONGEST_TRIAL, LONGEST_SESSION = 300, 4 * 3600
Layout = Literal["rows", "columns", "long", "trace", "spikes"]
_NUMBERED = re.compile(r"(.*?)([-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?) ?\(?([a-z]*)\)?", re.IGNORECASE)


@dataclass(frozen=True)
class Series:
    """Columns whose headings differ only in a number: a time, or just a count."""

    columns: list[Column]
    numbers: Floats
    stem: str = ""
    unit: str | None = None
    suffix: str = ""

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.stem.strip(" ._="), self.suffix])) or "(numbers)"

    @property
    def is_timed(self) -> bool:
        whole = (self.numbers % 1 == 0).all()
        counts = whole and self.numbers.min() in (0, 1) and np.ptp(self.numbers) < len(self.columns)
        if self.unit or not whole or self.numbers.min() < 0 <= self.numbers.max():
            return True
        return not counts and means("|t|x|time", self.stem)


def all_series(columns: list[Column]) -> list[Series]:
    """The longest first."""
    groups: dict[tuple[str, str], list[tuple[Column, float]]] = defaultdict(list)
    for column in columns:
        # R writes −0.5 as X.0.5.
        heading = re.sub(r"^X\.(?=\d)", "X-", re.sub("[−–]", "-", column.heading))
        heading = re.sub(r"^([-+]?)\.", r"\g<1>0.", heading)
        if match := _NUMBERED.fullmatch(heading[:100]):
            groups[match[1], match[3]].append((column, float(match[2].replace(",", "."))))
    found = []
    for (stem, suffix), members in sorted(groups.items(), key=lambda group: -len(group[1])):
        numbers = np.array([number for _, number in members])
        if stem and (numbers < 0).all() and (numbers % 1 == 0).all():  # The dash of AIn-1.
            numbers = -numbers
        unit = headings.unit_of(suffix) or (headings.unit_of(stem) if len(stem) > 2 else None)
        found.append(Series([column for column, _ in members], numbers, stem, unit, suffix))
    return [series for series in found if len(series.columns) > 1]


def propose(sheet: Sheet, has_events: bool) -> Layout:
    recipe = sheet.reading.recipe
    if sheet.table.facts.has_trials_in_rows:
        return "rows"
    if recipe.shape == "trace" or recipe.shape == "spikes":
        layout: Layout = recipe.shape
    elif recipe.orientation != "auto":
        layout = recipe.orientation
    else:
        layout = _likely(sheet, has_events)
    if layout != "rows":
        sheet.ignore_indices()
    if layout in ("trace", "columns", "long"):
        sheet.propose("time_column", clocks(sheet, layout == "long"))
    is_cut = layout in ("rows", "columns", "long")
    sheet.reading.proposed |= {"orientation": layout} if is_cut else {"shape": layout}
    return layout


def clocks(sheet: Sheet, restarts: bool = False) -> list[Column]:
    """The columns that could hold sample times, by their headings or else by their even steps."""
    if chosen := sheet.having("time_column"):
        return chosen
    free = [c for c in sheet.free() if c.worded.any() or not c.means(headings.LABEL)]
    named = [c for c in free if c.means(headings.TIME) and c.varies] or [
        c
        for c in free
        if headings.unit_of(c.heading) and c.rises and not _NUMBERED.fullmatch(c.name)
    ]
    if restarts:
        named = [c for c in named if not c.rises and is_even(c.known)] or named
    if named:
        return named
    even = [c for c in free if c.rises and c.known.size > 2 and is_even(c.known, 0.1)]
    even = [c for c in even if c.known[0] < 0 or not c.is_counter]
    even = even or [column for column in free if len(free) < 20 and _is_axis(column)]
    return [column for column in even if not column.means(headings.DFF)][:1]


def _likely(sheet: Sheet, has_events: bool) -> Layout:
    reading, free = sheet.reading, sheet.free()
    only_trials = reading.recipe.shape == "trials"
    if sheet.table.facts.is_signal:
        return "trace" if len(sheet.table.columns) > 1 else "spikes"
    series = next(iter(all_series(free)), None)
    time = next(iter(clocks(sheet, restarts=True)), None)
    before_zero = time is not None and time.known.min(initial=0) < 0
    if series and series.is_timed:
        in_series = time in series.columns and not before_zero
        if time is None or in_series or (len(series.columns) > 3 and not before_zero):
            return "rows"
    elif series and means(headings.SAMPLE_STEM, series.stem) and not before_zero:
        return "rows"
    others = [c for c in sheet.having("signal") + free if c is not time and c.is_numeric]
    others = [c for c in others if not c.is_counter]
    if not only_trials and _has_spikes(sheet, time, others):
        return "spikes"
    named_trials = series is not None and means(headings.TRIAL_STEM, series.stem)
    if time is None:
        if named_trials:
            return "columns"
        if not only_trials and (has_events or len(others) < 4):
            return "trace"
        if series and sheet.free(headings.LABEL):
            return "rows"
        options = {"rows": "Rows", "columns": "Columns"}
        answers = [] if only_trials else [("shape", "trace", "Neither: it is a continuous trace")]
        raise AmbiguityError("orientation", "Is a trial a row or a column?", options, answers)
    first = time.known[:GLIMPSE]
    steps = np.diff(first)
    if 2 * np.unique(first).size <= first.size or (steps * np.median(steps) < 0).sum() > 1:
        numbered = sheet.having("trial_column") or sheet.free(headings.LABELS["trial_column"][0])
        recurs = np.sum(steps < 0) > 2 and time.known.size >= 3 * np.unique(time.known).size
        if numbered or before_zero or only_trials or recurs:
            return "long"
    channels = [column for column in others if not column.is_categorical]
    marked = len(channels) < len(others) or bool(sheet.free(headings.EVENT))
    is_cut = before_zero and (len(channels) > 3 or not (has_events or marked))
    if only_trials or named_trials or is_cut:
        return "columns"
    if not (has_events or marked) and len(channels) > 2 and not sheet.having("signal"):
        raise reading.ask("shape", "Are the columns trials, or the channels of a continuous trace?")
    return "trace"


def _has_spikes(sheet: Sheet, time: Column | None, others: list[Column]) -> bool:
    if time is not None and is_even(time.known, 0.01 if not others else 0.25):
        return False
    kinds = [label for c in sheet.free(headings.EVENT) for label in set(c.labels[:GLIMPSE])]
    named = any(means(headings.SPIKES, name) for name in [*sheet.table.names, *kinds])
    if named or sheet.having("neuron_column") or sheet.free(headings.NEURON):
        return True
    lists = others if time is None else [time, *others]
    return bool(lists) and all(c.rises and not c.means(headings.DFF) for c in lists)


def is_log(table: Table) -> bool:
    """Times, names and codes, with no samples or spikes."""
    numeric = [c for c in table.columns if c.is_numeric and not c.is_categorical]
    is_long = table.rows.size > 500
    named = any(column.means(f"{headings.SPIKES}|{headings.DFF}") for column in table.columns)
    sampled = any(
        _is_axis(c) or (is_long and c.rises and not c.is_counter and is_even(c.known, 0.1))
        for c in numeric
    )
    untimed = is_long and not any(c.rises or c.means(f"{headings.TIME}|onsets?") for c in numeric)
    is_wide = any(len(series.columns) > 8 for series in all_series(table.columns))
    return not (named or sampled or untimed or is_wide or table.facts.is_signal)


def _is_axis(column: Column) -> bool:
    """Even times from before the cue, which may come round again."""
    times = pd.unique(column.known[:GLIMPSE])
    return times.size > 4 and times.min() < 0 and is_even(times, 0.1)


def step_of(time: Floats) -> float:
    """The usual step, which neither gaps nor rounded time stamps mislead."""
    steps = np.diff(time[: 5 * GLIMPSE])
    usual = np.quantile(steps[steps > 0], 0.75)
    return float(steps[steps <= 1.6 * usual].mean())


def rate(reading: Reading) -> float:
    if reading.recipe.rate is None:
        raise AmbiguityError("rate", "The file gives no times. How many samples make a second?")
    return reading.recipe.rate


def unit_of_times(
    time: Floats, stated: str | None, doubtful: bool | np.bool, reading: Reading
) -> tuple[str, float]:
    """The unit of rising sample times, and its length in seconds."""
    recipe, step = reading.recipe, step_of(time)
    unit = recipe.time_unit_or(stated)
    if unit is None and recipe.rate:
        fits = {"s": recipe.rate * step, "ms": recipe.rate * step / 1000, "samples": step}
        unit = next((name for name, ratio in fits.items() if abs(ratio - 1) < 0.02), None)
    # Steps of 1 or more are as likely to be frames or milliseconds.
    if unit is None and (doubtful or step > 0.99):
        raise ask_unit("time_unit", "Times", time, reading)
    if unit == "samples":
        return unit, 1 / rate(reading)
    scale = headings.SECONDS_PER[unit or "s"]
    check.rate_agrees(step * scale, reading)
    return unit or "s", scale


def ask_unit(key: str, what: str, times: Floats, reading: Reading) -> AmbiguityError:
    return reading.ask(
        key, f"{what} run from {times.min():.10g} to {times.max():.10g}. In what unit?"
    )

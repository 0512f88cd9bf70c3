"""Tables that are already cut into trials: a trial in each row, each column, or many rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pandas as pd

from dopascope.arrays import Floats
from dopascope.files import check, fillers, headings
from dopascope.files.headings import means
from dopascope.files.load.cells import parse
from dopascope.files.map import labels, layout, order
from dopascope.files.map.sheet import Sheet
from dopascope.files.question import AmbiguityError
from dopascope.files.table import Column, Table, likely_signals, named_apart
from dopascope.files.text import quoted
from dopascope.parameters import ParameterError
from dopascope.recordings.recording import Recording

# Where trials are columns, the names of the rows above them that have no name of their own.
HEADING, UPPER_HEADING = "heading", "upper heading"
# The times or sample numbers, their unit, the signal as [trial, time], and the trials' labels.
_Cut = tuple[Floats, str | None, Floats, Sheet]
_NO_TIMES = "no times"
# In a long table, these may be marked on any one of a trial's rows.
_MARKED = ("cue_time_column", "outcome_column", "outcome_time_column")


def read(shape: str, sheet: Sheet) -> Recording:
    reading, recipe = sheet.reading, sheet.reading.recipe
    sheet.offered = ["time_column"] * (shape != "rows") + ["signal", *labels.ROLES]
    check.rows_are_whole(sheet.table)
    time, unit, signal, about = {"rows": _rows, "columns": _columns, "long": _long}[shape](sheet)
    if time.size < 2 or not len(signal):
        raise sheet.table.file.error("has no trials of two samples or more.")
    by_time = np.argsort(time, kind="stable")
    time, signal = time[by_time], signal[:, by_time]
    if (same := np.diff(time) == 0).any():
        raise sheet.table.file.error(f"has the time {time[1:][same][0]:g} twice.")
    check.is_one_channel(signal[np.isfinite(signal).sum(axis=1).argmax()], sheet)
    time, signal = time[recipe.kept_turn], signal[:, recipe.kept_turn]

    unsaid = ""
    if unit == _NO_TIMES:
        time, unit = (time - time[0]) / layout.rate(reading), "s"
        unsaid = "How many seconds after the first sample does the cue come?"
    else:
        counts = any(clock.means(headings.INDEX) for clock in sheet.having("time_column"))
        doubtful = counts or np.ptp(time) >= layout.LONGEST_TRIAL
        unit, scale = layout.unit_of_times(time, unit, doubtful, reading)
        time = time * scale
        if not time[0] <= 0 <= time[-1]:
            unsaid = f"Times run from {check.span(time)} s. When does the cue come?"
    check.cue_is_at_zero(about)
    if unsaid and recipe.zero is None and not about.having("cue_time_column"):
        raise AmbiguityError("zero", unsaid)
    labels.settle(about)
    found = labels.read(about, unit)
    labels.outcomes_from_times(found, reading)
    if "cue_time" in found:
        time, signal = _aligned(time, signal, found.pop("cue_time"))
    else:
        time = np.round(time - (recipe.zero or 0), 9)
    start = -np.inf if recipe.window_start is None else recipe.window_start
    end = np.inf if recipe.window_end is None else recipe.window_end
    inside = (time >= start) & (time <= end)
    if inside.sum() < 2:
        raise ParameterError("window_start", f"should keep two samples of {check.span(time)} s")
    time, signal = time[inside], fillers.without_dropouts(signal[:, inside], reading)

    rows = order.of_trials(found, len(signal), reading)
    units = recipe.units or "dF/F"
    kind = "spikes" if means("spikes( per)?|hz", units) else "photometry"
    return Recording.of(time, signal, kind=kind, units=units, **found).take(rows)  # type: ignore[arg-type]


def _aligned(time: Floats, signal: Floats, cues: Floats) -> tuple[Floats, Floats]:
    """Move each trial by whole samples, as interpolating would smooth some more than others."""
    since = np.round(time - np.quantile(cues, 0.5, method="lower"), 9)
    wanted = np.round(since + cues[:, None], 6)
    at = np.rint(np.interp(wanted, time.round(6), np.arange(time.size), -1, -1)).astype(int)
    return since, np.where(at < 0, np.nan, np.take_along_axis(signal, at, axis=1))


def _samples(sheet: Sheet, columns: list[Column], is_unnamed: bool) -> Floats:
    if not columns:
        raise sheet.table.file.error("has no column of signal.")
    samples = np.array([column.numbers for column in columns])
    fillers.refuse(samples, sheet.reading)
    if is_unnamed and not sheet.reading.recipe.signal:
        check.are_samples(columns, sheet.reading)
    sheet.give("signal", columns)
    for column in columns:
        sheet.table.require_numbers(column)
    return samples


def _rows(sheet: Sheet) -> _Cut:
    candidates = [c for c in sheet.table.columns if sheet.roles.get(c.name) in (None, "signal")]
    series = _chosen_series(sheet, candidates)
    if series is None:
        columns = [c for c in candidates if c.is_numeric and not c.means(headings.LABEL)]
        series = layout.Series(columns, np.arange(len(columns), dtype=float))
    is_unnamed = series.stem.endswith("column ") or (not series.stem and not series.is_timed)
    signal = _samples(sheet, series.columns, is_unnamed).T
    if series.is_timed and sheet.reading.recipe.time_column != "none":
        return series.numbers, series.unit, signal, sheet
    positions = series.numbers.argsort().argsort() if series.is_timed else series.numbers
    return positions.astype(float), _NO_TIMES, signal, sheet


def _chosen_series(sheet: Sheet, columns: list[Column]) -> layout.Series | None:
    """Two channels can stand side by side, as green_1, green_2, … and red_1, red_2, …"""
    found = layout.all_series(columns)
    stems = {s.name: s for s in found if len(s.columns) > 2}
    if len(stems) < 2:
        return next(iter(found), None)
    question = "Which columns hold the signal? If all do, head them with their times, as in -0.5."
    chosen = stems.pop(sheet.reading.choose("signal", list(stems), [], question))
    sheet.give("ignore", [column for other in stems.values() for column in other.columns])
    return chosen


def _columns(sheet: Sheet) -> _Cut:
    table, clock = sheet.table, sheet.one("time_column")
    sheet.offered = ["time_column", "signal", "ignore"]
    side = clock or table.columns[0]
    # Rows above the first time hold labels, named in the time column.
    top = int(np.isfinite(side.numbers).argmax()) if clock else 0
    sheet.table = table.take(slice(top, None))
    # Labels are given below, by their rows.
    sheet.roles = {name: role for name, role in sheet.roles.items() if role not in headings.LABELS}
    if not top:  # "error 1", "error 2" are trials, and "SD 1", "SD 2" are rats.
        numbered = {column for s in layout.all_series(sheet.free()) for column in s.columns}
        sheet.give("ignore", sheet.free(headings.SURE_SUMMARY))
        sheet.give("ignore", [c for c in sheet.free(headings.SUMMARY) if c not in numbered])
    sheet.give("ignore", [c for c in sheet.free(f"{headings.TIME}|{headings.INDEX}") if c.rises])
    columns = [c for c in sheet.table.columns if sheet.roles.get(c.name) in (None, "signal")]
    signal = _samples(sheet, columns, is_unnamed=True)
    about = Sheet(_label_rows(table, side, columns, top), labels.ROLES, sheet.reading)
    if about.table.rows.size < len(signal):
        signal = signal[np.isin([column.place for column in columns], about.table.rows)]
    _propose_headings(about)
    if (clock := sheet.one("time_column")) is None:
        return np.arange(signal.shape[1], dtype=float), _NO_TIMES, signal, about
    time = sheet.table.values(clock)
    timed = np.isfinite(time)
    return time[timed], headings.unit_of(clock.heading), signal[:, timed], about


def _label_rows(table: Table, side: Column, columns: list[Column], top: int) -> Table:
    """The rows above the samples, turned into columns of labels."""
    by_name = {column.name: column.take(slice(top)).labels for column in table.columns}
    rows = [(row[side.place - 1], [row[c.place - 1] for c in columns]) for row in table.above]
    header = len(rows) - 1
    rows += [(by_name[side.name][i], [by_name[c.name][i] for c in columns]) for i in range(top)]
    found = []
    for i, (name, cells) in enumerate(rows):
        is_named = means(headings.LABEL, name)
        if i == header and not is_named:
            name = HEADING
        elif i == header - 1 and not name and sum(map(bool, cells)) > 1:
            merged: Iterator[str] = accumulate(cells, lambda last, cell: cell or last)
            name, cells = UPPER_HEADING, list(merged)
        elif i < header and sum(map(bool, cells)) <= (1 if is_named else len(cells) / 2):
            continue  # A title.
        found.append((name or f"row {i + 1}", cells))
    turned: list[Column] = []
    for name, (_, cells) in zip(named_apart([name for name, _ in found]), found, strict=True):
        parsed = parse(np.array(cells, object), "comma" if "," in "".join(cells) else "point")
        turned.append(Column(name, name, *parsed, place=len(turned) + 1))
    places = np.array([column.place or i for i, column in enumerate(columns)])
    return Table(table.file, "Labels of the trials", turned, places)


def _propose_headings(about: Sheet) -> None:
    """Headings such as `trial_3` number the trials; `CS+ 1`, `CS- 2` may name conditions."""
    heading = next((column for column in about.table.columns if column.name == HEADING), None)
    if heading is None or len(set(heading.labels)) < heading.labels.size:
        return
    stems = np.array([re.sub(r"(?<=\D)[ _.]?\d+$", "", label) for label in heading.labels], object)
    role, kinds = about.roles.get(HEADING), len(set(stems))
    if role == "condition_column" or (role is None and 1 < kinds < stems.size):
        stemmed = replace(heading, words=stems)
        about.table = replace(
            about.table, columns=[stemmed if c is heading else c for c in about.table.columns]
        )
    elif role is None and kinds == 1 and means(headings.TRIAL_STEM, stems[0]):
        about.propose("trial_column", [heading])


def _long(sheet: Sheet) -> _Cut:
    reading, clock = sheet.reading, sheet.one("time_column")
    if clock is None:
        raise AmbiguityError("time_column", "Which column holds the time?", sheet.table.names)
    labels.propose(sheet)
    check.cue_is_at_zero(sheet)
    numeric = [c for c in sheet.free() if c.is_numeric and not c.is_counter and not c.rises]
    measured = [c for c in numeric if np.mean(np.diff(c.numbers) != 0) > 0.5] or numeric
    column = sheet.propose("signal", likely_signals(measured))
    if column is None:
        raise AmbiguityError("signal", "Which column holds the signal?", sheet.table.names)
    labels.settle(sheet)
    time, values = sheet.table.values(clock), sheet.table.values(column)
    fillers.refuse(values, reading)
    if np.isnan(time).any():
        raise sheet.table.error_at(int(np.isnan(time).argmax()), clock, "where a time should be.")
    naming = [c for role in headings.LABELS for c in sheet.having(role) if role not in _MARKED]
    # No column's name begins with a space.
    keys = pd.DataFrame({" round": 0, **{c.name: c.labels for c in naming}}, range(time.size))
    # Trials with the same labels are told apart by their times coming round again.
    if sheet.having("trial_column") or (np.diff(time) == 0).any():
        keys[" round"] = keys.groupby([*keys, time]).cumcount()
    else:
        keys[" round"] = np.cumsum(np.diff(time, prepend=time[0]) < 0)
    check.names_whole_trials(keys, time, sheet)
    trial = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    if width := reading.recipe.bin_width:
        by_time, values = np.lexsort((time, trial)), values.copy()
        values[by_time] = fillers.without_dropouts(values[by_time], reading)
        unit = reading.recipe.time_unit_or(headings.unit_of(clock.heading))
        width /= headings.SECONDS_PER.get(unit or "s", 1)
        time = np.round(time / width) * width
    axis, sample = np.unique(time.round(9), return_inverse=True)
    if axis.size * (trial.max() + 1) > 2 * time.size + 100:
        raise AmbiguityError(
            "bin_width", f"Trials differ in {quoted(clock.name)}. How wide is a bin, in seconds?"
        )
    means_ = pd.Series(values).groupby(trial * axis.size + sample).mean()
    signal = np.full((trial.max() + 1, axis.size), np.nan)
    signal.flat[means_.index.to_numpy()] = means_.to_numpy()
    first = np.unique(trial, return_index=True)[1]
    for other in sheet.having("extra"):  # Another channel, rather than a measure of the trial.
        if (other.labels != other.labels[first][trial]).any():
            sheet.give("ignore", [other])
    sheet.table, samples = sheet.table.take(first), sheet.table
    for marked in (column for role in _MARKED for column in sheet.having(role)):
        marks = samples.columns[sheet.table.columns.index(marked)].numbers
        np.fmax.at(marked.numbers, trial, marks)
    return axis, headings.unit_of(clock.heading), signal, sheet

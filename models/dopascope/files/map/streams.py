"""The main table as a continuous trace, or as spike times."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dopascope.arrays import Floats
from dopascope.files import check, fillers, headings
from dopascope.files.map import layout
from dopascope.files.map.sheet import Sheet
from dopascope.files.question import AmbiguityError
from dopascope.files.recipe import DROPOUTS
from dopascope.files.table import GLIMPSE, Column, Table, headed, likely_signals
from dopascope.files.text import counted, find, quoted, several

_LABELS = ["subject_column", "session_column"]
_WHICH_NEURON = "Which neuron should be read?"
_BESIDE = ["event_column", *_LABELS, "ignore"]


@dataclass(frozen=True)
class Stream:
    time: Floats
    """In seconds, rising."""
    values: Floats | None
    """Spikes have none."""
    row_time: Floats
    """The time of each row of the table, for the events that stand beside the samples."""
    unit: str
    """What the file gave times in."""
    control: Floats | None = None
    unobserved: Floats = field(default_factory=lambda: np.empty((0, 2)))


def read(shape: str, sheet: Sheet, others: list[Table]) -> Stream:
    for role in _LABELS:
        sheet.propose(role, sheet.free(headings.LABELS[role][0])[:1])
    stream = _trace(sheet, others) if shape == "trace" else _spikes(sheet)
    check.has_roles(sheet, [c for role in _LABELS for c in sheet.having(role)], [])
    return stream


def _has_two_levels(column: Column) -> bool:
    """Whether a channel is either low or high, noise aside."""
    known = column.known
    if not column.is_numeric or known.size < 3 or not (span := np.ptp(known)):
        return False
    middle = known.min() + span / 2
    if np.mean(np.abs(known[:GLIMPSE] - middle) < 0.4 * span) > 0.02:
        return False
    # A sparse response is mostly at rest too, but passes through the levels between.
    between, high = np.sum(np.abs(known - middle) < 0.35 * span), np.sum(known > middle)
    if 2 * high > known.size and not column.is_categorical and known.min() in DROPOUTS:
        return False  # A line that rests high and is noisy there would be noisy when low too.
    are_codes = column.is_categorical and (levels := pd.unique(known)).size > 2
    if are_codes and not (levels % 1).any():
        return False
    return between <= 0.25 * min(high, known.size - high) and not check.period_of(known)


def propose_pulses(sheet: Sheet) -> None:
    free = [c for c in sheet.free() if not c.means(headings.DFF)]
    if sheet.is_open("pulses"):
        wanted = several(sheet.reading.recipe.named_events, sheet.table.names)
        sheet.give("pulses", [c for c in free if c.name in wanted or _has_two_levels(c)])


def _trace(sheet: Sheet, others: list[Table]) -> Stream:
    reading, recipe = sheet.reading, sheet.reading.recipe
    sheet.offered = ["time_column", "signal", "control", "pulses", *_BESIDE]
    if recipe.signal and not sheet.having("signal"):
        reading.choose("signal", [column.name for column in sheet.free()], [], "")
    check.fits_its_headings(sheet.table)
    sheet.propose("event_column", [c for c in sheet.free(headings.EVENT) if c.filled.mean() < 0.5])
    # Before the pulses: beside a filler, any channel seems to have two levels.
    for column in sheet.having("signal") + sheet.having("control") + sheet.free():
        if not column.is_categorical:
            fillers.refuse(column.numbers, reading)
    propose_pulses(sheet)
    numeric = [
        c for c in sheet.free() if (c.is_numeric or c.means(headings.DFF)) and c.known.size > 1
    ]
    numeric = [c for c in numeric if not (c.rises and c.means(f"{headings.TIME}|{headings.INDEX}"))]
    channels = (
        [c for c in numeric if not c.is_categorical or c.means(headings.DFF)]
        or [c for c in numeric if c.varies]
        or numeric
    )
    signal = sheet.propose("signal", likely_signals(channels))
    if signal is None and (
        pulses := [c.name for c in sheet.having("pulses") if not c.is_categorical]
    ):
        question = "Each channel has two levels, as pulses and dropouts do. Which is the signal?"
        raise AmbiguityError("signal", question, pulses)
    if signal is None:
        raise sheet.table.file.error("has no column of signal.")
    values = sheet.table.values(signal)
    check.is_one_channel(values, sheet)
    # Where times repeat, a column may say which of many fibres a row is from.
    repeats = any((np.diff(c.known[:GLIMPSE]) == 0).any() for c in sheet.having("time_column"))
    sheet.give(
        "ignore", [c for c in sheet.free() if not (c.is_categorical or (repeats and c.recurs))]
    )
    check.has_roles(sheet, sheet.free(), ["pulses", "event_column"])

    row_time, unit = sample_times(sheet)
    if not recipe.signal:
        check.is_signal(signal, row_time, reading)
    if untimed := np.isnan(row_time).sum():
        reading.note(f"Left out {counted(untimed, 'sample')} without a time.")

    def in_order(cells: Floats) -> Floats:
        timed = cells[np.isfinite(row_time)] if untimed else cells
        return timed[:: 1 if runs_forward(row_time) else -1][recipe.kept_turn]

    time, values = in_order(row_time), in_order(values)
    if time.size < 2 or time[0] == time[-1]:
        raise sheet.table.file.error("has fewer than two samples.")
    control = None
    if beside := sheet.one("control"):
        control = fillers.without_dropouts(in_order(sheet.table.values(beside)), reading)
    elif recipe.control:
        control = _control_in(others, time, sheet)
    invalid = sheet.table.facts.invalid
    values = values.copy() if invalid.size else values
    for start, stop in np.searchsorted(time, invalid):
        values[start:stop] = np.nan
    values = fillers.without_dropouts(values, reading)
    reading.note(f"The signal is {quoted(signal.name)}, at {1 / layout.step_of(time):.4g} Hz.")
    return Stream(time, values, row_time, unit, control, invalid)


def runs_forward(time: Floats) -> bool:
    timed = np.isfinite(time)
    return not time[timed.argmax()] > time[::-1][timed[::-1].argmax()]


def sample_times(sheet: Sheet) -> tuple[Floats, str]:
    """Each row's time in seconds, and the unit that the file had."""
    table, clock = sheet.table, sheet.one("time_column")
    if clock is None:
        position = table.rows - sheet.whole.rows[0]
        if table.cells and np.ptp(sheet.whole.rows) >= sheet.whole.rows.size:
            written = np.cumsum(table.cells() > 0)  # NaN keeps its place; a blank line has none.
            position = written[table.rows - 1] - written[sheet.whole.rows[0] - 1]
        return position / layout.rate(sheet.reading), "samples"
    time, known = table.values(clock), clock.known
    if known.size < 2 or known[0] == known[-1]:
        raise table.file.error(f"has no two times in {quoted(clock.name)}.")
    forward = known[-1] > known[0]
    if not clock.rises and (back := np.diff(known) * (1 if forward else -1) < 0).any():
        row = np.flatnonzero(np.isfinite(time))[back.argmax() + 1]
        raise table.error_at(
            row, clock, "so time runs backwards. Save each session as a file of its own."
        )
    rising = known if forward else known[::-1]
    stated, doubtful = headings.unit_of(clock.heading), np.ptp(known) > layout.LONGEST_SESSION
    unit, scale = layout.unit_of_times(rising, stated, doubtful, sheet.reading)
    return time if scale == 1 else time * scale, unit


def _control_in(others: list[Table], time: Floats, main: Sheet) -> Floats:
    """A control channel with a clock of its own, at the signal's times."""
    reading = main.reading
    table = next((t for t in others if find(reading.recipe.control, t.names)), None)
    if table is None:
        names = [column.name for column in main.free() + main.having("ignore")]
        raise AmbiguityError("control", "Which channel is the control?", names)
    sheet = Sheet(table, ["control"], reading)
    sheet.give("time_column", layout.clocks(sheet)[:1])
    own = sample_times(sheet)[0]
    values = table.values(sheet.having("control")[0])
    fillers.refuse(values, reading)
    return np.interp(time, own, fillers.without_dropouts(values, reading), np.nan, np.nan)


def _spikes(sheet: Sheet) -> Stream:
    reading, recipe, facts = sheet.reading, sheet.reading.recipe, sheet.table.facts
    sheet.offered = ["time_column", "neuron_column", "event_time_column", *_BESIDE]
    sheet.give("time_column", sheet.having("signal"))
    ids = [c for c in sheet.free(headings.NEURON) if c.is_categorical or not c.rises]
    neuron = sheet.propose("neuron_column", ids)
    kinds = sheet.propose(
        "event_column", [c for c in sheet.free(headings.EVENT) if not c.is_numeric]
    )
    lists = [column for column in sheet.free() if not (column.is_categorical or column.recurs)]
    named = headed(lists, headings.SPIKES) or headed(lists, headings.TIME)
    if not sheet.having("time_column"):
        names = [column.name for column in named or lists]
        if not names:
            raise sheet.table.file.error("has no column of spike times.")
        if len(names) > 1 and neuron is None:
            names = [reading.choose("signal", names, [], _WHICH_NEURON)]
        sheet.give("time_column", [column for column in lists if column.name == names[0]])
    column = sheet.having("time_column")[0]
    sheet.follow("event_time_column")
    events = f"{headings.CUE}|{headings.REWARD}"
    wanted = several(recipe.named_events, sheet.table.names)
    sheet.give(
        "event_time_column", [c for c in sheet.free() if c.means(events) or c.name in wanted]
    )
    sheet.give("ignore", [c for c in sheet.free() if not (c.is_categorical or c.recurs)])
    check.has_roles(sheet, sheet.free(), ["neuron_column", "event_column"])

    time = sheet.table.values(column)
    fillers.refuse(time, reading)
    is_spike = np.isfinite(time)
    if kinds is not None:
        spiking = [k for k in pd.unique(kinds.labels) if headings.means(headings.SPIKES, k)]
        is_spike &= np.isin(kinds.labels, spiking)
    if neuron is not None:
        names = sorted(set(neuron.labels[is_spike]), key=lambda name: (len(name), name))
        is_spike &= neuron.labels == reading.choose("signal", names, [], _WHICH_NEURON)
    for code in DROPOUTS:  # No neuron fires twice at once, so these pad a shorter list.
        if (count := np.sum(is_spike & (time == code))) > 1:
            is_spike &= time != code
            reading.note(f"Left out {counted(count, 'spike')} at {code}, as padding.")
    if is_spike.sum() < 2:
        raise sheet.table.file.error("has fewer than two spikes.")
    spikes = np.sort(time[is_spike])
    unit = recipe.time_unit_or(headings.unit_of(column.heading))
    is_slow = np.median(np.diff(spikes)) > 10 or np.ptp(spikes) > layout.LONGEST_SESSION
    if unit is None and (is_slow or not (spikes % 1).any()):
        if not recipe.rate or (spikes % 1).any():
            raise layout.ask_unit("time_unit", "Spike times", spikes, reading)
        unit = "samples"
    if recipe.rate and unit != "samples":
        question = "Spike times need no sampling rate, unless they are sample numbers. Are they?"
        raise AmbiguityError("time_unit", question, {"samples": "Yes"}, [("rate", "auto", "No")])
    scale = 1 / layout.rate(reading) if unit == "samples" else headings.SECONDS_PER[unit or "s"]
    spikes = spikes * scale
    # Unless the file says, silence longer than any between spikes means that none was recorded.
    silence = np.diff(spikes).max()
    heard = np.array([[spikes[0] - silence, spikes[-1] + silence]])
    observed = heard if facts.observed is None else facts.observed
    gaps = np.concatenate([[-np.inf], np.sort(observed, axis=0).ravel(), [np.inf]]).reshape(-1, 2)
    unobserved = np.vstack([gaps[gaps[:, 0] < gaps[:, 1]], facts.invalid])
    reading.note(f"{counted(spikes.size, 'spike')} in {quoted(column.name)}.")
    return Stream(spikes, None, time * scale, unit or "s", None, unobserved)

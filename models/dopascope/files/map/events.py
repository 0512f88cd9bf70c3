"""Find every event, in a log, in columns of times or in pulses, on the recording's clock."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from dopascope.arrays import Floats, Ints
from dopascope.files import check, fillers, headings
from dopascope.files.headings import means
from dopascope.files.map import labels, layout, streams
from dopascope.files.map.sheet import Sheet
from dopascope.files.map.streams import Stream
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.recipe import DROPOUTS, choices
from dopascope.files.table import Column, Table, headed, is_even
from dopascope.files.text import counted, quoted, several

_TIMES = "event_time_column"
_WHICH = "Which column holds the events' times?"
_TIMED = f"{headings.TIME}|{headings.CUE}|onsets?"
_NO_TIMES = (
    f"{headings.EVENT}|{headings.SIZE}|{headings.NAMING}|trial|rewarded|.*(delay|latency| id)"
)
_IN_A_TRIAL = f"{headings.LABEL}|{headings.REWARD}"
_MOST_KINDS = 2000
# Frame numbers, read as milliseconds, fall inside the recording too, but crowd at its start.
_LEAST_COVERED = 0.25
_MARGIN_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    times: Floats
    sheet: Sheet | None = None
    """The table that says more about each occurrence, in `rows`."""
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    unit: str = "s"
    """What the file gave times in."""
    meaning: str = ""

    def means(self, pattern: str) -> bool:
        return means(pattern, self.meaning or self.name)

    @property
    def label(self) -> str:
        named = ", ".join(filter(None, [self.name, self.meaning]))
        return f"{named}: {counted(self.times.size, 'time')}"


def beside(sheet: Sheet, stream: Stream) -> list[Event]:
    """The events in the recording's own table."""
    events = [_pulses(column, stream.row_time, sheet) for column in sheet.having("pulses")]
    if names := sheet.one("event_column"):
        idle = names.numbers == 0
        if stream.values is not None:  # A mark may be held for as long as its event lasts.
            idle[1:] |= names.labels[1:] == names.labels[:-1]
        marked = _by_name(names, np.where(idle, np.nan, stream.row_time), sheet)
        events += [replace(e, sheet=None) for e in marked if not e.means(headings.SPIKES)]
    listed = [replace(_times(column, sheet), sheet=None) for column in sheet.having(_TIMES)]
    return [e for e in events + _on_the_clock(listed, stream, sheet.reading) if e.times.size]


def listed_in(tables: list[Table], stream: Stream, reading: Reading) -> list[Event]:
    events = [event for table in tables for event in _listed(table, reading)]
    # A reward that never came still says that no trial had one.
    events = [event for event in events if event.times.size or event.means(headings.REWARD)]
    return _on_the_clock(events, stream, reading)


def _listed(table: Table, reading: Reading) -> list[Event]:
    sheet = Sheet(table, [_TIMES, "event_column", "pulses", *labels.ROLES], reading)
    check.fits_its_headings(table)
    sheet.ignore_indices()
    _propose_times(sheet)
    clocks = sheet.having(_TIMES)
    if len(clocks) == 1 and table.rows.size > 100 and is_even(clocks[0].known, 0.01):
        streams.propose_pulses(sheet)
    if pulses := sheet.having("pulses"):
        unit = headings.unit_of(clocks[0].heading) or ""
        events = [replace(_pulses(c, table.values(clocks[0]), sheet), unit=unit) for c in pulses]
    elif names := _propose_names(sheet):
        if len(clocks) > 1:
            raise AmbiguityError(_TIMES, _WHICH, [c.name for c in clocks])
        events = _by_name(names, _logged_times(clocks[0], sheet), sheet)
        events = [replace(event, unit=_stated_unit(clocks[0], sheet)) for event in events]
    else:
        events = [_times(column, sheet) for column in clocks]
    return events


def _propose_times(sheet: Sheet) -> None:
    """Columns of session times rise with one another, and never repeat."""
    wanted = several(sheet.reading.recipe.named_events, sheet.table.names)
    asked_for = [c for c in sheet.free() if c.name in wanted and c.is_numeric]
    sheet.give("ignore", [c for c in sheet.free(headings.EVENT_END) if c not in asked_for])
    if sheet.having(_TIMES):
        sheet.give(_TIMES, asked_for)
        return
    free = [column for column in sheet.free() if not column.means(_NO_TIMES)]
    # A time that is no number, such as 0:05, is an error rather than a label.
    botched = [c for c in headed(free, _TIMED) if re.match(r"\d+[: ]", c.label(c.filled.argmax()))]
    numeric = [column for column in free if column.is_numeric]
    numeric = [column for column in numeric if not column.is_counter] or numeric
    if not numeric + botched:
        raise AmbiguityError(_TIMES, _WHICH, sheet.table.names)
    never = [c for c in headed(free, headings.REWARD) if not (c.worded.any() or any(c.known > 0))]
    numeric = [column for column in numeric if column not in never]
    sheet.give(_TIMES, asked_for + botched + never * (not sheet.free(headings.EVENT)))
    if not numeric:
        return
    # Times are the most varied column, and reach the furthest.
    named = [c for c in numeric if c.means(_TIMED) and not c.is_categorical]
    if any(column.runs_on for column in numeric):
        named = [c for c in named if c.runs_on or not c.means(_IN_A_TRIAL)]
    lead = max(named or numeric, key=lambda c: np.unique(c.known).size * np.ptp(c.known))
    first, by_lead = lead.known[lead.known > 0].min(initial=np.inf), np.argsort(lead.numbers)
    for column in numeric:
        times = _in_unit_of(lead, column).numbers
        runs = [values[values > 0] for values in (times, times[by_lead])]
        # Amounts and delays can rise too, but stay small.
        least = first if runs[0].size == 1 or column.means(_IN_A_TRIAL) else 1
        rises = any((np.diff(run) > 0).all() for run in runs)
        if column is lead or (rises and runs[0].max(initial=0) > max(least, 1)):
            sheet.give(_TIMES, [column])
    for column in headed(sheet.having(_TIMES), f"outcome.*|{headings.REWARD}"):
        check.outlasts_the_first_trial(column, _in_unit_of(column, lead), sheet)


def _in_unit_of(other: Column, column: Column) -> Column:
    own, wanted = (headings.unit_of(each.heading) for each in (column, other))
    scale = headings.SECONDS_PER[own] / headings.SECONDS_PER[wanted] if own and wanted else 1
    return replace(column, numbers=column.numbers * scale)


def _propose_names(sheet: Sheet) -> Column | None:
    """A log has one column of times, whose heading names no event."""
    clock, *more = sheet.having(_TIMES)
    labels.propose(sheet, only_sure=True)
    if not (more or clock.role or clock.means(f"{headings.CUE}|{headings.REWARD}")):
        named = sheet.free(headings.EVENT)
        free = [c for c in sheet.free() if not c.means(headings.LABEL) and c.is_categorical]
        is_plain = clock.means(f"{headings.ANY_EVENT}|{headings.TIME}")
        worded = [column for column in named or free * is_plain if not column.is_numeric]
        codes = [c for c in free if c.varies and c.means(headings.ANY_EVENT)]
        sheet.propose("event_column", (worded + named)[:1] if named else worded or codes)
    return sheet.one("event_column")


def _logged_times(column: Column, sheet: Sheet) -> Floats:
    times = sheet.table.values(column)
    fillers.refuse(times, sheet.reading)
    if missing := np.isnan(times).sum():
        sheet.reading.note(
            f"Left out {counted(missing, 'row')} without a time in {quoted(column.name)}."
        )
    return times


def _stated_unit(column: Column, sheet: Sheet) -> str:
    return sheet.table.facts.time_unit or headings.unit_of(column.heading) or ""


def _times(column: Column, sheet: Sheet) -> Event:
    times = sheet.table.values(column)
    fillers.refuse(times, sheet.reading)
    # Where nothing happened, and at the end of a shorter list, files put 0 or −1.
    filler = np.isin(times, DROPOUTS)
    filler[:1] &= column.means(headings.REWARD) or bool(filler[1:2].any())
    rows = np.flatnonzero(
        np.isfinite(times) & ~filler & ((times > 0) | (not column.means(headings.REWARD)))
    )
    return Event(column.heading, times[rows], sheet, rows, _stated_unit(column, sheet))


def _by_name(names: Column, times: Floats, sheet: Sheet) -> list[Event]:
    rows = np.flatnonzero(np.isfinite(times) & names.filled)
    spelled = pd.Series(names.take(rows).labels, dtype=object)
    # Cue and CUE are one word, but A and a may be two codes.
    words = spelled.where(spelled.str.len() < 3, spelled.str.casefold())
    groups = pd.Series(rows).groupby(spelled.groupby(words).transform("first"), sort=False)
    if groups.ngroups > _MOST_KINDS:
        question = (
            f"{quoted(names.name)} has {groups.ngroups:,} names. Which column names the events?"
        )
        raise AmbiguityError("event_column", question, [*sheet.table.names, "none"])
    meanings = sheet.table.facts.meanings
    events = [
        Event(name[:100], times[at], sheet, at, meaning=meanings.get(name, "")[:100])
        for name, at in ((str(name), group.to_numpy()) for name, group in groups)
    ]
    return sorted(events, key=lambda e: (len(e.name), e.name)) if names.is_numeric else events


def _pulses(column: Column, time: Floats, sheet: Sheet) -> Event:
    recipe, values = sheet.reading.recipe, sheet.table.values(column)
    known = np.isfinite(values) & np.isfinite(time)
    order = slice(None, None, 1 if streams.runs_forward(time) else -1)
    values, time = values[known][order], time[known][order]
    threshold = recipe.threshold
    if threshold is None:
        threshold = (values.min() + values.max()) / 2 if values.size else 0
    high = values > threshold
    if recipe.edge == "auto" and high.sum() > high.size / 2:
        question = f"{quoted(column.name)} is high most of the time. Which edge marks an event?"
        raise sheet.reading.ask("edge", question)
    active = ~high if recipe.edge == "falling" else high
    return Event(column.heading, time[1:][active[1:] & ~active[:-1]])


def _on_the_clock(events: list[Event], stream: Stream, reading: Reading) -> list[Event]:
    """Files often leave the unit out, or misstate it. Events that state the same share one."""
    placed: dict[Event, Event] = {}
    for stated in dict.fromkeys(event.unit for event in events):
        same = [event for event in events if event.unit == stated]
        unit: str = reading.recipe.event_time_unit
        if unit == "auto":
            unit = _unit(stated, np.concatenate([event.times for event in same]), stream, reading)
        placed |= {
            e: replace(e, times=_seconds(e.times, unit, stream, reading), unit=unit) for e in same
        }
    return [placed[event] for event in events]


def _seconds(times: Floats, unit: str, stream: Stream, reading: Reading) -> Floats:
    offset = reading.recipe.clock_offset or 0
    if unit != "samples":
        return times * headings.SECONDS_PER[unit] + offset
    if stream.values is None or stream.unit == "samples":
        return times / layout.rate(reading) + offset
    rows = np.arange(stream.row_time.size)
    return np.interp(times, rows, np.sort(stream.row_time), -np.inf, np.inf) + offset


def _unit(stated: str, times: Floats, stream: Stream, reading: Reading) -> str:
    if stated not in ("", "ms") or not times.size:
        return stated or "s"
    first, last = stream.time[0] - _MARGIN_SECONDS, stream.time[-1] + _MARGIN_SECONDS
    # Near 1 kHz, as at TDT's 1017 Hz, sample numbers pass for milliseconds.
    rate = 0 if stream.values is None else 1 / layout.step_of(stream.time)
    counts = stream.unit == "samples" or (rate > 1000 * _LEAST_COVERED and not stated)
    counts &= abs((reading.recipe.rate or rate) - 1000) > 0.001 and not (times % 1).any()
    readings = {
        u: _seconds(times, u, stream, reading) for u in ("s", "ms", "samples")[: 2 + counts]
    }
    inside = [u for u, t in readings.items() if np.mean((t >= first) & (t <= last)) >= 0.5]
    spans = {u: np.ptp(readings[u][np.isfinite(readings[u])]) for u in inside}
    fitting = [u for u in inside if spans[u] > _LEAST_COVERED * (last - first)]
    if stated and fitting == ["s"]:
        reading.note(
            "The file says that event times are in milliseconds, but then all of them would fall "
            f"within {np.ptp(times) / 1000:.3g} s of a {np.ptp(stream.time):,.0f} s recording. "
            "They fit it as seconds, and were read so. Set event_time_unit to overrule this."
        )
        return "s"
    if not stated and inside and len(fitting) != 1:
        raise layout.ask_unit("event_time_unit", "Event times", times, reading)
    # Where no unit puts the events inside the recording, a later check says so.
    unit = stated or (fitting or ["s"])[0]
    if not stated and unit != "s":
        spelled = choices("event_time_unit")[unit].lower()
        reading.note(f"Event times are in {spelled}, which is what fits the recording.")
    return unit

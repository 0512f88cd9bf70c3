"""Step 2: give each column a role, and turn the tables into trials."""

from dataclasses import replace

import numpy as np

from dopascope.files import headings
from dopascope.files.load import load
from dopascope.files.map import cutting, events, labels, layout, streams, trials
from dopascope.files.map.sheet import Sheet, keep_rules
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import File, Reading
from dopascope.files.recipe import LISTS, ROLES
from dopascope.files.table import Table
from dopascope.files.text import counted, find, listed, quoted
from dopascope.parameters import ParameterError
from dopascope.recordings.recording import Recording


def to_recording(file: File, log: File | None, reading: Reading) -> Recording:
    tables = load(file, reading)
    logs = load(log, reading) if log else []
    main = _main(tables, reading)
    others = [table for table in tables if table is not main]
    sheet = Sheet(main, [role for role in ROLES if role != "event_time_column"], reading)
    _require_known_names([*tables, *logs], reading)
    shape = layout.propose(sheet, has_events=bool(logs or reading.recipe.events_sheet))
    if shape == "trace" or shape == "spikes":
        stream = reading.stream = streams.read(shape, sheet, others)
        found = events.beside(sheet, stream)
        found += events.listed_in(_logs(logs, others, bool(found), reading), stream, reading)
        if not found:
            holds = "a trace" if shape == "trace" else "spike times"
            raise ParameterError("events", f"{file.name[:80]} holds {holds} but no event times.")
        recording = cutting.cut(stream, found, reading)
    else:
        recording = trials.read(shape, sheet)
        if log and recording.trials == 1:
            raise file.error("holds a trace along a row. Save its times and signal as columns.")
        if log:
            reading.note("The file is already cut into trials, so the event times were not used.")
    if unused := [t.name for t in others if all(s.whole is not t for s in reading.sheets)]:
        reading.note(f"Read {quoted(main.name)}, and not {listed(unused)}.")
    return _described(labels.with_stated_outcomes(recording, reading), reading)


def _main(tables: list[Table], reading: Reading) -> Table:
    if len(tables) == 1 or tables[0].facts.is_signal:
        return tables[0]
    names = [table.name for table in tables]
    columns = {column.name: table for table in tables for column in table.columns}
    if not reading.recipe.sheet and (signal := find(reading.recipe.signal or "?", list(columns))):
        return columns[signal]
    likely = [
        t for t in tables if t.above or not all(c.rises or c.is_categorical for c in t.columns)
    ]
    processed = [t for t in tables if not t.above and any(c.means(headings.DFF) for c in t.columns)]
    question = "Which sheet or array holds the recording?"
    name = reading.choose("sheet", names, [t.name for t in processed or likely], question)
    reading.proposed["sheet"] = name
    return tables[names.index(name)]


def _logs(
    logs: list[Table], others: list[Table], has_events: bool, reading: Reading
) -> list[Table]:
    """The tables of events: in their own file, or beside the recording."""
    others = [table for table in others if not table.facts.is_signal]
    stated = [table for table in others if table.facts.is_log]
    pool = logs or others
    names = [table.name for table in pool]
    if reading.recipe.events_sheet:
        return [pool[names.index(name)] for name in reading.named("events_sheet", names)]
    if len(logs) == 1 or (logs and not any(table.above for table in logs)):
        return logs + stated
    if stated or not pool or (has_events and not logs):
        return stated
    if all(not table.above and all(c.rises for c in table.columns) for table in pool):
        return pool
    every = [",".join(names)] if len(names) > 1 else []
    raise AmbiguityError("events_sheet", "Which sheet or array holds the events?", names + every)


def _require_known_names(tables: list[Table], reading: Reading) -> None:
    """A misspelt name would otherwise be passed over."""
    names = [name for table in tables for name in table.names]
    # Where trials are columns, labels stand in rows.
    names += [trials.HEADING, trials.UPPER_HEADING, *(row[0] for row in tables[0].above if row[0])]
    first = tables[0].columns[0].take(slice(30))
    names += first.labels[first.worded].tolist() if tables[0].columns[0].is_numeric else []
    for role in ROLES.keys() - {"signal"}:
        if getattr(reading.recipe, role) not in ("", "none"):
            reading.named(role, names) if role in LISTS else reading.choose(role, names, [], "")
    for name, _, _ in keep_rules(reading):
        if not any(find(name, table.names) for table in tables):
            raise ParameterError("keep", f"The file has no {quoted(name)}, only {listed(names)}.")


def _described(recording: Recording, reading: Reading) -> Recording:
    if not np.isfinite(recording.signal).any():
        raise reading.sheets[0].table.file.error("has no samples in the window.")
    time, subjects = recording.time, recording.subjects
    sentences = [
        f"{counted(recording.trials, 'trial')} of {time.size:,} samples, from {time[0]:g} to "
        f"{time[-1]:g} s, in {recording.units.removesuffix('.')}.",
        f"{counted(len(subjects), 'subject')}: {listed(subjects)}."
        if subjects != ["all"]
        else "All trials are taken as one animal's.",
    ]
    if recording.conditions != ["all"]:
        sentences.append(f"Conditions: {listed(recording.conditions)}.")
    if np.isfinite(recording.reward).any():
        count, what = np.sum(recording.reward > 0), "rewarded"
        if not count and np.isnan(recording.reward).any():
            count, what = np.sum(recording.reward == 0), "marked as unrewarded"
        sentences.append(f"{count:,} {what}.")
    if empty := np.isnan(recording.signal).all(axis=1).sum():
        sentences.append(f"Not recorded: {counted(empty, 'trial')}.")
    if unused := [c.name for s in reading.sheets for c in s.having("ignore") + s.free()]:
        sentences.append(f"Not used: {listed(unused)}.")
    return replace(recording, understood=tuple(dict.fromkeys(sentences + reading.notes)))

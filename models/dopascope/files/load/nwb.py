"""Lay out an NWB file as tables, by its schema. Extensions are known by their fields."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import h5py
import numpy as np

from dopascope.arrays import Floats
from dopascope.files import headings
from dopascope.files.load.arrays import table_of
from dopascope.files.reading import File, Reading
from dopascope.files.table import Facts, Table
from dopascope.files.text import listed, quoted

_MOST_CHOICES = 2000
_TIMES = "event_time_column"
# A series or the units table, and a column or row of it.
_Signal = tuple[Any, int | None]


def load(root: h5py.File, file: File, reading: Reading) -> list[Table]:
    """The chosen signal first, then the control channel and every table of events."""
    groups: list[Any] = []
    root.visititems(lambda _, item: groups.append(item) if isinstance(item, h5py.Group) else None)
    groups = [group for group in groups if "neurodata_type" in group.attrs]
    logs = [table for group in groups for table in _events(group, groups, file, reading)]
    if file.key == "events":
        return logs
    signals = dict(signal for group in groups for signal in _signals(group))
    if not signals:
        raise file.error("holds no time series and no spike times.")
    names = list(signals)
    short = {key: _short(getattr(reading.recipe, key)) for key in ("signal", "control")}
    reading.recipe = reading.recipe.replace(**short)
    processed = [name for name in names if headings.means(headings.DFF, name)]
    chosen = [reading.choose("signal", names, processed, "Which signal should be read?")]
    if len(names) > 1:
        reading.note(f"{quoted(chosen[0])} is one of {len(names)} signals in the file.")
    if reading.recipe.control:
        chosen.append(reading.choose("control", names, [], ""))
    return [*(_stream(name, *signals[name], root, file) for name in chosen), *logs]


def _short(path: str) -> str:
    return path.strip("/").removeprefix("processing/").removeprefix("acquisition/")


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _kind(group: Any) -> str:
    return _text(group.attrs.get("neurodata_type", ""))


def _is_series(group: Any) -> bool:
    return "data" in group and ("timestamps" in group or "starting_time" in group)


def _marks_events(group: Any) -> bool:
    kinds = ("AnnotationSeries", "IntervalSeries", "Events", "LabeledEvents", "TTLs")
    return _kind(group) in kinds or _kind(group.parent) == "BehavioralEvents"


def _signals(group: Any) -> Iterator[tuple[str, _Signal]]:
    name = _short(group.name)
    if _kind(group) == "Units" and "spike_times" in group:
        for row, unit in enumerate(group["id"][:_MOST_CHOICES]):
            yield f"{name}:{unit}", (group, row)
    elif _is_series(group) and not _marks_events(group) and group["data"].dtype.kind in "fiub":
        shape = group["data"].shape
        if len(shape) == 1 or shape[1:] == (1,):
            yield name, (group, None if len(shape) == 1 else 0)
        elif len(shape) == 2:
            for column in range(min(shape[1], _MOST_CHOICES)):
                yield f"{name}:{column}", (group, column)


def _times(series: Any) -> Floats:
    if "timestamps" in series:
        return np.asarray(series["timestamps"], np.float64)
    start = series["starting_time"]
    return np.asarray(start[()] + np.arange(len(series["data"])) / float(start.attrs["rate"]))


def _scaled(series: Any, column: int | None = None) -> Floats:
    data = series["data"]
    scale = float(data.attrs.get("conversion", 1))
    if "channel_conversion" in series:
        scale *= float(series["channel_conversion"][column or 0])
    raw = np.asarray(data[:] if column is None else data[:, column], np.float64)
    return raw * scale + float(data.attrs.get("offset", 0))


def _ragged(table: Any, name: str, row: int) -> Floats:
    ends = table[f"{name}_index"]
    return np.asarray(table[name][int(ends[row - 1]) if row else 0 : int(ends[row])], np.float64)


def _stream(name: str, group: Any, index: int | None, root: Any, file: File) -> Table:
    facts = Facts(is_signal=True)
    if "general/subject/subject_id" in root:
        facts.subject = _text(root["general/subject/subject_id"][()])[:100]
    if invalid := root.get("intervals/invalid_times"):
        facts.invalid = np.column_stack([invalid["start_time"], invalid["stop_time"]])
    if _kind(group) == "Units" and index is not None:
        arrays = {"spike times (s)": _ragged(group, "spike_times", index)}
        if "obs_intervals" in group:
            facts.observed = _ragged(group, "obs_intervals", index).reshape(-1, 2)
    else:
        arrays = {"time (s)": _times(group), name: _scaled(group, index)}
        if len({len(values) for values in arrays.values()}) > 1:
            raise file.error(f"has different numbers of samples and times in {quoted(name)}.")
        unit = _text(group["data"].attrs.get("unit", ""))[:30]
        is_percent_dff = unit == "%" and headings.means(headings.DFF, name)
        facts.signal_units = "% dF/F" if is_percent_dff else unit
    roles = dict(zip(arrays, ("time_column", "signal"), strict=False))
    return table_of(file, name, arrays, roles, facts)


def _events(group: Any, groups: list[Any], file: File, reading: Reading) -> Iterator[Table]:
    name, kind = group.name.split("/")[-1], _kind(group)
    facts = Facts(is_log=True, time_unit="s")
    if "colnames" in group.attrs and ("start_time" in group or "timestamp" in group):
        if name != "invalid_times":
            yield from _rows(group, name, file, reading)
        return
    if "eventtime" in group and "eventindex" in group:  # ndx-eventlog-namlab
        arrays = {key: values[:] for key, values in group.items()}
        roles = {"eventtime": _TIMES, "eventindex": "event_column"}
        facts.time_unit = headings.unit_of(_text(group["eventtime"].attrs.get("unit", "")))
        for key in (g for g in groups if "event_index" in g and "event_description" in g):
            codes = map(str, key["event_index"][:])
            facts.meanings = dict(zip(codes, map(_text, key["event_description"]), strict=True))
    elif _marks_events(group):
        arrays, roles, values = {name: _times(group)}, {name: _TIMES}, f"{name}/data"
        if kind == "IntervalSeries":  # A positive code starts one, and its negative ends it.
            starts = group["data"][:] > 0
            arrays = {name: arrays[name][starts], f"{name}/kind": group["data"][:][starts]}
        elif "data" in group and (
            kind in ("LabeledEvents", "TTLs") or group["data"].dtype.kind in "OS"
        ):
            arrays[values], roles[values] = group["data"][:], "event_column"
            labels = group["data"].attrs.get("labels", ())
            facts.meanings = {str(code): _text(label) for code, label in enumerate(labels)}
        elif "data" in group and group["data"].ndim == 1:
            arrays[values] = _scaled(group)
        elif "data" in group:
            columns = range(min(group["data"].shape[1], 20))
            arrays |= {f"{values}:{column}": _scaled(group, column) for column in columns}
    else:
        return
    yield table_of(file, name, arrays, roles, facts)


def _rows(group: Any, name: str, file: File, reading: Reading) -> Iterator[Table]:
    """A table of intervals or events. By NWB's convention, …_time columns hold session times."""
    keys = [_text(key) for key in group.attrs["colnames"]]
    prefix = "" if name == "trials" else f"{name}/"
    plain = [key for key in keys if f"{key}_index" not in group]
    plain = [key for key in plain if group[key].ndim == 1 and not group[key].dtype.names]
    lists = [key for key in keys if key not in plain and key.endswith(("_time", "_times"))]
    if unread := [prefix + key for key in keys if key not in plain + lists]:
        reading.note(f"Not read, having several values in a row: {listed(unread)}.")
    roles = {key: _TIMES for key in keys if key.endswith(("_time", "_times")) or key == "timestamp"}
    roles |= {"stop_time": "ignore", "duration": "ignore", "annotation": "event_column"}
    for part in (plain, *([key] for key in lists)):
        arrays = {prefix + key: group[key][:] for key in part}
        named = {prefix + key: roles.get(key, "") for key in part}
        table = table_of(file, name, arrays, named, Facts(is_log=True, time_unit="s"))
        # Two tables can both have a start_time.
        columns = [replace(c, heading=c.name) if c.role == _TIMES else c for c in table.columns]
        yield replace(table, columns=columns)

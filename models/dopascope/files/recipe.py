"""The recipe: each column's role, and the few operations that turn tables into trials."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, Self

import tomli_w
from pydantic import model_validator

from dopascope.parameters import ParameterError, ParameterSet, declaration, parameter, plain_number

VERSION = 1
TimeUnit = Literal["auto", "s", "ms", "min", "samples"]
_UNITS = {"s": "Seconds", "ms": "Milliseconds", "min": "Minutes", "samples": "Sample numbers"}
# The options that name columns, and what each makes of its column.
ROLES = {
    "time_column": "Time",
    "signal": "Signal",
    "control": "Control channel",
    "neuron_column": "Neuron",
    "pulses": "Pulses",
    "event_column": "Event name",
    "event_time_column": "Event time",
    "subject_column": "Subject",
    "phase_column": "Phase",
    "session_column": "Session",
    "trial_column": "Trial",
    "condition_column": "Condition",
    "cue_time_column": "Cue time",
    "outcome_column": "Outcome",
    "outcome_time_column": "Outcome time",
    "extra": "Other measure",
    "ignore": "Ignore",
}
# Fillers that are also times, codes and outcomes, so `missing` empties them among samples alone.
DROPOUTS = (0, -1)
LISTS = ("pulses", "event_time_column", "extra", "ignore")


def _name(label: str, about: str) -> str:
    return parameter("", label, about=about, max_length=5000)


def _column(label: str, holds: str) -> str:
    return _name(f"{label} column", f"The column that holds {holds}, or none.")


def _number(label: str, unit: str, about: str, low: float, high: float) -> float | None:
    return parameter(None, label, unit=unit, about=about, bounds=(low, high))


def _choice(label: str, about: str, **options: str) -> Any:
    return parameter("auto", label, about=about, options={"auto": "Automatic", **options})


class Recipe(ParameterSet):
    """How to read a file. Every option is automatic until it is set; empty or `auto` unsets it."""

    sheet: str = _name("Sheet", "The sheet, or group of arrays, that holds the recording.")
    events_sheet: str = _name("Events sheet", "The sheets or arrays that hold the event times.")
    header_row: int | None = parameter(
        None, "Header row", about="The row that holds the headings; 0 if none.", bounds=(0, 99)
    )
    decimal: Literal["auto", "point", "comma"] = _choice(
        "Decimal mark", "Whether one and a half is 1.5 or 1,5.", point="Point", comma="Comma"
    )
    encoding: Literal["utf-8-sig", "utf-16", "cp1252"] = parameter(
        "utf-8-sig",
        "Text encoding",
        about="How a text file was saved.",
        options={"utf-8-sig": "UTF-8", "cp1252": "Windows CSV", "utf-16": "Unicode Text (UTF-16)"},
    )
    missing: str = _name(
        "Code for no value",
        "Numbers that stand for an empty cell, as in -9999, or none. 0 and -1 apply to samples.",
    )
    shape: Literal["auto", "trials", "trace", "spikes"] = _choice(
        "File holds",
        "What the main file holds. A trace and spike times need event times too.",
        trials="Trials × time",
        trace="A continuous trace",
        spikes="Spike times",
    )
    orientation: Literal["auto", "rows", "columns", "long"] = _choice(
        "Trials are in",
        "Whether a trial is a row, a column, or many rows of one sample each (long).",
        rows="Rows",
        columns="Columns",
        long="A row for each sample",
    )
    keep: str = _name("Keep rows", "Keep only some rows, as in LedState=2 or Status!=STOP.")
    turn: str = parameter(
        "",
        "Keep one row in",
        about="For channels that take turns, unmarked: 2/3 keeps the second of every three rows.",
        max_length=3,
    )

    time_column: str = _column("Time", "sample times or spike times")
    signal: str = _name("Signal", "The trace's column, the NWB series, or the neuron to read.")
    control: str = _name("Control channel", "A channel kept beside the signal, such as 405 nm.")
    neuron_column: str = _column("Neuron", "each spike's neuron")
    pulses: str = _name("Pulse columns", "Channels whose pulses mark events, or none.")
    event_column: str = _column("Event name", "each event's name or code")
    event_time_column: str = _name("Event time columns", "The columns that hold event times.")
    subject_column: str = _column("Subject", "the animal")
    phase_column: str = _column("Phase", "the stage of training")
    session_column: str = _column("Session", "the day or session")
    trial_column: str = _column("Trial", "the trial's number in its session")
    condition_column: str = _column("Condition", "the cue or trial type")
    cue_time_column: str = _column("Cue time", "how long after its trial's start a cue comes")
    outcome_column: str = _column("Outcome", "the reward, as an amount or yes and no")
    outcome_time_column: str = _column("Outcome time", "when reward came or was due")
    extra: str = _name("Other measures", "Columns to keep with each trial, as in licks,speed.")
    ignore: str = _name("Columns to ignore", "Columns that are not data, as in speed,notes.")
    units: str = _name("Signal units", "What the signal is measured in. Spikes are in spikes/s.")

    rate: float | None = _number(
        "Sampling rate", "Hz", "Samples a second, where the file has no times.", 1e-3, 1e6
    )
    zero: float | None = _number(
        "Cue at",
        "s",
        "When the cue comes on a table's time axis, or after its first sample if it has none.",
        -1e6,
        1e6,
    )
    time_unit: TimeUnit = _choice("Time unit", "The unit of the main file's times.", **_UNITS)
    event_time_unit: TimeUnit = _choice("Event time unit", "The unit of event times.", **_UNITS)
    outcome_time_unit: Literal["auto", "s", "ms"] = _choice(
        "Outcome time unit", "The unit of outcome and cue times.", s="Seconds", ms="Milliseconds"
    )
    outcome_time_from: Literal["auto", "start", "cue"] = _choice(
        "Outcome time from",
        "What outcome times count from, beside a cue time column.",
        start="The trial's start",
        cue="The cue",
    )
    clock_offset: float | None = _number(
        "Clock offset", "s", "What the recording's clock shows when the events' is 0.", -1e10, 1e10
    )
    edge: Literal["auto", "rising", "falling"] = _choice(
        "Pulse edge",
        "The edge of a pulse that marks its event.",
        rising="Rising",
        falling="Falling",
    )
    threshold: float | None = _number(
        "Pulse threshold", "", "The level that a pulse crosses: halfway, unless set.", -1e12, 1e12
    )

    event: str = _name(
        "Align to", "The event's name or code. Several, as in CS+,CS-, become conditions."
    )
    after: str = _name(
        "First after", "Align only to the first event after each of these, as a lick after reward."
    )
    least_gap: float | None = _number(
        "Least gap", "s", "An event sooner than this after the last starts no trial.", 0, 3600
    )
    window_start: float | None = _number(
        "Window start", "s", "The first time kept: −1 s, unless set.", -3600, 3600
    )
    window_end: float | None = _number(
        "Window end", "s", "The last time kept: 5 s, or past the reward, unless set.", -3600, 3600
    )
    bin_width: float | None = _number(
        "Bin width", "s", "A trace or spikes are averaged in bins: 0.05 s unless set.", 1e-4, 60
    )

    reward_event: str = _name("Reward event", "The event that is the reward, or none.")
    reward_within: float | None = _number(
        "Reward within", "s", "The longest delay of a trial's own reward.", 1e-3, 3600
    )
    reward_from: Literal["auto", "column", "event"] = _choice(
        "Reward according to",
        "Which to believe where the trials' labels and the reward event disagree.",
        column="The trials' labels",
        event="The reward event",
    )
    rewarded: str = _name(
        "Rewarded conditions", "Where the file gives no outcomes: conditions, all or none."
    )
    reward_time: float | None = _number(
        "Reward at", "s", "When reward is due, if the file does not say. 0 means no cue.", 0, 3600
    )
    unrewarded_code: str = _name(
        "Code for no reward", "The outcomes, such as -1 or 2,3, that mean no reward, or none."
    )
    empty_outcome: Literal["auto", "unrewarded", "unknown"] = _choice(
        "Empty outcome",
        "What an empty outcome means or, without outcomes, an empty outcome time.",
        unrewarded="No reward",
        unknown="Not known",
    )
    session_order: Literal["auto", "file", "number", "ymd", "mdy", "dmy"] = _choice(
        "Order of sessions",
        "How sessions are put in order.",
        file="As in the file",
        number="By number",
        ymd="Year, month, day",
        mdy="Month, day, year",
        dmy="Day, month, year",
    )
    phases: str = _name(
        "Order of phases", "The phases from first to last, if days restart in each."
    )

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, values: dict[str, object]) -> dict[str, object]:
        typed = dict(values)
        for key in values.keys() & cls.model_fields.keys():
            value, is_number = values[key], cls.model_fields[key].default is None
            if value in (None, "", "auto"):
                del typed[key]
            elif is_number and isinstance(value, str):
                typed[key] = plain_number(value)
            elif not is_number and type(value) is int:  # A code.
                typed[key] = str(value)
        return typed

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        start, end = self.window_start, self.window_end
        if start is not None and end is not None and end <= start:
            raise ParameterError("window_end", f"should be after window_start ({start}), got {end}")
        turn = re.fullmatch("([1-9])/([1-9])", self.turn or "1/1")
        if not turn or turn[1] > turn[2]:
            raise ParameterError("turn", f"should be like 1/2 or 3/3, got {self.turn!r}")
        _ = self.missing_codes
        return self

    @property
    def doubts_fillers(self) -> bool:
        """Whether to ask about a number that may mean no value."""
        return not self.missing.endswith("none")

    @property
    def missing_codes(self) -> list[float]:
        codes = self.missing.replace("−", "-").split(",") if self.missing else []
        try:
            return [float(code) for code in codes if code.strip() != "none"]
        except ValueError:
            rule = "should be numbers such as -9999,999, or none"
            raise ParameterError("missing", f"{rule}, got {self.missing[:60]!r}") from None

    @property
    def kept_turn(self) -> slice:
        turn, period = map(int, (self.turn or "1/1").split("/"))
        return slice(turn - 1, None, period)

    @property
    def named_events(self) -> str:
        return f"{self.event},{self.reward_event},{self.after}"

    def time_unit_or(self, stated: str | None) -> str | None:
        return stated if self.time_unit == "auto" else self.time_unit

    def to_toml(self) -> str:
        return tomli_w.dumps({"version": VERSION, **self.model_dump(exclude_defaults=True)})

    @classmethod
    def from_toml(cls, text: str) -> Self:
        try:
            values = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise ParameterError("recipe", f"is not a saved recipe ({error})") from None
        if (version := values.pop("version", None)) != VERSION:
            cause = "has no version" if version is None else f"is of version {str(version)[:20]}"
            raise ParameterError("recipe", f"{cause}; this Dopascope reads version = {VERSION}")
        return cls(**values)

    def save(self, path: str | os.PathLike[str]) -> None:
        try:
            Path(path).write_text(self.to_toml(), "utf-8")
        except OSError as error:
            raise ParameterError("recipe", f"cannot be written ({error})") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.from_toml(Path(path).read_text("utf-8-sig"))
        except (OSError, UnicodeError) as error:
            raise ParameterError("recipe", f"cannot be read ({error})") from None


def choices(key: str) -> dict[str, str]:
    """The values that settle an option, with their labels."""
    options = declaration(Recipe.model_fields[key])["options"] or {}
    return {value: label for value, label in options.items() if value != "auto"}

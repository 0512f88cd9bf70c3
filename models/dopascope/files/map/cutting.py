"""Cut a session into trials around its events."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.experience.events import OMISSION, REWARD
from dopascope.files import check, headings
from dopascope.files.map import choosing, labels, layout, order, outcomes
from dopascope.files.map.events import Event
from dopascope.files.map.labels import Labels
from dopascope.files.map.streams import Stream
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.table import named_apart
from dopascope.files.text import counted, listed
from dopascope.parameters import ParameterError
from dopascope.recordings.recording import UNLABELLED, Recording
from dopascope.recordings.session import TIE, Session

WINDOW = (-1.0, 5.0)
BIN_WIDTH = 0.05
_MOST_BYTES = 2 * 10**9


def cut(stream: Stream, events: list[Event], reading: Reading) -> Recording:
    names = named_apart([event.name for event in events])
    events = reading.events = [replace(e, name=n) for e, n in zip(events, names, strict=True)]
    recipe, main = reading.recipe, reading.sheets[0]
    aligned = choosing.named("event", events, reading) or choosing.likely_starts(events, reading)
    # With `after`, each of those events makes a trial, which is aligned to what follows it.
    starts = choosing.named("after", events, reading) or aligned
    rewards = choosing.rewards(events, starts + aligned, reading)
    choosing.settle_roles(starts + aligned + rewards, rewards)
    around = listed(event.name for event in aligned)
    if recipe.after:
        around = f"the first {around} after each {listed(event.name for event in starts)}"
    reading.note(f"Trials are cut around {around}.")

    found = _trials(starts, reading)
    onset = begun = found.pop("begun")
    found["columns"]["previous_interval"] = np.diff(begun, prepend=np.nan)
    due, sizes = outcomes.assign(rewards, begun, found, reading)
    others = [event for event in events if event not in starts + rewards]
    log = _log(begun, found, due, sizes, others)
    if recipe.after:
        onset = _first_after(begun, aligned, found)
    if unused := [event.name for event in others if event not in aligned]:
        reading.note(f"Other events: {listed(unused)}.")

    whose = [_only(key, found, reading) for key in ("subject", "session")]
    found["subject"], found["session"] = whose
    session = Session(
        whose[0], whose[1], stream.time, stream.values, stream.control, *log, stream.unobserved
    )
    time = _bins(stream, onset.size, np.nanmax(found.get("reward_time", 0), initial=0), reading)
    signal = session.cut(onset, time)
    # Pulses and NWB's events are on the recording's clock; spikes do not show when it began.
    may_differ = stream.values is not None and any(
        e.sheet and not e.sheet.table.facts.is_log for e in aligned
    )
    check.clocks_agree(
        onset[np.isfinite(onset)], stream.time, np.isfinite(signal), may_differ, reading
    )
    is_dff = any(column.means(headings.DFF) for column in main.having("signal"))
    found["units"] = recipe.units or main.table.facts.signal_units or ("dF/F" if is_dff else "a.u.")
    if stream.values is None:
        found |= {"kind": "spikes", "units": "spikes/s"}
    return Recording.of(time, signal, onset=onset, sessions=(session,), **found)


def _only(key: str, found: Labels, reading: Reading) -> str:
    """The subject or the session, of which a continuous recording has one."""
    role, main = f"{key}_column", reading.sheets[0]
    stated = [column.label(0) for column in main.having(role)]
    by_format = main.table.facts.subject if key == "subject" else ""
    names = np.unique(found.get(key, stated or [by_format or UNLABELLED]))
    if names.size > 1:
        columns = [column for sheet in reading.sheets for column in sheet.having(role)]
        question = f"The events belong to more than one {key}, but the recording to one."
        shared = {"none": "They all share its clock"}
        raise AmbiguityError(role, question, shared, check.ways_to_keep_rows(columns[-1], reading))
    return str(names[0])


def _trials(starts: list[Event], reading: Reading) -> Labels:
    """Each trial's labels, and when it was `begun`, in order of time."""
    parts = []
    for event in starts:
        found = labels.read(event.sheet, event.unit, event.rows) if event.sheet else {"columns": {}}
        is_unnamed = len(starts) == 1 and event.means(f"{headings.ANY_EVENT}|{headings.TIME}")
        if "condition" not in found or (len(starts) > 1 and not reading.recipe.condition_column):
            found["condition"] = UNLABELLED if is_unnamed else event.meaning or event.name
        extra = {f":{name}": values for name, values in found.pop("columns").items()}
        begun = event.times + found.pop("cue_time", 0)
        parts.append(pd.DataFrame({"begun": begun, **found, **extra}))
    table = pd.concat(parts, join="inner").sort_values("begun", kind="stable")
    begun = table["begun"].to_numpy()
    if not begun.size:
        raise ParameterError("event", f"{listed(e.name for e in starts)} has no times.")
    check.trials_are_apart(begun, reading)
    table = table[np.diff(begun, prepend=-np.inf) >= (reading.recipe.least_gap or 0) - TIE]
    if dropped := begun.size - len(table):
        reading.note(f"{counted(dropped, 'event')} came too soon after the last to start a trial.")
    found = {str(name): np.array(values.tolist()) for name, values in table.items()}
    found["columns"] = {name[1:]: found.pop(name) for name in list(found) if name[0] == ":"}
    if "phase" in found:
        found["columns"]["phase"] = found.pop("phase")
    if "trial" in found:
        found["trial"] = order.numbers_in(found["trial"], signed=False)
    return found


def _first_after(begun: Floats, aligned: list[Event], found: Labels) -> Floats:
    """The first aligning event after each trial has begun, and before the next."""
    times = np.append(np.sort(np.concatenate([event.times for event in aligned])), np.inf)
    following = times[np.searchsorted(times, begun)]
    onset = np.where(following < np.append(begun[1:], np.inf), following, np.nan)
    if np.isnan(onset).all():
        raise ParameterError("after", f"is never followed by {listed(e.name for e in aligned)}.")
    if "reward_time" in found:  # A reward that the aligning event follows is taken then.
        found["reward_time"] = np.maximum(np.nan_to_num(begun - onset) + found["reward_time"], 0)
    found["columns"] |= {"latency": np.round(onset - begun, 9), "trigger_time": begun}
    return onset


def _log(
    begun: Floats, found: Labels, due: Floats, sizes: Floats, others: list[Event]
) -> tuple[Floats, NDArray[np.str_], Floats]:
    """Every event's time, name and size. A trial's cue is named by its condition."""
    cued = ~np.isin(begun, due)
    cues = np.where(found["condition"] == UNLABELLED, "cue", found["condition"])[cued]
    names = np.concatenate([cues, *(np.full(e.times.size, e.meaning or e.name) for e in others)])
    names = np.where(np.isin(names, (REWARD, OMISSION)), names + " (as named)", names)
    time = np.concatenate([begun[cued], *(event.times for event in others), due])
    name = np.append(names, np.where(sizes != 0, REWARD, OMISSION))
    size = np.append(np.zeros(names.size), sizes)
    by_time = np.argsort(time, kind="stable")
    by_time = by_time[np.isfinite(time[by_time])]
    return time[by_time], name[by_time], size[by_time]


def _bins(stream: Stream, trials: int, latest_reward: float, reading: Reading) -> Floats:
    recipe = reading.recipe
    step = 0 if stream.values is None else float(f"{layout.step_of(stream.time):.3g}")
    width = recipe.bin_width or max(BIN_WIDTH, step)
    start = WINDOW[0] if recipe.window_start is None else recipe.window_start
    end = recipe.window_end
    if end is None:  # Long enough to show the response to every reward.
        end = WINDOW[1] if latest_reward <= WINDOW[1] - 1 else round(min(latest_reward, 60) + 2)
    first, last = math.ceil(start / width - TIE), math.floor(end / width + TIE)
    if last <= first:
        rule = f"should leave two bins of {width:g} s after window_start ({start:g})"
        raise ParameterError("window_end", f"{rule}, got {end:g}")
    bins, most = last - first + 1, (reading.max_bytes or _MOST_BYTES) // 8
    if trials * bins > most:
        raise ParameterError(
            "bin_width",
            f"{counted(trials, 'trial')} of {bins:,} bins are over the limit of {most:,} values. "
            "Widen the bins, narrow the window or align to a rarer event.",
        )
    return np.round(np.arange(first, last + 1) * width, 9)

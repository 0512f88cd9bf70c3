"""Choose the events that start trials and reward them, and cut the session around them."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats, Ints
from dopascope.files import check, headings
from dopascope.files.map import labels, layout, order
from dopascope.files.map.events import Event
from dopascope.files.map.labels import Labels
from dopascope.files.map.streams import Stream
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.table import Column, named_apart
from dopascope.files.text import counted, listed, quoted, several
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
    aligned = _named("event", events, reading) or _likely_starts(events, reading)
    # With `after`, each of those events makes a trial, which is aligned to what follows it.
    starts = _named("after", events, reading) or aligned
    rewards = _rewards(events, starts, aligned, reading)
    _settle_roles([*starts, *aligned, *rewards], rewards)

    found = _trials(starts, reading)
    begun = found.pop("begun")
    onset = _first_after(begun, aligned, found) if recipe.after else begun
    found["columns"]["previous_interval"] = np.diff(begun, prepend=np.nan)
    log = _log(events, starts, rewards, begun, found, reading)
    if recipe.after and "reward_time" in found:
        # A reward that the aligning event follows is taken then.
        found["reward_time"] = np.maximum(np.nan_to_num(begun - onset) + found["reward_time"], 0)
    around = listed(event.name for event in aligned)
    if recipe.after:
        around = f"the first {around} after each {listed(event.name for event in starts)}"
    reading.note(f"Trials are cut around {around}.")
    if others := [event.name for event in events if event not in (*starts, *aligned, *rewards)]:
        reading.note(f"Other events: {listed(others)}.")

    for key in ("subject", "session"):
        stated = [column.labels[0] for column in main.having(f"{key}_column")]
        found.setdefault(key, np.array(stated or [main.table.facts.get(key) or UNLABELLED]))
        if len(distinct := np.unique(found[key])) > 1:
            raise AmbiguityError(
                f"{key}_column",
                f"The events belong to more than one {key}, but the recording to one.",
                {"none": "They all share its clock"},
                [
                    answer
                    for event in starts[:1]
                    if event.sheet
                    for answer in check.keeping(event.sheet.having(f"{key}_column")[0], reading)
                ],
            )
        found[key] = str(distinct[0])
    session = Session(
        found["subject"],
        found["session"],
        stream.time,
        stream.values,
        stream.control,
        *log,
        stream.unobserved,
    )
    time = _bins(stream, onset.size, np.nanmax(found.get("reward_time", 0), initial=0), reading)
    signal = session.cut(onset, time)
    if np.isnan(onset).all():
        raise ParameterError("after", f"is never followed by {listed(e.name for e in aligned)}.")
    has_own_clock = stream.values is not None and any(
        e.sheet and "unit" not in e.sheet.table.facts for e in aligned
    )
    check.clocks_agree(
        onset[np.isfinite(onset)], stream.time, np.isfinite(signal), has_own_clock, reading
    )
    units = recipe.units or main.table.facts.get("units") or _units_in(main.having("signal"))
    return Recording.of(
        time,
        signal,
        onset=onset,
        sessions=(session,),
        kind="spikes" if stream.values is None else "photometry",
        units="spikes/s" if stream.values is None else units,
        **found,
    )


def _units_in(signal: list[Column]) -> str:
    return "dF/F" if any(column.means(headings.DFF) for column in signal) else "a.u."


def _offered(events: list[Event]) -> dict[str, str]:
    return {event.name: event.label for event in events}


def _named(key: str, events: list[Event], reading: Reading) -> list[Event]:
    by_name = {event.meaning: event for event in events} | {event.name: event for event in events}
    wanted = several(getattr(reading.recipe, key), list(by_name))
    if unknown := [name for name in wanted if name not in by_name]:
        raise AmbiguityError(key, f"There is no event {quoted(unknown[0])}.", _offered(events))
    return [by_name[name] for name in wanted]


def _likely_starts(events: list[Event], reading: Reading) -> list[Event]:
    taken = several(
        f"{reading.recipe.reward_event},{reading.recipe.after}", [e.name for e in events]
    )
    free = [e for e in events if e.name not in taken and not e.means(headings.REWARD)]
    cues = [event for event in free if event.means(headings.CUE)]
    unnamed = [event for event in free if event.means(headings.ANY_EVENT) and event.sheet]
    likely = cues or unnamed or [e for e in free if not e.means(headings.NO_REWARD)] or events
    if len(likely) > 1 or reading.recipe.after:
        together = {",".join(e.name for e in cues): f"{listed(e.name for e in cues)} as conditions"}
        offered = (together if len(cues) > 1 else {}) | _offered(events)
        raise AmbiguityError("event", "Which event should trials be aligned to?", offered)
    reading.proposed["event"] = likely[0].name
    return likely


def _rewards(
    events: list[Event], starts: list[Event], aligned: list[Event], reading: Reading
) -> list[Event]:
    if reading.recipe.reward_event:
        return (
            [] if reading.recipe.reward_event == "none" else _named("reward_event", events, reading)
        )
    likely = [event for event in events if event.means(headings.REWARD)]
    if len(likely) == 1:
        return likely
    others = [
        e
        for e in events
        if e not in (*starts, *aligned) and not e.means(f"{headings.NO_REWARD}|{headings.CUE}")
    ]
    is_known = reading.recipe.rewarded or any(
        e.sheet and e.sheet.having("outcome_column") for e in starts
    )
    if likely or (others and not is_known):
        offered = {"none": "None of them"} | _offered(
            likely or others + [e for e in starts if e.name.isdigit()]
        )
        raise AmbiguityError("reward_event", "Which event is the reward?", offered)
    return []


def _settle_roles(used: list[Event], rewards: list[Event]) -> None:
    for sheet in dict.fromkeys(event.sheet for event in used if event.sheet):
        is_log = bool(sheet.having("event_column"))
        rewarding = [event for event in rewards if event.sheet is sheet]
        if rewarding and (is_log or len(sheet.having("event_time_column")) == 1):
            sheet.propose("outcome_column", [c for c in sheet.free(headings.SIZE) if c.is_numeric])
        if not is_log:
            labels.settle(sheet)
            continue
        labels.propose(sheet)
        # A code beside each name adds nothing.
        names = sheet.having("event_column")[0].labels
        sheet.give(
            "ignore",
            [
                c
                for c in sheet.free(headings.EVENT)
                if pd.Series(c.labels).groupby(names).nunique().max() == 1
            ],
        )
        rows = np.concatenate([event.rows for event in used if event.sheet is sheet])
        check.has_roles(
            sheet,
            [c.take(rows) for c in sheet.free() if not c.is_counter],
            ["condition_column", "outcome_column", "extra"],
        )


def _trials(starts: list[Event], reading: Reading) -> Labels:
    """Each trial's labels, and when it was `begun`, in order of time."""
    parts = []
    for event in starts:
        found = labels.read(event.sheet, event.unit, event.rows) if event.sheet else {"columns": {}}
        is_unnamed = len(starts) == 1 and event.means(f"{headings.ANY_EVENT}|{headings.TIME}")
        if "condition" not in found or (len(starts) > 1 and not reading.recipe.condition_column):
            found["condition"] = UNLABELLED if is_unnamed else event.meaning or event.name
        extra = {f":{name}": values for name, values in found.pop("columns").items()}
        parts.append(pd.DataFrame({"begun": event.times, **found, **extra}))
    table = pd.concat(parts, join="inner").sort_values("begun", kind="stable")
    begun = table["begun"].to_numpy()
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
    found["columns"] |= {"latency": np.round(onset - begun, 9), "trigger_time": begun}
    return onset


def _sizes(event: Event) -> Floats:
    """A log, or a series of rewards alone, can give each one's size."""
    sheet, sizes = event.sheet, np.ones(event.times.size)
    if sheet and (sheet.having("event_column") or len(sheet.having("event_time_column")) == 1):
        for column in sheet.having("outcome_column"):
            stated = labels.rewards(sheet, column)[event.rows]
            sizes = np.where(np.isnan(stated), 1, stated)
    return sizes


def _outcomes(begun: Floats, times: Floats, sizes: Floats, found: Labels, reading: Reading) -> Ints:
    """Give each trial its first reward, if that comes in time. Returns its index, or −1."""
    at = np.searchsorted(times, begun - TIE)
    following = np.append(times, np.inf)[at]
    delay = np.round(following - begun, 9)
    is_own = (following < np.append(begun[1:], np.inf)) | (delay == 0)
    is_own &= delay <= (reading.recipe.reward_within or check.reach_of(delay[is_own]))
    delivered = np.where(is_own, np.append(sizes, 0)[at], 0)
    stated = found.get("reward", np.full(begun.size, np.nan))
    if not (stated > 0).any() and (sizes != 1).any():  # The column holds sizes, on rewards' rows.
        stated = np.full(begun.size, np.nan)
    check.rewards_agree(stated, delivered, reading)
    overruled = np.isnan(stated) | (
        (reading.recipe.reward_from == "event") & ((stated > 0) != (delivered > 0))
    )
    found["reward"] = np.where(overruled, delivered, stated)
    found["reward_time"] = np.where(is_own, delay, found.get("reward_time", np.nan))
    if (delay == 0).all():
        reading.note("Trials begin with the reward, so these are uncued rewards.")
    elif is_own.any():
        reading.note(f"Reward comes {check.span(delay[is_own])} s after the cue.")
    if others := times.size - np.unique(at[is_own]).size:
        reading.note(
            f"No trial's outcome: {counted(others, 'reward')} between trials, or a trial's second."
        )
    return np.where(is_own, at, -1)


def _log(
    events: list[Event],
    starts: list[Event],
    rewards: list[Event],
    begun: Floats,
    found: Labels,
    reading: Reading,
) -> tuple[Floats, NDArray[np.str_], Floats]:
    """Every event's time, name and size. This gives the trials in `found` their outcomes."""
    times = np.concatenate([[], *(event.times for event in rewards)])
    sizes = np.concatenate([[], *map(_sizes, rewards)])[np.argsort(times, kind="stable")]
    times, own = np.sort(times), np.full(begun.size, -1)
    if rewards:
        reading.note(f"The reward is {listed(event.name for event in rewards)}.")
        own = _outcomes(begun, times, sizes, found, reading)
    amounts = found.get("reward", np.full(begun.size, np.nan))
    sizes[own[own >= 0]] = amounts[own >= 0]
    due = begun + found.get("reward_time", np.nan)
    stated = (own < 0) & np.isfinite(amounts) & ((due > begun) | ((due == begun) & (amounts > 0)))
    times, sizes = np.append(times, due[stated]), np.append(sizes, amounts[stated])
    parts = [(times, np.where(sizes != 0, "reward", "omission"), sizes)]

    cued = (
        np.ones(begun.size, bool)
        if not rewards
        else ~np.isin(begun, [t for e in starts if e in rewards for t in e.times])
    )
    cues = np.where(found["condition"] == UNLABELLED, "cue", found["condition"])
    named = [(begun[cued], cues[cued])]
    named += [
        (e.times, np.full(e.times.size, e.meaning or e.name))
        for e in events
        if e not in (*starts, *rewards)
    ]
    for at, names in named:
        special = np.isin(names, ("reward", "omission"))
        parts.append((at, np.where(special, names + " (as named)", names), np.zeros(at.size)))
    time, name, size = (np.concatenate(column) for column in zip(*parts, strict=True))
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

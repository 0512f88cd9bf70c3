"""Tell which of a session's rewards belongs to which trial."""

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.files import check, headings
from dopascope.files.map import labels
from dopascope.files.map.events import Event
from dopascope.files.map.labels import Labels
from dopascope.files.reading import Reading
from dopascope.files.text import counted, listed
from dopascope.recordings.session import TIE


def assign(
    rewards: list[Event], begun: Floats, found: Labels, reading: Reading
) -> tuple[Floats, Floats]:
    """Give the trials in `found` their outcomes. Returns when each reward was due, and its size."""
    times = np.concatenate([[], *(event.times for event in rewards)])
    sizes = np.concatenate([[], *map(_sizes, rewards)])[np.argsort(times, kind="stable")]
    times, own = np.sort(times), np.full(begun.size, -1)
    if rewards:
        reading.note(f"The reward is {listed(event.name for event in rewards)}.")
        own = _own_rewards(begun, times, sizes, found, reading)
    else:
        labels.outcomes_from_times(found, reading)
    amounts = found.get("reward", np.full(begun.size, np.nan))
    sizes[own[own >= 0]] = amounts[own >= 0]
    # A table can state a reward that no event marks.
    due = begun + found.get("reward_time", np.nan)
    stated = (own < 0) & np.isfinite(amounts) & ((due > begun) | ((due == begun) & (amounts > 0)))
    return np.append(times, due[stated]), np.append(sizes, amounts[stated])


def _sizes(event: Event) -> Floats:
    """A log, or a series of rewards alone, can give each one's size."""
    sheet, sizes = event.sheet, np.ones(event.times.size)
    if sheet and sheet.has_row_per_event:
        for column in sheet.having("outcome_column"):
            stated = labels.rewards(sheet, column)[event.rows]
            sizes = np.where(np.isnan(stated), 1, stated)
    return sizes


def _own_rewards(
    begun: Floats, times: Floats, sizes: Floats, found: Labels, reading: Reading
) -> Ints:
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
    if "reward" not in found:  # A log may hold the time at which an omitted reward was due.
        omitted = [c for c in set(found["condition"]) if headings.means(headings.OMISSION, c)]
        stated = np.where(np.isin(found["condition"], omitted), 0, stated)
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

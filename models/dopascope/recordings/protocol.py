"""What a file leaves unsaid about its trials: their outcomes."""

import re
from dataclasses import replace

import numpy as np

from dopascope.files import AmbiguityError
from dopascope.files.headings import DRY_CONDITION
from dopascope.files.text import counted, listed
from dopascope.recordings.recording import Recording

_REWARD = re.compile(r"(?i)reward|\+")


def _require_one_outcome(conditions: list[str]) -> None:
    """Conditions such as 0 and 1 do not say which of them is rewarded."""
    if len(conditions) > 1 and not all(map(_REWARD.search, conditions)):
        raise AmbiguityError(
            "rewarded",
            "The file marks no trial as rewarded. Which conditions are rewarded?",
            {name: name for name in conditions[:20]} | {"all": "All of them"},
        )


def with_outcomes(recording: Recording, reward_time: float | None = None) -> Recording:
    """Fill in the rewards and their times that the file leaves out, and say how.

    A missing time is `reward_time`, or else the usual time of the condition or the recording.
    """
    reward, times = recording.reward.copy(), recording.reward_time.copy()
    said = []
    if (unknown := np.isnan(reward)).any():
        conditions = recording.take(unknown).conditions
        dry = list(filter(DRY_CONDITION.search, conditions))
        if not (dry or (reward > 0).any()):
            _require_one_outcome(conditions)
        reward[unknown] = ~np.isin(recording.condition[unknown], dry)
        but = f", except in {listed(dry)}" if dry else ""
        said.append(f"The model takes trials with no outcome as rewarded{but}.")
    # Where there was no reward, files put 0 or −1 for its time. That does not remove the cue.
    if (times > 0).any():
        times[(times <= 0) & (reward == 0)] = np.nan
    missing = np.isnan(times)
    if reward_time is not None and missing.any():
        times[missing] = reward_time
        said.append(f"Where the file gives no time, reward is due at {reward_time:g} s.")
    elif missing.all():
        raise AmbiguityError(
            "reward_time",
            "The file does not say when reward comes. How many seconds after the cue is it due? "
            "Answer 0 if the trials are aligned to a reward with no cue.",
        )
    elif missing.any():
        cued = times > 0 if (times > 0).any() else ~missing
        for condition in np.unique(recording.condition[missing]):
            same = recording.condition == condition
            known = same & ~missing if (same & ~missing).any() else cued
            times[same & missing] = np.median(times[known])
        said.append(
            f"In {counted(missing.sum(), 'trial')} with no reward time, reward is taken to be due "
            "at the usual time, whether or not it came."
        )
    understood = tuple(dict.fromkeys([*recording.understood, *said]))
    return replace(recording, reward=reward, reward_time=times, understood=understood)

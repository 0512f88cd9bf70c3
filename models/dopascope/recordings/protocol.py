"""What a file leaves unsaid about its trials: their outcomes, and which cue each one had."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from dopascope.files import AmbiguityError
from dopascope.files.text import counted, listed
from dopascope.recordings.model import Cues
from dopascope.recordings.recording import Recording

_OUTCOME_WORDS = re.compile(
    r"(?is)(?<![a-z])((no|not|non|un|with|without)[ _-]?)?"
    r"(reward|omi[st]|probe|catch|delay|expected|predicted).*"
)
_REWARD = re.compile(r"(?i)reward|\+")
_NO_REWARD = re.compile(
    r"(?i)(?<![a-z])(cs ?\w?[-−–](?!\w)|cs[ _]?minus|omi[st]|catch|(un|no|non|not)[ _-]?reward)"
)
_NO_CUE = re.compile(
    r"(?i)(un(predicted|expected|cued|signall?ed)|free|no[ _-]?cue)([ _-]?(rewards?|water|us))?"
)


def _require_one_outcome(conditions: list[str]) -> None:
    """Conditions such as 0 and 1 do not say which of them is rewarded."""
    if len(conditions) > 1 and not all(map(_REWARD.search, conditions)):
        raise AmbiguityError(
            "rewarded",
            "The file gives no outcomes. Which conditions are rewarded?",
            {name: name for name in conditions[:20]} | {"all": "All of them"},
        )


def with_outcomes(recording: Recording, reward_time: float | None = None) -> Recording:
    """Fill in the rewards and their times that the file leaves out, and say how.

    A missing time is `reward_time`, or else the usual time of the condition or the recording.
    """
    reward, times = recording.reward.copy(), recording.reward_time.copy()
    said = []
    if (unknown := np.isnan(reward)).any():
        dry = [name for name in recording.take(unknown).conditions if _NO_REWARD.search(name)]
        if unknown.all() and not dry:
            _require_one_outcome(recording.conditions)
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


def cue_names(trials: Recording, cues: Cues) -> dict[str, str | None]:
    """Each condition's cue. By name, that is its label up to the first word about the outcome."""
    if cues != "named":
        return {condition: condition if cues == "each" else "" for condition in trials.conditions}
    names = {
        condition: _OUTCOME_WORDS.sub("", condition).strip(" _,:(")
        for condition in trials.conditions
        if not _NO_CUE.fullmatch(condition)
    }
    # A label such as "omission" names no cue: it is the cue that is most often rewarded.
    rewarded = Counter(names[c] for c in trials.condition[trials.reward != 0] if c in names)
    usual = rewarded.most_common(1)[0][0] if rewarded else ""
    return {c: (names[c] or usual) if c in names else None for c in trials.conditions}


def cue_notes(cue_of: dict[str, str | None]) -> list[str]:
    sharing: dict[str | None, list[str]] = {}
    for condition, cue in cue_of.items():
        sharing.setdefault(cue, []).append(f"“{condition}”")
    uncued = [f"{name} has no cue." for name in sharing.pop(None, [])]
    if not sharing:
        return ["No trial has a cue, so the model has nothing to learn from."]
    notes = [f"{' and '.join(same)} share a cue." for same in sharing.values() if len(same) > 1]
    if len(sharing) > 1:
        notes.append(f"{' and '.join(same[0] for same in sharing.values())} are different cues.")
    return notes + uncued

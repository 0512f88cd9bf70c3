"""Which cue each condition had. Labels also name outcomes and stages, which are not cues."""

import re
from collections import Counter

import numpy as np

from dopascope.arrays import Ints
from dopascope.recordings.model import Cues
from dopascope.recordings.recording import Recording

_OUTCOME_WORDS = re.compile(
    r"(?is)(?<![a-z])((no|not|non|un|with|without)[ _-]?)?"
    r"(reward|omi[st]|probe|catch|delay|expected|predicted).*"
)
_NO_CUE = re.compile(
    r"(?i)(un(predicted|expected|cued|signall?ed)|free|no[ _-]?cue)([ _-]?(rewards?|water|us))?"
)
_STIMULUS = re.compile(
    r"(?<![a-z])(cs ?\w?[+−–-](?![a-z])|cs[ _]?(plus|minus)"
    r"|(cs|cue|tone|light|odou?r|noise|click|stim(ulus)?)([ _]?(\d+|[a-z]))?(?![a-z])"
    r"|[a-z](?=[+−–-]?( |$)))"
)


def cue_names(trials: Recording, cues: Cues) -> dict[str, str | None]:
    """Each condition's cue. By name, that is its label up to the first word about the outcome."""
    if cues != "named":
        return {condition: condition if cues == "each" else "" for condition in trials.conditions}
    names = {
        condition: _OUTCOME_WORDS.sub("", condition).strip(" _,:(")
        for condition in trials.conditions
        if not _NO_CUE.fullmatch(condition)
    }
    names = _through_stages(names, trials)
    # A label such as "omission" names no cue: it is the cue that is most often rewarded.
    paid = trials.condition[trials.reward != 0].tolist()
    rewarded = Counter(names[condition] for condition in paid if condition in names)
    usual = rewarded.most_common(1)[0][0] if rewarded else ""
    return {c: (names[c] or usual) if c in names else None for c in trials.conditions}


def _through_stages(names: dict[str, str], trials: Recording) -> dict[str, str]:
    """A name that only starts once another has ended, as "late" after "early", is the same cue.

    Names that spell out different stimuli, such as "CS+" and "CS-", stay apart.
    """
    named = np.array([names.get(condition, "") for condition in trials.condition.tolist()])
    spans = {name: np.flatnonzero(named == name) for name in dict.fromkeys(named.tolist()) if name}

    def unlikeness(earlier: str, name: str) -> tuple[int, float]:
        rewards = [trials.reward[spans[each]].mean() for each in (earlier, name)]
        return -len(_words(earlier) & _words(name)), abs(rewards[0] - rewards[1])

    cue_of, latest = {"": ""}, set[str]()
    while waiting := [name for name in spans if name not in cue_of]:
        pairs = [
            (unlikeness(earlier, name), earlier, name)
            for earlier in latest
            for name in waiting
            if spans[earlier][-1] < spans[name][0] < _end_of_stage(spans, waiting)
            and len({_stimulus(earlier), _stimulus(name)} - {""}) < 2
        ]
        _, earlier, name = min(pairs, default=((0, 0.0), "", waiting[0]))
        cue_of[name] = cue_of[earlier] or name
        latest = latest - {earlier} | {name}
    return {condition: cue_of[name] for condition, name in names.items()}


def _end_of_stage(spans: dict[str, Ints], waiting: list[str]) -> int:
    return int(min(spans[name][-1] for name in waiting)) + 1


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\s_,:()]+", name.lower()))


def _stimulus(name: str) -> str:
    found = _STIMULUS.search(name.lower())
    return found[0] if found else ""


def is_never_rewarded(cue: str) -> bool:
    return _stimulus(cue).endswith(("-", "−", "–", "minus"))


def cue_notes(cue_of: dict[str, str | None]) -> list[str]:
    sharing: dict[str | None, list[str]] = {}
    for condition, cue in cue_of.items():
        sharing.setdefault(cue, []).append(f"“{condition}”")
    uncued = [f"{name} has no cue." for name in sharing.pop(None, [])]
    if not sharing:
        return ["No trial has a cue, so there is nothing to learn within a trial."]
    notes = [f"{' and '.join(same)} share a cue." for same in sharing.values() if len(same) > 1]
    if len(sharing) > 1:
        notes.append(f"{' and '.join(same[0] for same in sharing.values())} are different cues.")
    return notes + uncued

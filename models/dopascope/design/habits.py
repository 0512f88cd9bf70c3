"""Ways of writing trials that come from papers and other programs, and what each means here."""

import re
from collections.abc import Callable
from typing import NamedTuple

from dopascope.design.scanner import LETTER, MINUS, NUMBER

_END = r"(?=\s*(?:[/,]|$))"
_CS = r"(?<![^\W\d_x])(?:CS|cs)(?!\w)"
_US = rf"(?<!{LETTER})(?:US|us)(?!\w)"
_FOODS = "reward|food|sucrose|water|juice|shock"
_FOOD = rf"(?<!{LETTER})(?i:{_FOODS})"
_CUES = rf"(?:{LETTER}|\([^()]*\))(?:{LETTER}|\([^()]*\)|[&> ])*"
_SECONDS_PER = {"ms": 1e-3, "msec": 1e-3, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "min": 60}


class Habit(NamedTuple):
    pattern: str
    meant: str | Callable[[re.Match[str]], str]
    reason: str


class Correction(NamedTuple):
    position: int
    reason: str
    text: str


def _count_first(found: re.Match[str]) -> str:
    return f"{found['count']}{' ' * (not found['trial'][:2].isupper())}{found['trial']}"


def _named_by_sign(found: re.Match[str]) -> str:
    sign = "+" if found[1] == "+" else "-"
    return f"(CS{sign}){found[2] or sign}"


def _in_seconds(found: re.Match[str]) -> str:
    times = (float(time) * _SECONDS_PER[found[2]] for time in found[1].split(".."))
    return "@" + "..".join(f"{time:.12g}" for time in times)


def _together(found: re.Match[str]) -> str:
    are_letters = found.string.isupper() and not re.search(r"\(|[CU]\+S", found.string)
    return "" if are_letters else " & "


_TWO_STIMULI = Habit(
    rf"{_CS}(\+|{MINUS})(\s*\?)?",
    _named_by_sign,
    "CS+ and CS- are two cues, and each needs a name in parentheses",
)
_HABITS = (
    Habit(
        rf"(?:[+>&→,\s]|{MINUS})*(?<!{LETTER})"
        rf"(?i:(?:no|not|without)(?:\s|{MINUS})*(?:{_FOODS}|US)|nothing)\s*(?:\+|{MINUS})?{_END}",
        "-",
        "a trial with no reward ends in -",
    ),
    Habit(rf"\s*{_US}\s*{MINUS}{_END}", "-", "the US is the reward, and - leaves it out"),
    Habit(
        rf"(?:[+>&→\s]|{MINUS})*(?:{_US}\+?|\(US\){_END})|(?:[+>&→\s]|{MINUS})+{_FOOD}{_END}",
        "+",
        "the US, or reward, is written +",
    ),
    Habit(_CS, "(CS)", "CS would be the two cues C and S"),
    Habit(
        rf"(?<![^/!])\s*(?P<trial>{_CUES}(?:[+?]|{MINUS})\??)(?:\s*[x×*]\s*|\s+)"
        rf"(?P<count>[1-9][0-9]*){_END}",
        _count_first,
        "the count goes first, and an amount touches its +",
    ),
    Habit(rf"(?<!{LETTER}){LETTER}+[0-9_]\w*", r"(\g<0>)", "such a name needs parentheses"),
    Habit(rf"\s*(?:{MINUS}+>|=>|→|\bthen\b)\s*", ">", "> puts cues in sequence"),
    Habit(r"\s+(?:and|with)\s+", " & ", "& puts cues together"),
    Habit(
        rf"(?:(?<={LETTER})|(?<=\)))(?:\+| \+ )(?={LETTER}|\()",
        _together,
        "+ is the reward, and comes once, after all the cues of a compound",
    ),
    Habit(
        r"\+\s*~?\s*([0-9]{1,3})\s*%",
        lambda found: f"+~{int(found[1]) / 100:g}",
        "a probability follows ~",
    ),
    Habit(
        rf"(?:\+\s*/\s*{MINUS}|±){_END}",
        "+~0.5",
        "a probability of reward follows ~, and one blank trial is 1-",
    ),
    Habit(
        rf"@\s*({NUMBER}(?:\.\.{NUMBER})?)\s*({'|'.join(_SECONDS_PER)})(?!{LETTER})",
        _in_seconds,
        "a time after @ is in seconds, and has no unit",
    ),
)


def correct(trials: str, design: str) -> Correction | None:
    """The first habit in one phase's trials, and those trials as they were meant."""
    slips: list[tuple[int, str]] = []
    for habit in (_TWO_STIMULI,) * _has_two_stimuli(design) + _HABITS:
        found = [each for each in re.finditer(habit.pattern, trials) if not _is_enclosed(each)]
        if found:
            slips.append((found[0].end() - len(found[0][0].lstrip()), habit.reason))
        for each in reversed(found):
            meant = each.expand(habit.meant) if isinstance(habit.meant, str) else habit.meant(each)
            trials = trials[: each.start()] + meant + trials[each.end() :]
    return Correction(*slips[0], trials.strip()) if slips else None


def _has_two_stimuli(design: str) -> bool:
    """In different phases, `CS+` and `CS-` are one cue that is trained and then extinguished."""
    return "(CS+)" in design or any(
        re.search(rf"{_CS}\+", phase) and re.search(_CS + MINUS, phase)
        for phase in re.split(r"[|;\n]", design)
    )


def _is_enclosed(found: re.Match[str]) -> bool:
    before = found.string[: found.start()]
    return max(map(before.rfind, "([")) > max(map(before.rfind, ")]"))

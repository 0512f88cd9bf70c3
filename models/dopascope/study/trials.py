"""The tidy table of trials: their labels, what came before each, and which ones count."""

import operator
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dopascope.arrays import Bools, Floats
from dopascope.files.text import find, listed, quoted
from dopascope.parameters import ParameterError
from dopascope.recordings.recording import Recording

Table = dict[str, NDArray[Any]]
_COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_RULE = re.compile(rf"(.+?)({'|'.join(_COMPARISONS)})=?(.+)")


def table(recording: Recording) -> Table:
    """`trial` counts within a day; `trial_number` and `day_number` count through an animal."""
    row = np.arange(recording.trials)
    new_animal = np.append(True, recording.subject[1:] != recording.subject[:-1])
    new_day = new_animal | np.append(True, recording.session[1:] != recording.session[:-1])
    first = np.maximum.accumulate(row * new_animal)
    own: Table = {
        "animal": recording.subject,
        "day": recording.session,
        "day_number": new_day.cumsum() - new_day.cumsum()[first] + 1,
        "trial": recording.trial,
        "trial_number": row - first + 1,
        "condition": recording.condition,
        "reward": recording.reward,
        "reward_time": recording.reward_time,
        "onset": recording.onset,
        "previous_reward": np.where(new_day, np.nan, np.roll(recording.reward, 1)),
    }
    taken = {*own, "response", "included"}
    return own | {f"file_{k}" if k in taken else k: v for k, v in recording.columns.items()}


def column(trials: Table, name: str, key: str) -> str:
    """The table's own spelling of a column that the option `key` names."""
    names = list(trials)
    if found := find(name, names) or find(name.strip().replace(" ", "_"), names):
        return found
    raise ParameterError(key, f"names no column {quoted(name)}. There are: {', '.join(names)}")


def included(trials: Table, rules: str) -> Bools:
    """The trials that meet every rule. One with no value meets none.

    >>> included({"gap": np.array([np.nan, 2, 5])}, "gap > 3").tolist()
    [False, False, True]
    """
    kept = np.ones(len(next(iter(trials.values()))), np.bool_)
    for rule in filter(str.strip, re.split(r"[;,](?=[^,;]*[<>=])|\band\b", rules)):
        if not (match := _RULE.fullmatch(rule.strip().replace("≥", ">=").replace("≤", "<="))):
            raise ParameterError("include", f"should be like latency<2, got {quoted(rule.strip())}")
        values, wanted = trials[column(trials, match[1], "include")], match[3].strip()
        if values.dtype.kind in "fiub":
            kept &= _COMPARISONS[match[2]](values, _number(wanted, match[1])) & np.isfinite(values)
        elif match[2] in ("=", "!=") and (label := find(wanted, np.unique(values).tolist())):
            kept &= _COMPARISONS[match[2]](values, label)
        else:
            rule = f"should set {match[1].strip()} = or != one of {listed(values)}"
            raise ParameterError("include", f"{rule}, got {quoted(match[0])}")
    return kept


def _number(text: str, name: str) -> float:
    try:
        return float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        rule = f"should compare {name.strip()} with a number"
        raise ParameterError("include", f"{rule}, got {quoted(text)}") from None


def as_numbers(values: NDArray[Any], name: str) -> tuple[Floats, list[str]]:
    """A column of two labels becomes 0 and 1. Returns those labels too."""
    if values.dtype.kind in "fiub":
        return values.astype(np.float64), []
    levels = sorted(set(values.tolist()) - {""})
    if len(levels) > 2:
        rule = f"needs numbers or two labels, and {quoted(name)} has {listed(levels)}"
        raise ParameterError("against", f"{rule}. Narrow it with include")
    return np.where(values == "", np.nan, values != (levels or [""])[0]), levels

"""Sweeps as the API and the command line spell them, and how large the web lets them be."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from types import NoneType
from typing import get_args

import numpy as np
from pydantic.fields import FieldInfo

from dopascope.parameters import ParameterError, ParameterSet, declaration
from dopascope_app import query
from dopascope_app.lesson import AnyLesson

# The work that the web allows one sweep, in the largest runs that are not `query.is_heavy`.
BUDGET = 60
# However small a run is, it takes this share of such a run's time.
_LEAST_WORK = 0.06
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::([0-9]{1,9}))?")
_USUAL_COUNT = 11


def work(lesson: AnyLesson, runs: Iterable[ParameterSet]) -> float:
    return sum(_LEAST_WORK + query.weight(lesson, params) for params in runs)


def number_type(field: FieldInfo) -> type | None:
    """`int` or `float`, if the parameter is one number."""
    kinds = set(get_args(field.annotation) or [field.annotation]) - {NoneType}
    return next((kind for kind in (int, float) if kinds == {kind}), None)


def read(
    lesson: AnyLesson, settings: Sequence[tuple[str, str]], allowance: int = 1
) -> tuple[list[str], list[ParameterSet]]:
    """The swept keys, and every run. A key is swept if it is repeated, or has a list or a range.

    Each run must be within `allowance` times the lesson's limits.
    """
    most = int(BUDGET / _LEAST_WORK) * allowance**2
    values: dict[str, list[str]] = {}
    for key, text in settings:
        field = lesson.parameters.model_fields.get(key)
        values.setdefault(key, []).extend(_values(key, field, text, most) if field else [text])
    keys = [
        key for key, each in values.items() if len(each) > 1 and key not in lesson.view.model_fields
    ]
    if not keys:
        example = "learning_rate=0.1,0.3 or learning_rate=0.1..0.5:9"
        raise ParameterError("sweep", f"needs a parameter with several values, as in {example}")
    if (count := prod(len(values[key]) for key in keys)) > most:
        raise _too_large(keys[0], f"has {count:,} runs, and the limit here is {most:,}")
    fixed = {key: each[-1] for key, each in values.items()}
    return keys, [
        query.read_parameters(lesson, fixed | dict(zip(keys, row, strict=True)), allowance)
        for row in product(*(values[key] for key in keys))
    ]


def require_budget(lesson: AnyLesson, keys: list[str], runs: list[ParameterSet]) -> None:
    if (share := work(lesson, runs) / BUDGET) > 1:
        raise _too_large(keys[0], f"is {share:.3g} times the work allowed here")


def _too_large(key: str, why: str) -> ParameterError:
    return ParameterError(key, f"the sweep {why}; give fewer values, or use the Python package")


def _values(key: str, field: FieldInfo, text: str, most: int) -> list[str]:
    kind = number_type(field)
    if kind and (span := _RANGE.fullmatch(text)):
        count = int(span[3] or _USUAL_COUNT)
        try:
            low, high = float(span[1]), float(span[2])
        except ValueError:
            low = high = np.nan
        if not (abs(low) + abs(high) < 1e300 and 2 <= count <= most):
            rule = f"should be LOW..HIGH:COUNT, with a count from 2 to {most:,}"
            raise ParameterError(key, f"{rule}, got {text[:60]!r}")
        spaced = np.linspace(low, high, count)
        numbers = spaced.round() if kind is int else spaced
        return list(dict.fromkeys(f"{number:.12g}" for number in numbers))
    # Commas belong to the value of any other parameter, such as a design or a list of trials.
    is_single = kind or field.annotation is bool or declaration(field)["options"]
    return [each.strip() for each in text.split(",")] if is_single else [text]

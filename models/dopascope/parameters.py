"""One declaration per parameter: controls, links, the API, the CLI and the docs derive from it."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from dopascope.arrays import Floats

T = TypeVar("T")

# Low, high and step. A string names the parameter that supplies that number.
SliderRange = tuple[float | str, float | str, float | str]

# Pydantic's own wording is for programmers.
_RULES = {
    "float_parsing": "needs a number",
    "finite_number": "needs a finite number",
    "int_parsing": "needs a whole number",
    "int_from_float": "needs a whole number",
    "bool_parsing": "needs true or false",
    "greater_than_equal": "should be at least {ge:.12g}",
    "less_than_equal": "should be at most {le:.12g}",
    "string_too_long": "should have at most {max_length:,} characters",
}


# 0,9 is a number, but 1,000 could be one or a thousand, and is left to be refused.
_DECIMAL_COMMA = re.compile(r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?\d*,\d+(e[-+]?\d+)?")
# For a number that may be left blank, as in `Annotated[float | None, MAY_BE_BLANK]`.
MAY_BE_BLANK = BeforeValidator(lambda text: None if text == "" else text)


class ParameterError(ValueError):
    """A value that breaks a rule. `nearest` is the closest valid value, where there is one."""

    def __init__(self, key: str, message: str, nearest: float | str | None = None) -> None:
        super().__init__(key, message, nearest)
        self.key = key
        self.message = message
        self.nearest = nearest

    def __str__(self) -> str:
        return f"{self.key}: {self.message}"


def not_one_of(key: str, allowed: Iterable[str], given: str) -> ParameterError:
    return ParameterError(key, f"should be one of {', '.join(allowed)}, got {given[:60]!r}")


class ParameterSet(BaseModel):
    """Frozen, validated parameters. A bad value raises `ParameterError`, a `ValueError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise self._explain(error) from None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        return type(self)(**{**dict(self), **changes})

    @classmethod
    def _explain(cls, error: ValidationError) -> ParameterError:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, ParameterError):
            return cause
        key = str(first["loc"][0])
        if cause is not None:
            return ParameterError(key, str(cause))
        if first["type"] == "missing":
            return ParameterError(key, "is required")
        if first["type"] == "extra_forbidden":
            known = list(cls.model_fields)
            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
            return ParameterError(key[:60], f"is not a parameter; {hint}")
        rule = _RULES.get(first["type"], "").format_map(first.get("ctx", {}))
        rule = rule or first["msg"].removeprefix("Input ").split(", unable to")[0]
        given = str(first["input"])[:60]
        return ParameterError(key, f"{rule}, got {given!r}" if given.strip() else rule)


def parameter(
    default: T,
    label: str,
    *,
    about: str,
    symbol: str = "",
    unit: str = "",
    bounds: tuple[float, float] | None = None,
    slider: SliderRange | None = None,
    options: Mapping[str, str] | None = None,
    max_length: int | None = None,
    applies_when: Mapping[str, tuple[str, ...]] | None = None,
) -> T:
    """Declare a field of a `ParameterSet`.

    `bounds` are hard and inclusive; `slider` is only the range that is worth dragging through.
    `options` labels the values of a `Literal`. With `applies_when`, the control shows only while
    each named parameter has one of the listed values, spelled as in a link.
    """
    low, high = bounds or (None, None)
    control: dict[str, Any] = {
        "symbol": symbol,
        "unit": unit,
        "slider": slider,
        "options": options,
        "applies_when": applies_when,
    }
    return Field(
        default,
        title=label,
        description=about,
        ge=low,
        le=high,
        max_length=max_length,
        json_schema_extra=control,
    )


def declaration(field: FieldInfo) -> dict[str, Any]:
    """What `parameter` was told about a field's control."""
    return cast(dict[str, Any], field.json_schema_extra)


def slider_range(params: ParameterSet, key: str) -> list[float]:
    """The low end, the high end and the step. Each may be declared as another parameter's name."""
    declared = declaration(type(params).model_fields[key])["slider"]
    return [getattr(params, each) if isinstance(each, str) else each for each in declared]


def label(field: FieldInfo) -> str:
    """A field's name on a page, as in "Learning rate ε"."""
    return f"{field.title} {declaration(field)['symbol']}".strip()


def plain_number(typed: str) -> str:
    """A number as some keyboards write it, in the form that `float` reads.

    >>> plain_number(" −0,9"), plain_number("1,000")
    ('-0.9', '1,000')
    """
    text = typed.strip().replace("−", "-")
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def split_commas(value: object) -> object:
    """A pydantic `BeforeValidator` that reads `15,30` as a list."""
    if isinstance(value, str):
        return value.replace(",", " ").split()
    return [value] if isinstance(value, int | float) else value


class SteppedParameters(ParameterSet):
    """For a trial that runs in steps from time 0. Each lesson declares the two times itself."""

    if TYPE_CHECKING:
        time_step: float
        trial_length: float

    def step_at(self, time: float) -> int:
        return round(time / self.time_step)

    @property
    def steps(self) -> int:
        return self.step_at(self.trial_length) + 1

    def time(self) -> Floats:
        return np.round(np.arange(self.steps) * self.time_step, 12)

    def _require_in_trial(self, *keys: str) -> None:
        """Each of these times must fall on one of the trial's steps."""
        for key in keys:
            whole_steps(key, getattr(self, key), self.time_step)
            require_at_most(key, getattr(self, key), "trial_length", self.trial_length)


def whole_steps(key: str, time: float, time_step: float) -> int:
    """How many steps `time` is. A time between two steps is an error, never rounded silently."""
    steps = round(time / time_step)
    if not math.isclose(time / time_step, steps, rel_tol=1e-12, abs_tol=1e-9):
        raise ParameterError(
            key,
            f"should be a multiple of time_step ({time_step:.12g}), got {time:.12g}",
            nearest=float(f"{steps * time_step:.15g}"),
        )
    return steps


def require_at_most(key: str, value: float, other: str, most: float) -> None:
    if value > most:
        message = f"should be at most {other} ({most:.12g}), got {value:.12g}"
        raise ParameterError(key, message, nearest=most)

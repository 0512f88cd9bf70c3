"""An exercise asks for one of a run's measures, or for settings that bring it to a goal."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from dopascope.parameters import ParameterError, ParameterSet, not_one_of, plain_number
from dopascope_app import prose, query, words
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import AnyLesson, Run

# Without a tolerance of its own, a prediction may miss by this share, or by this amount if larger.
_NEAR_SHARE, _NEAR = 0.1, 0.01
# So that an answer on the very edge is not lost to rounding.
_SLACK = 1e-9
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_GUESS = re.compile(rf"({_NUMBER})(?:/({_NUMBER})|(%))?")


@dataclass(frozen=True)
class Verdict:
    """`message` gives no prediction away; `result` does, and `hint` is HTML."""

    right: bool
    message: str
    hint: str
    result: str


class Exercise(ParameterSet):
    """With `at_least` or `at_most` it sets a goal. With neither, it asks for a prediction."""

    measure: str = Field(max_length=300)
    tolerance: float | None = Field(None, ge=0)
    at_least: float | None = None
    at_most: float | None = None
    # Settings that reach the goal, for a student who is stuck.
    solution: dict[str, Any] = Field({}, max_length=40)
    hint: str = Field("", max_length=2000)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.is_goal and self.tolerance is not None:
            raise ParameterError("tolerance", "is for a prediction; a goal has its own bounds")
        if self.solution and not self.is_goal:
            raise ParameterError("solution", "is for a goal, which needs at_least or at_most")
        low, high = self._bounds
        if low > high:
            raise ParameterError("at_least", f"{low:g} is above the goal's upper bound of {high:g}")
        return self

    @property
    def is_goal(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    @property
    def _bounds(self) -> tuple[float, float]:
        low, high = self.at_least, self.at_most
        return -math.inf if low is None else low, math.inf if high is None else high

    @property
    def usual_words(self) -> dict[str, str]:
        """For a slide that has no question or answer of its own."""
        name, value = f"`{self.measure}`", "{{" + self.measure + "}}"
        if not self.is_goal:
            return {"question": f"What number will {name} be?", "answer": f"It is {value}."}
        bounds = {"at least": self.at_least, "at most": self.at_most}
        goal = " and ".join(f"{k} {number(v, 9)}" for k, v in bounds.items() if v is not None)
        return {
            "question": f"Find settings at which {name} is {goal}.",
            "answer": f"These settings give {value}.",
        }

    def measured(self, run: Run) -> float:
        """The run's value of the measure, which it may not have."""
        if self.measure not in (measures := run.measures()):
            raise not_one_of("measure", (f"“{name}”" for name in measures), self.measure)
        return measures[self.measure]

    def check_start(self, run: Run, free: Collection[str]) -> None:
        """Raises an error unless the run leaves a student something to do, and the means."""
        value = self.measured(run)
        if self.is_goal and not free:
            raise ParameterError("goal", "cannot be reached, since the slide has no controls")
        if self.is_goal and self._reached(value)[0]:
            raise ParameterError("goal", f"is met from the start, at {_in_words(value)}")

    def solved(self, lesson: AnyLesson, start: ParameterSet) -> ParameterSet:
        return query.read_parameters(lesson, query.as_texts(dict(start) | self.solution))

    def check_solution(self, lesson: AnyLesson, start: ParameterSet, free: Collection[str]) -> None:
        """Raises an error unless the solution, if there is one, would be accepted."""
        if not self.solution:
            return
        solved = self.solved(lesson, start)
        if stray := strayed(start, solved, free):
            raise ParameterError(
                "solution", f"should set only the slide's controls, got {stray[0]}"
            )
        if not (verdict := self.judge(lesson.simulate(solved))).right:
            raise ParameterError("solution", f"does not reach the goal. {verdict.message}")

    def judge(self, run: Run, guess: str = "") -> Verdict:
        value = self.measured(run)
        result = f"The run gives {_in_words(value)}."
        right, message = self._reached(value) if self.is_goal else self._predicted(value, guess)
        return Verdict(right, message, prose.render(self.hint, words.numbers(run)), result)

    def _reached(self, value: float) -> tuple[bool, str]:
        low, high = self._bounds
        if low - _SLACK <= value <= high + _SLACK:
            return True, f"Yes! Your settings give {_in_words(value)}."
        side, bound = ("at most", high) if value > high else ("at least", low)
        # A near miss must not read as the goal itself.
        digits = next((n for n in range(3, 12) if number(value, n) != number(bound, n)), 12)
        gives = number(round(value, 9), digits)
        return (
            False,
            f"Not yet. Your settings give {gives}, and you need {side} {number(bound, 9)}.",
        )

    def _predicted(self, value: float, guess: str) -> tuple[bool, str]:
        near = max(_NEAR_SHARE * abs(value), _NEAR) if self.tolerance is None else self.tolerance
        miss = read_guess(guess) - value
        if abs(miss) <= near + _SLACK:
            return True, f"Yes! The run gives {_in_words(value)}."
        return False, f"Not quite. That is too {'high' if miss > 0 else 'low'}."


def strayed(start: ParameterSet, now: ParameterSet, free: Collection[str]) -> list[str]:
    """The settings that have changed, though the exercise does not allow it."""
    return [key for key in words.differences(start, now) if key not in free]


def read_guess(text: str) -> float:
    """A number as a student might type it.

    >>> [read_guess(each) for each in ("−0,5", " 1 / 4 ", "75 %", "+2.")]
    [-0.5, 0.25, 0.75, 2.0]
    """
    tidy = re.sub(r"\s*([/%])\s*|^([-+])\s+", r"\1\2", re.sub("[−–]", "-", text[:60].strip()))
    parts = re.split("([/%])", tidy.lower())
    if found := _GUESS.fullmatch("".join(map(plain_number, parts))):
        below = 100 if found[3] else float(found[2] or 1)
        if below and math.isfinite(guess := float(found[1]) / below):
            return guess
    raise query.Refusal("guess", "Please type a number, such as 0.5, −2 or 1/4.")


def _in_words(value: float) -> str:
    return number(round(value, 9))

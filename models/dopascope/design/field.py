"""The `design` parameter, declared once: `design: DesignText = design_parameter("10A+")`."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from dopascope.design.notation import parse
from dopascope.design.structure import Design
from dopascope.parameters import parameter

# Percent-encoded, this still fits the request line that servers accept.
MAX_LENGTH = 800


def _must_parse(text: str) -> str:
    parse(text)
    return text


def _must_suit_isolated_trials(text: str) -> str:
    for mark, what in _timed_marks(parse(text)):
        raise ValueError(
            f"“{mark}” sets {what}, which this lesson's isolated trials cannot follow. "
            "Leave it out, or run the design in the Rivals lesson"
        )
    return text


def _timed_marks(design: Design) -> Iterator[tuple[object, str]]:
    """Each part of a design that has a meaning only in continuous time."""
    for group in design.groups:
        for phase in group.phases:
            yield from ((setting, "what happens between trials") for setting in phase.settings)
        for trial in group.types:
            for marks in trial.marks:
                yield marks, "a laser" if marks.laser else "a cue's own timing"
            if len(trial.outcomes) > 1:
                yield trial, "several rewards in a trial"
            first = trial.outcomes[0]
            if first.laser:
                yield trial, "a laser"
            if first.time and first.time.fixed is None:
                yield trial, "a reward time that varies"
            if first.time and first.amount is None:
                yield trial, "the time of an omission"


# The text stays as it was typed. `parse` remembers its results, so parsing it again is free.
DesignText = Annotated[str, AfterValidator(_must_suit_isolated_trials)]
# For a lesson in continuous time, which must honour every mark.
TimedDesignText = Annotated[str, AfterValidator(_must_parse)]


def design_parameter(default: str) -> str:
    return parameter(
        default,
        "Design",
        about="The experiment, as in Blocking: 10A+ | 10AB+ | B? ; Control: 10C+ | 10AB+ | B?",
        max_length=MAX_LENGTH,
    )

"""How fast each cue learns: the parameters that most rules of conditioning share."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BeforeValidator

from dopascope import common
from dopascope.arrays import Floats
from dopascope.design import compound
from dopascope.design.names import written
from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.theories.theory import Search
from dopascope.theories.trial_rule import State, TrialRule

MAX_SALIENCE = 100
_ENTRY = re.compile(r"\(?([^():]+)\)?:([0-9]+\.?[0-9]*|\.[0-9]+)")


def read_salience(text: str) -> dict[str, float]:
    """Each cue's level, under its name in capitals."""
    levels: dict[str, float] = {}
    for entry in re.findall(r"(?:\([^()]*\)|[^\s,])+", re.sub(r"\s*:\s*", ":", text.upper())):
        match = _ENTRY.fullmatch(entry)
        if not match or float(match[2]) > MAX_SALIENCE or match[1] in levels:
            raise ValueError(
                f"should give a cue one number from 0 to {MAX_SALIENCE}, as in A:1.5,B:0.5, "
                f"got {entry[:60]!r}"
            )
        levels[match[1]] = float(match[2])
    return levels


def _as_text(value: object) -> object:
    if isinstance(value, Mapping):
        return ",".join(f"{written(cue)}:{level}" for cue, level in value.items())
    return value


def _must_read(text: str) -> str:
    read_salience(text)
    return text


Salience = Annotated[str, BeforeValidator(_as_text), AfterValidator(_must_read)]
LearningRate = Annotated[float, Search(1e-3, 1, log=True)]


def salience_parameter() -> str:
    return parameter(
        "",
        "Salience",
        about="How fast each cue learns, as in A:1.5,B:0.5. A cue left out has 1.",
        max_length=200,
    )


def salience_of(text: str, cues: Sequence[str]) -> Floats:
    """As [cue, 1], to multiply an array [cue, animal]."""
    levels = read_salience(text)
    return np.array([levels.get(cue.upper(), 1.0) for cue in cues]).reshape(-1, 1)


def overshoot(
    rates: Floats, experience: Experience, limit: int, separately: bool = False
) -> str | None:
    """Names the trial, or the single cue, whose `rates` add up to the most, if past the limit."""
    taught = experience.present[:, experience.learns]
    together = np.diagflat(taught.any(axis=1)) if separately else taught
    totals = (rates * together).sum(axis=0)
    if totals.max(initial=0) <= limit:
        return None
    cues = [experience.cues[at] for at in np.flatnonzero(together[:, totals.argmax()])]
    return (
        f"on {compound(cues)} trials ε × salience adds up to {totals.max():.4g}, so each update "
        f"overshoots. Lower ε or salience until that is below {limit}."
    )


class SalientRule(TrialRule):
    """A rule in which cue i learns at `state.rate[i]`, which is ε times its salience."""

    learning_rate: LearningRate = common.learning_rate(0.05)
    salience: Salience = salience_parameter()

    def rates(self, cues: Sequence[str]) -> Floats:
        return self.learning_rate * salience_of(self.salience, cues)

    def start(self, experience: Experience) -> State:
        state = super().start(experience)
        state.rate = np.full_like(state.w, self.rates(experience.cues))
        return state

    def overshoot(self, experience: Experience) -> str | None:
        return overshoot(self.rates(experience.cues), experience, 2, self.separate_errors)

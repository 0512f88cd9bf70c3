"""The design, the models that meet it, and their settings."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, model_validator

from dopascope import choice, common
from dopascope.arrays import Floats
from dopascope.conditioning.timing import Timing
from dopascope.design import Design, DesignText, design_parameter, parse
from dopascope.design.names import written
from dopascope.parameters import ParameterError, ParameterSet, parameter

Model = Literal["shared", "separate", "kalman", "td"]
MODELS: dict[Model, str] = {
    "shared": "Shared error",
    "separate": "Separate errors",
    "kalman": "Kalman filter",
    "td": "TD",
}
_OPTIONS = {str(model): name for model, name in MODELS.items()}

MAX_SALIENCE = 100
_SALIENCE = re.compile(r"\(?([^():]+)\)?:([0-9]+\.?[0-9]*|\.[0-9]+)")


def _spell_salience(value: object) -> object:
    if isinstance(value, Mapping):
        return ",".join(f"{written(cue)}:{level}" for cue, level in value.items())
    return value


def _read_salience(text: str) -> dict[str, float]:
    levels: dict[str, float] = {}
    for entry in re.findall(r"(?:\([^()]*\)|[^\s,])+", re.sub(r"\s*:\s*", ":", text.upper())):
        match = _SALIENCE.fullmatch(entry)
        if not match or float(match[2]) > MAX_SALIENCE or match[1] in levels:
            raise ValueError(
                f"should give a cue one number from 0 to {MAX_SALIENCE}, as in A:1.5,B:0.5, "
                f"got {entry[:60]!r}"
            )
        levels[match[1]] = float(match[2])
    return levels


def _must_read(text: str) -> str:
    _read_salience(text)
    return text


class Parameters(ParameterSet):
    """The default is Figure 9.1's acquisition. In Python, `salience` may be a dict."""

    design: DesignText = design_parameter("Rewarded: 100A+ | A?\nControl: 100A- | A?")
    model: Model = parameter(
        "shared",
        "Model",
        about="The learning rule. Shared error is Rescorla-Wagner.",
        options=_OPTIONS,
    )
    compare: Model | Literal["none"] = parameter(
        "none",
        "Compare with",
        about="A second rule that meets the very same trials.",
        options={"none": "Nothing", **_OPTIONS},
    )
    learning_rate: float = common.learning_rate(0.05)
    salience: Annotated[str, BeforeValidator(_spell_salience), AfterValidator(_must_read)] = (
        parameter(
            "",
            "Salience",
            about="How fast each cue learns, as in A:1.5,B:0.5. A cue left out has 1.",
            max_length=200,
        )
    )
    reward_amount: float = parameter(
        1.0,
        "Reward amount",
        symbol="r",
        about="Multiplies every amount in the design. A negative amount is punishment.",
        bounds=(-1e6, 1e6),
        slider=(-2, 2, 0.1),
    )
    reward_probability: float = parameter(
        1.0,
        "Reward probability",
        symbol="p",
        about="Multiplies the chance of every reward in the design.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )
    prior_variance: float = parameter(
        1.0,
        "Kalman prior",
        symbol="C₀",
        about="The variance of each weight before the first trial.",
        bounds=(0, 1e3),
        slider=(0, 3, 0.05),
    )
    drift_variance: float = parameter(
        0.01,
        "Kalman drift",
        symbol="q",
        about="The variance that each trial adds to each weight.",
        bounds=(0, 1e3),
        slider=(0, 0.2, 0.001),
    )
    noise_variance: float = parameter(
        1.0,
        "Kalman noise",
        symbol="σ²",
        about="The variance that the filter expects of the reward.",
        bounds=(1e-3, 1e6),
        slider=(0.05, 5, 0.05),
    )
    discount: float = common.discount(1.0)
    trace_decay: float = common.trace_decay(0.0)
    runs: int = choice.runs(100, "Animals per group", slider_top=500)
    seed: int = common.seed()

    @model_validator(mode="after")
    def _suits_the_models(self) -> Self:
        design = parse(self.design)
        if not design.cues:
            raise ParameterError("design", "has no cue to learn about; write one, as in 10A+")
        if "td" in self.models:
            Timing.of(design)
        return self

    @property
    def models(self) -> tuple[Model, ...]:
        if self.compare == "none" or self.compare == self.model:
            return (self.model,)
        return (self.model, self.compare)

    def experiment(self) -> Design:
        """The design, with its rewards scaled by `reward_amount` and `reward_probability`."""
        design = parse(self.design)
        if self.reward_amount == self.reward_probability == 1:
            return design
        return design.map_trials(lambda t: t.scaled(self.reward_amount, self.reward_probability))

    @property
    def absent_cues(self) -> list[str]:
        """Those that have a salience, and are not in the design."""
        return sorted(
            _read_salience(self.salience).keys() - {*map(str.upper, parse(self.design).cues)}
        )

    def salience_of(self, cues: tuple[str, ...]) -> Floats:
        levels = _read_salience(self.salience)
        return np.array([levels.get(cue.upper(), 1.0) for cue in cues])

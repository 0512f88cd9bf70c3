"""The numbers that turn a subject's trials into a predicted signal."""

import math
from typing import Literal

from dopascope import common
from dopascope.parameters import ParameterSet, parameter
from dopascope.representations import CODE_LABELS, Code, Representation

Start = Literal["naive", "trained"]
Cues = Literal["named", "one", "each"]

# Twenty microstimuli, whose memory fades with this time constant whatever the time step.
_MICROSTIMULI = 20
_MEMORY_TIME = 3.3
_SET_BY_HAND = {"match_gain": ("false",)}


class Setup(ParameterSet):
    """What a fit takes as given."""

    time_step: float = parameter(
        0.1,
        "Time step",
        unit="s",
        about="The model's step. The recording is averaged in bins of this width.",
        bounds=(1e-3, 10),
        slider=(0.05, 0.5, 0.05),
    )
    representation: Code = parameter(
        "delay-line",
        "Representation",
        about="How the model tells the time since the cue.",
        options=CODE_LABELS,
    )
    cues: Cues = parameter(
        "named",
        "Cues",
        about="Which conditions share a cue. By name, CS+ and CS+ omitted do; CS+ and CS- do not.",
        options={"named": "By name", "one": "One for all", "each": "One each"},
    )

    def setup(self) -> "Setup":
        """These three values alone, from a `Model` too."""
        return Setup(**self.model_dump(include=set(Setup.model_fields)))

    def code(self) -> Representation:
        fading = math.exp(-self.time_step / _MEMORY_TIME)
        return Representation(self.representation, microstimuli=_MICROSTIMULI, memory_decay=fading)


class Model(Setup):
    """A learner and the sensor that watches it. Times are in seconds."""

    learning_rate: float = common.learning_rate(0.1)
    trace_decay: float = common.trace_decay(0.9)
    discount_time: float = parameter(
        6.0,
        "Discount time",
        symbol="τ",
        unit="s",
        about="A reward this far off is worth 37%. Per step, γ = exp(−time step/τ).",
        bounds=(0.01, 1e6),
        slider=(0.5, 30, 0.5),
    )
    start: Start = parameter(
        "naive",
        "Starts",
        about="A trained animal already predicts the rewards of its opening trials.",
        options={"naive": "Naive", "trained": "Trained"},
    )
    kernel_time: float = common.kernel_time(0.4)
    rise_time: float = parameter(
        0.1,
        "Rise time",
        unit="s",
        about="The time constant with which the response to an error builds up.",
        bounds=(0, 100),
        slider=(0, 0.5, 0.01),
    )
    lag: float = parameter(
        0.1,
        "Lag",
        unit="s",
        about="The time from an error to the start of its response.",
        bounds=(-10, 10),
        slider=(0, 1, 0.01),
    )
    reward_lag: float = parameter(
        0.0,
        "Reward lag",
        unit="s",
        about="How much later than listed the animal gets a cued reward.",
        bounds=(-10, 10),
        slider=(0, 1, 0.01),
    )
    negative_scale: float = common.negative_scale(0.5)
    match_gain: bool = parameter(
        True,
        "Match gain and offset",
        about="Scale the model to each subject by least squares, since amplitudes differ.",
    )
    gain: float = parameter(
        1.0,
        "Gain",
        about="The area of the response to an error of 1, in the signal's units × seconds.",
        bounds=(0, 1e30),
        slider=(0, 10, 0.1),
        applies_when=_SET_BY_HAND,
    )
    offset: float = parameter(
        0.0,
        "Offset",
        about="The signal when there is no error.",
        bounds=(-1e30, 1e30),
        slider=(-5, 5, 0.1),
        applies_when=_SET_BY_HAND,
    )

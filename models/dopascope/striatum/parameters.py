"""The settings of both experiments."""

from typing import Literal

from dopascope import choice, common
from dopascope.parameters import ParameterSet, parameter

_PAIN = {"experiment": ("pain",)}
_DRUGS = {"experiment": ("drugs",)}


def _pain(default: float, level: str, cue: str) -> float:
    return parameter(
        default,
        f"{level} pain",
        about=f"The pain that follows cue {cue}. It takes the place of r, so δ > 0 is bad news.",
        bounds=(0, 1e6),
        slider=(0, 2, 0.05),
        applies_when=_PAIN,
    )


def _drug(default: float, drug: str) -> float:
    return parameter(
        default,
        f"{drug[0].upper()}{drug[1:]} gain",
        symbol="R",
        about=f"What winning £1 is worth under {drug}. Under placebo it is worth 1.",
        bounds=(0, 1e6),
        slider=(0, 2, 0.05),
        applies_when=_DRUGS,
    )


class Parameters(ParameterSet):
    """The tasks follow the papers. The model's numbers are our choices, not their fits."""

    experiment: Literal["pain", "drugs"] = parameter(
        "pain",
        "Experiment",
        about="Second-order pain (Seymour 2004), or money under drugs (Pessiglione 2006).",
        options={"pain": "Pain", "drugs": "Drugs"},
    )
    learning_rate: float = common.learning_rate(0.3, most=1)
    switch_probability: float = parameter(
        0.18,
        "Switch probability",
        about="The chance that the second cue contradicts the first.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
        applies_when=_PAIN,
    )
    high_pain: float = _pain(1.0, "High", "B")
    low_pain: float = _pain(0.0, "Low", "D")
    cue_interval: float = parameter(
        3.6,
        "Time between events",
        unit="s",
        about="From the first cue to the second, and on to the pain. Only BOLD depends on it.",
        bounds=(0.1, 30),
        slider=(0.5, 10, 0.1),
        applies_when=_PAIN,
    )
    pain_trials: int = parameter(
        110,
        "Trials",
        about="How many pairs of cues each person sees.",
        bounds=(1, 10**7),
        slider=(1, 300, 1),
        applies_when=_PAIN,
    )
    levodopa_gain: float = _drug(1.3, "L-DOPA")
    haloperidol_gain: float = _drug(0.7, "haloperidol")
    scale_losses: bool = parameter(
        False,
        "Drugs scale losses too",
        about="What would happen if dopamine carried bad news as well as good.",
        applies_when=_DRUGS,
    )
    outcome_probability: float = parameter(
        0.8,
        "Outcome probability",
        about="How often one symbol of a pair wins or loses £1. For the other it is 1 minus this.",
        bounds=(0.5, 1),
        slider=(0.5, 1, 0.01),
        applies_when=_DRUGS,
    )
    inverse_temperature: float = choice.inverse_temperature(3.0, applies_when=_DRUGS)
    drug_trials: int = parameter(
        30,
        "Trials",
        about="How many choices each person makes from each pair.",
        bounds=(1, 10**7),
        slider=(1, 100, 1),
        applies_when=_DRUGS,
    )
    runs: int = common.runs(150, "People")
    seed: int = common.seed()

    @property
    def trials(self) -> int:
        return self.pain_trials if self.experiment == "pain" else self.drug_trials

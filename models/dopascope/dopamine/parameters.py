"""The experiment, the learner and the recording. Times are in seconds from the trial's start."""

from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from dopascope import common
from dopascope.design import DesignText, TrialType, design_parameter, parse
from dopascope.dopamine.learners import TD, Learner
from dopascope.dopamine.own_theory import OnOneClock
from dopascope.experience import Timing
from dopascope.parameters import (
    MAY_BE_BLANK,
    ParameterError,
    SteppedParameters,
    parameter,
    whole_steps,
)
from dopascope.readout import RecordingKind
from dopascope.theories import Theory
from dopascope.theories.theory_choice import TheoryChoice, own_key

Experiment = Literal[
    "none",
    "schultz-1997",
    "fiorillo-2003",
    "hollerman-1998",
    "ludvig-2008",
    "waelti-2001",
    "tobler-2003",
    "tobler-2005",
    "pan-2005",
    "amo-2022",
    "kobayashi-2008",
    "dabney-2020",
]
EXPERIMENT_LABELS = {
    "none": "No experiment",
    "schultz-1997": "Schultz 1997: prediction",
    "fiorillo-2003": "Fiorillo 2003: probability",
    "hollerman-1998": "Hollerman 1998: timing",
    "ludvig-2008": "Ludvig 2008: the dip’s shape",
    "waelti-2001": "Waelti 2001: blocking",
    "tobler-2003": "Tobler 2003: inhibition",
    "tobler-2005": "Tobler 2005: adaptation",
    "pan-2005": "Pan 2005: two bursts",
    "amo-2022": "Amo 2022: a moving burst",
    "kobayashi-2008": "Kobayashi 2008: delay",
    "dabney-2020": "Dabney 2020: optimism",
}

_TIME_BOUNDS = (0, 1e6)
_ON_GRID = (0, "trial_length", "time_step")


class Parameters(TheoryChoice, SteppedParameters):
    """The defaults show an unpredicted, a predicted and an omitted reward."""

    choosers: ClassVar[tuple[str, ...]] = ("theory",)

    design: DesignText = design_parameter("+? | 100A+ | A?")
    experiment: Experiment = parameter(
        "schultz-1997",
        "Paper",
        about="The published findings that the run is held against. Learning ignores it.",
        options=EXPERIMENT_LABELS,
    )
    theory: str = parameter("td", "Theory", about="TD(λ), or a theory of your own.")
    cue_time: float = parameter(
        1.0,
        "Cue time",
        unit="s",
        about="When the cue comes: the last one, in a sequence such as B>A.",
        bounds=_TIME_BOUNDS,
        slider=_ON_GRID,
    )
    cue_gap: Annotated[float | None, Field(ge=0, le=1e6), MAY_BE_BLANK] = parameter(
        None,
        "Gap between cues",
        unit="s",
        about="How long before A the cue B comes, in B>A. If blank, the cues share the time.",
    )
    reward_time: float = parameter(
        2.0,
        "Reward time",
        unit="s",
        about="When the reward comes, unless the design gives a time, as in A+@1.5.",
        bounds=_TIME_BOUNDS,
        slider=_ON_GRID,
    )
    trial_length: float = parameter(
        3.0,
        "Trial length",
        unit="s",
        about="The last time in a trial, inclusive.",
        bounds=_TIME_BOUNDS,
        slider=(0, 20, "time_step"),
    )
    time_step: float = parameter(
        0.1,
        "Time step",
        unit="s",
        about="The time from one step to the next. γ, λ and the memory decay are per step.",
        bounds=(1e-4, 1e3),
        slider=(0.05, 0.5, 0.05),
    )
    recording: RecordingKind = common.recording("spikes")
    baseline: float = common.baseline()
    gain: float = common.gain()
    negative_scale: float = common.negative_scale(0.17)
    kernel_time: float = common.kernel_time(0.1)
    sensor_time: float = common.sensor_time()
    averaged_trials: int = common.averaged_trials(10)
    seed: int = common.seed()

    @classmethod
    def offered(cls) -> dict[str, type[Theory]]:
        return {TD.key: TD, **super().offered()}

    @classmethod
    def offers(cls, theory: type[Theory]) -> bool:
        return theory.is_own()

    @classmethod
    def key_for(cls, theory: type[Theory], name: str) -> str:
        return own_key(theory, name) if theory.is_own() else name

    @model_validator(mode="after")
    def _fits_the_trial(self) -> Self:
        self._require_in_trial("trial_length", "cue_time", "reward_time")
        self._check_sequences()
        for trial in parse(self.design).types:
            self._check_reward_time(trial)
        _ = self.learner  # A theory may have rules of its own.
        return self

    def _check_sequences(self) -> None:
        gaps = parse(self.design).stages - 1
        if gaps < 1:
            return
        if self.cue_gap is not None:
            whole_steps("cue_gap", self.cue_gap, self.time_step)
        room = self.step_at(self.cue_time) // gaps
        if self.gap_steps <= room:
            return
        reason = f"or a sequence of {gaps + 1} cues would start before the trial does"
        if self.cue_gap is None:
            least = round(gaps * self.time_step, 12)
            message = f"should be at least {least:g}, {reason}, got {self.cue_time:g}"
            raise ParameterError("cue_time", message, nearest=least)
        most = round(room * self.time_step, 12)
        message = f"should be at most {most:g}, {reason}, got {self.cue_gap:g}"
        raise ParameterError("cue_gap", message, nearest=most)

    def _check_reward_time(self, trial: TrialType) -> None:
        if trial.time is None:
            return
        try:
            whole_steps("design", trial.time, self.time_step)
        except ParameterError as error:
            raise ParameterError("design", f"the time in {trial} {error.message}") from None
        if trial.time > self.trial_length:
            message = f"should be at least the time in {trial}, got {self.trial_length:g}"
            raise ParameterError("trial_length", message, nearest=trial.time)

    @property
    def gap_steps(self) -> int:
        """From one cue of a sequence to the next. By default, `B>A` has B halfway to A."""
        if self.cue_gap is not None:
            return self.step_at(self.cue_gap)
        return max(self.step_at(self.cue_time) // max(parse(self.design).stages, 1), 1)

    @property
    def learner(self) -> Learner:
        return self._learner

    @cached_property  # Under a public name, it would be listed among the parameters.
    def _learner(self) -> Learner:
        theory = self.chosen()[self.theory]
        if isinstance(theory, Learner):
            return theory
        return OnOneClock(theory=theory, time_step=self.time_step)

    @property
    def timing(self) -> Timing:
        gap = self.gap_steps * self.time_step
        return Timing(self.cue_time, gap, self.reward_time, self.trial_length)

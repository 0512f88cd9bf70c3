"""The experiment, the theories that meet it, and the recording. All times are in seconds."""

from typing import ClassVar, Self

from pydantic import model_validator

from dopascope import common
from dopascope.design import Seconds, TimedDesignText, design_parameter
from dopascope.experience.continuous import Clock
from dopascope.parameters import parameter
from dopascope.readout import RecordingKind
from dopascope.theories import Theory, TrialTheory
from dopascope.theories.theory_choice import TheoryChoice, own_key


class Parameters(TheoryChoice):
    """The defaults ask whether free rewards between the trials weaken a cue.

    Each theory has its own copy of each of its parameters, as in `anccr_threshold`.
    """

    choosers: ClassVar[tuple[str, ...]] = ("theory", "rival", "third")

    design: TimedDesignText = design_parameter(
        "Paired: 300A+@3\nFree rewards: 300A+@3, background every exp 10"
    )
    theory: str = parameter("context", "Theory", about="A theory of dopamine.")
    rival: str = parameter("anccr-2026", "Rival", about="A second theory, on the very same events.")
    third: str = parameter("none", "Third", about="One more theory.", options={"none": "None"})
    gap: float = parameter(
        30.0,
        "Gap",
        unit="s",
        about="Where a phase gives no gap, it is 3 s plus an exponential wait with this mean, cut "
        "at three times the mean.",
        bounds=(0.1, 1e5),
        slider=(2, 120, 1),
    )
    reward_delay: float = parameter(
        1.0,
        "Reward delay",
        unit="s",
        about="From a trial's last cue, or its end if it has a duration, to the reward. A time in "
        "the design, as in A+@3, overrides it.",
        bounds=(0, 1e4),
        slider=(0.2, 10, 0.2),
    )
    animals: int = parameter(
        4,
        "Animals",
        about="How many animals each group has. They differ in what chance decides.",
        bounds=(1, 1000),
        slider=(1, 30, 1),
    )
    time_step: float = common.time_step(0.2)
    recording: RecordingKind = common.recording("photometry")
    baseline: float = common.baseline()
    gain: float = common.gain()
    negative_scale: float = common.negative_scale(1.0)
    kernel_time: float = common.kernel_time(0.1)
    sensor_time: float = common.sensor_time()
    averaged_trials: int = common.averaged_trials(50)
    seed: int = common.seed()

    @classmethod
    def offers(cls, theory: type[Theory]) -> bool:
        return theory.is_own() or not issubclass(theory, TrialTheory)

    @classmethod
    def key_for(cls, theory: type[Theory], name: str) -> str:
        return own_key(theory, name)

    @model_validator(mode="after")
    def _theories_can_be_built(self) -> Self:
        self.chosen()
        return self

    @property
    def clock(self) -> Clock:
        wait = Seconds(3, "exp", self.gap, high=3 * self.gap)
        return Clock(wait, self.reward_delay, self.time_step)

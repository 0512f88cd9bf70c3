"""The design, and the theories that meet it. Each theory brings its own parameters."""

from typing import Self

from pydantic import model_validator

from dopascope import common
from dopascope.design import Design, DesignText, design_parameter, parse
from dopascope.experience import Timing
from dopascope.parameters import ParameterError, parameter
from dopascope.theories import Theory, TheoryChoice, TrialTheory
from dopascope.theories.salience import read_salience

STEPS_PER_SECOND = 10
# Seconds from one cue to the next, and from the last cue to the reward.
GAP = 0.5
LATEST_REWARD = 15


class Parameters(TheoryChoice):
    """The default is Figure 9.1's acquisition. In Python, `salience` may be a dict."""

    choosers = ("model", "compare")

    design: DesignText = design_parameter("Rewarded: 100A+ | A?\nControl: 100A- | A?")
    model: str = parameter("shared", "Model", about="The learning rule.")
    compare: str = parameter(
        "none",
        "Compare with",
        about="A second rule that meets the very same trials.",
        options={"none": "Nothing"},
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
    runs: int = common.runs(100, "Animals per group", slider_top=500)
    seed: int = common.seed()

    @classmethod
    def offers(cls, theory: type[Theory]) -> bool:
        return issubclass(theory, TrialTheory)

    @model_validator(mode="after")
    def _suits_the_models(self) -> Self:
        design = parse(self.design)
        if not design.cues:
            raise ParameterError("design", "has no cue to learn about; write one, as in 10A+")
        for key, theory in self.models.items():
            if reason := theory.refusal([trial.amount or 0.0 for trial in design.types]):
                advice = "Choose another rule, or scale all rewards with reward_amount"
                chooser = "model" if key == self.model else "compare"
                raise ParameterError(chooser, f"{reason}. {advice}")
            for trial in design.types if theory.tells_time else ():
                _require_on_a_step(trial.time or 0, theory)
        return self

    @property
    def models(self) -> dict[str, TrialTheory]:
        """`model`, then `compare` if it is another."""
        return self.chosen()

    def experiment(self, amount: float | None = None) -> Design:
        """The design, scaled by `reward_probability` and by `amount`, or else `reward_amount`."""
        design, scale = parse(self.design), self.reward_amount if amount is None else amount
        if scale == self.reward_probability == 1:
            return design
        return design.map_trials(lambda trial: trial.scaled(scale, self.reward_probability))

    @property
    def timing(self) -> Timing:
        """For all groups alike: B at 0.5 s, A at 1 s and the reward at 1.5 s in `B>A+`."""
        design = parse(self.design)
        cue = GAP * max(2, design.stages)
        named = [trial.time or 0 for trial in design.types]
        return Timing(cue, GAP, cue + GAP, max(cue + GAP, *named), due_as_trained=False)

    @property
    def absent_cues(self) -> list[str]:
        """Those that have a salience, and are not in the design."""
        present = map(str.upper, parse(self.design).cues)
        return sorted(read_salience(self.salience).keys() - set(present))


def _require_on_a_step(seconds: float, theory: Theory) -> None:
    if round(seconds * STEPS_PER_SECOND) / STEPS_PER_SECOND != seconds or seconds > LATEST_REWARD:
        rule = f"a multiple of {1 / STEPS_PER_SECOND} s up to {LATEST_REWARD} s"
        message = f"under {theory.title} a reward's time is {rule}, got @{seconds:.12g}"
        raise ParameterError("design", message)

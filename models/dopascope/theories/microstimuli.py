"""TD with microstimuli: each event leaves a memory that blurs as it fades."""

import math

import numpy as np

from dopascope import common
from dopascope.experience import Experience
from dopascope.features import Features, Lines
from dopascope.parameters import parameter
from dopascope.representations import Representation
from dopascope.theories import continuous_td
from dopascope.theories.continuous_td import ERROR, Code, ContinuousTD, Rate, Stimuli
from dopascope.theories.theory import Size

# After this many time constants a memory is below 1e-17, and is held there.
_LIFETIME = 40


class Microstimuli(ContinuousTD):
    key = "microstimuli"
    title = "TD, microstimuli"
    citation = "Ludvig, Sutton & Kehoe (2008), as run by Jeong et al. (2022)"
    about = (
        "Dopamine is the error in predicted reward. Each cue and reward leaves a fading memory "
        "$y$, read by a few broad features, so the sense of time blurs as time passes."
    )
    equation = rf"{ERROR}, \quad x_i = \frac{{y}}{{\sqrt{{2\pi}}}} e^{{-(y - i/m)^2 / 2\sigma^2}}"

    learning_rate: Rate = common.learning_rate(0.02, slider_top=0.1)
    trace_time: float = continuous_td.trace_time(3.9)
    memory_time: float = parameter(
        19.9,
        "Memory time",
        unit="s",
        about="The time constant with which the memory of an event fades.",
        bounds=(0.01, 1000),
        slider=(1, 60, 0.1),
    )
    count: int = parameter(
        20,
        "Microstimuli",
        symbol="m",
        about="How many features read each memory.",
        bounds=(2, 200),
        slider=(2, 60, 1),
    )
    width: float = common.microstimulus_width(0.08)

    def code(self, stimuli: Stimuli, experience: Experience) -> Code:
        end = np.empty_like(stimuli.step)
        for kind in range(stimuli.kinds):
            own = stimuli.kind == kind
            end[own] = np.append(stimuli.step[own], stimuli.ends[-1])[1:]
        longest = int((end - stimuli.step).max(initial=1))
        reach = self.remembered(longest)
        decay = self.kept(self.memory_time)
        basis = Representation("microstimuli", False, self.count, self.width, decay).basis(
            reach + 1
        )
        lines = Lines(stimuli.step, end, stimuli.kind * self.count, reach)
        return Code(Features.of_lines(stimuli.ends, stimuli.kinds * self.count, lines, basis))

    def remembered(self, steps: int) -> int:
        """For how many of these steps a memory still fades. Each has its row of features."""
        return min(steps, math.ceil(_LIFETIME * self.memory_time / self.time_step))

    def cost(self, size: Size) -> float:
        return size.steps * self.traced(size) / 5

    def traced(self, size: Size) -> float:
        return (size.cues + 1) * self.count

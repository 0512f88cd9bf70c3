"""TD with a complete serial compound: a perfect clock, which each event restarts."""

from dopascope import common
from dopascope.experience import Experience
from dopascope.features import Features, Lines
from dopascope.theories import continuous_td
from dopascope.theories.continuous_td import (
    ERROR,
    Code,
    DelayLineTD,
    Horizon,
    LineTime,
    Rate,
    Stimuli,
)
from dopascope.theories.theory import Size


class SerialCompound(DelayLineTD):
    key = "compound"
    title = "TD, compound"
    citation = "Montague, Dayan & Sejnowski (1996), as run by Jeong et al. (2022)"
    about = (
        "Dopamine is the error in predicted reward. The animal knows only the last event, cue or "
        "reward, and exactly how long ago it was."
    )
    equation = (
        rf"{ERROR}, \quad x_{{k,n}} = [\text{{the last event was }} k, n \text{{ steps ago}}]"
    )

    learning_rate: Rate = common.learning_rate(0.05)
    discount_time: Horizon = continuous_td.discount_time(3.9)
    usual_line_time = 90.0
    line_time: LineTime = continuous_td.line_time(usual_line_time)

    def lines(self, stimuli: Stimuli) -> tuple[Lines, int]:
        """A line for each stimulus, whose last tap stays on, and how many weights they have."""
        reach = self.taps(stimuli)
        first = stimuli.kind * (reach + 1)
        lines = Lines(stimuli.step, stimuli.next_of(stimuli.step), first, reach)
        return lines, stimuli.kinds * (reach + 1)

    def code(self, stimuli: Stimuli, experience: Experience) -> Code:
        lines, weights = self.lines(stimuli)
        return Code(Features.of_lines(stimuli.ends, weights, lines))

    def traced(self, size: Size) -> float:
        return (size.cues + 1) * self.line_steps(size.longest_trial)

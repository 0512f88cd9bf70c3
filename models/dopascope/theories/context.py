"""TD with a context: cues start short clocks, and the chamber itself has a value."""

from typing import Literal

import numpy as np

from dopascope.experience import Experience
from dopascope.features import Features, Lines
from dopascope.parameters import parameter
from dopascope.theories import continuous_td
from dopascope.theories.continuous_td import ERROR, Code, DelayLineTD, Horizon, LineTime, Stimuli
from dopascope.theories.theory import Size


class Context(DelayLineTD):
    key = "context"
    title = "TD, context"
    citation = "Qian et al. (2025)"
    about = (
        "Dopamine is the error in predicted reward. Each cue starts a short clock, and the chamber "
        "has a value of its own, which uncued rewards raise. A cue counts only for what it adds."
    )
    equation = rf"{ERROR}, \quad w \cdot x = w_\text{{context}} + w_{{\text{{cue}},n}}"

    discount_time: Horizon = continuous_td.discount_time(2.565)
    usual_line_time = 10.0
    line_time: LineTime = continuous_td.line_time(usual_line_time)
    lines_end: Literal["event", "cue", "never"] = parameter(
        "event",
        "Lines end",
        about="What stops a cue's delay line early. Lines that nothing stops add up.",
        options={"event": "At any event", "cue": "At a cue", "never": "Never"},
    )
    context_salience: float = parameter(
        1.0,
        "Context salience",
        about="How fast the context learns, against a cue. At 0 it has no value.",
        bounds=(0, 10),
        slider=(0, 1, 0.01),
    )

    def code(self, stimuli: Stimuli, experience: Experience) -> Code:
        taps, is_cue = self.taps(stimuli), stimuli.kind < len(experience.cues)
        end = {
            "event": stimuli.next_of(stimuli.step),
            "cue": stimuli.next_of(stimuli.step[is_cue]),
            "never": stimuli.step + taps,
        }[self.lines_end]
        # A line runs out onto one more tap, which never learns. The context's weight comes last.
        context = len(experience.cues) * (taps + 1)
        salience = np.ones(context + 1)
        salience[taps : context : taps + 1], salience[context] = 0, self.context_salience
        lines = Lines(
            onset=np.append(stimuli.step[is_cue], 0),
            end=np.append(np.minimum(end, stimuli.step + taps)[is_cue], stimuli.ends[-1]),
            first=np.append(stimuli.kind[is_cue] * (taps + 1), context),
            reach=np.append(np.full(is_cue.sum(), taps), 0),
        )
        return Code(Features.of_lines(stimuli.ends, context + 1, lines), salience)

    def cost(self, size: Size) -> float:
        overlap = size.events * self.line_steps(size.longest_trial) / max(size.steps, 1)
        return super().cost(size) * (1.5 + overlap * (self.lines_end == "never"))

    def traced(self, size: Size) -> float:
        return size.cues * self.line_steps(size.longest_trial)

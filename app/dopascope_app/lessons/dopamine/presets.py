"""The classic experiments. Designs and settings are our own; each verdict is read from the run."""

from collections.abc import Mapping
from dataclasses import astuple
from functools import cache
from typing import Any

from dopascope import dopamine
from dopascope_app import query
from dopascope_app.figures.blocks import in_a_sentence
from dopascope_app.lesson import Preset

# An explanation holds only while these, and every verdict, stay as the preset has them.
_MECHANISM = ("experiment", "theory", "representation", "reset_on_reward", "population")


def _outcome(run: dopamine.Run) -> list[object]:
    mechanism = [getattr(run.params, key) for key in _MECHANISM]
    return [*mechanism, *(finding.reproduced for finding in run.verdict.findings)]


def _preset(
    name: str,
    question: str,
    *,
    about: str,
    values: Mapping[str, Any],
    finding: int,
    because: str,
    panel: str = "",
    assumes: tuple[str, ...] = (),
    control: str = "learning_rate",
) -> Preset[dopamine.Run]:
    """The question is about one `finding`, whose verdict at these `values` is `because`.

    It `assumes` the values of some parameters, besides the experiment and its design.
    """
    own = dopamine.Parameters(
        **{key: value for key, value in values.items() if key in dopamine.Parameters.model_fields}
    )
    explained = cache(lambda: _outcome(dopamine.simulate(own)))

    def answer(run: dopamine.Run) -> str:
        summary, findings = run.verdict
        if not findings:
            return summary
        claim, reproduced, evidence, criterion = astuple(findings[finding])
        why = f" {because}" if _outcome(run) == explained() else ""
        needs = "" if reproduced else f" (it needs {criterion})"
        held = sum(each.reproduced for each in findings)
        return (
            f"In animals, {in_a_sentence(claim)}. "
            f"The model {'agrees' if reproduced else 'misses it'}: {evidence}{needs}.{why} "
            f"Findings matched: {held} of {len(findings)}."
        )

    free = dopamine.Parameters.model_fields.keys() - {"design", "experiment", *assumes}
    return Preset(name, question, answer, values, about, panel, control, free)


_MICROSTIMULI = {
    "representation": "microstimuli",
    "time_step": 0.05,
    "trial_length": 5,
    "learning_rate": 0.01,
    "trace_decay": 0.95,
    "plot": "heatmap",
}
_TIMING = {"experiment": "hollerman-1998", "design": "120A+ | A+@1.5? / A+@2.5?"}
_TIMING_ABOUT = (
    "A late reward left a dip at the usual time and then a burst, in monkeys. An early one gave "
    "a burst and no dip afterwards (Hollerman & Schultz 1998, Nature Neuroscience)."
)
_LEARNING = {"design": "120A+", "averaged_trials": 1}
_MIDWAY = {"plot": "heatmap", "trial": 40}
_LONG_TRACES = {"experiment": "pan-2005", "learning_rate": 0.03, "trace_decay": 0.9}
_DELAYS = {
    "experiment": "kobayashi-2008",
    "design": "30A+@3 / 30B+@5 / 30C+@9 / 30D+@17",
    "time_step": 0.5,
    "trial_length": 19,
    "learning_rate": 0.8,
    "discount": 0.9,
    "trace_decay": 0.9,
    "baseline": 2,
    "gain": 8,
    "plot": "heatmap",
}
_DELAYS_ABOUT = (
    "In monkeys, the burst to a cue fell hyperbolically with the delay that it announced. The "
    "burst to the reward grew with delay (Kobayashi & Schultz 2008, Journal of Neuroscience)."
)

PRESETS: tuple[Preset[dopamine.Run], ...] = (
    _preset(
        "Schultz 1997",
        "A cue has always led to juice, and this time none comes. What do the neurons do?",
        about="Monkeys' dopamine neurons burst at unpredicted juice and, after training, at its "
        "cue instead. They paused when promised juice failed to come (Schultz, Dayan & Montague "
        "1997, Science).",
        values={},
        finding=3,
        because="The prediction runs out with nothing to pay for it.",
    ),
    _preset(
        "Fiorillo 2003",
        "Five cues pay with different odds. Errors average to zero, so can activity ramp up?",
        about="In monkeys, the cue burst grew with the chance of reward and the reward burst "
        "shrank. Activity ramped up in between, most at even odds (Fiorillo, Tobler & Schultz "
        "2003, Science).",
        values={
            "experiment": "fiorillo-2003",
            "design": "300A- / 300B+~0.25 / 300C+~0.5 / 300D+~0.75 / 300E+",
            "reward_time": 3,
            "trial_length": 4,
            "time_step": 0.2,
            "learning_rate": 0.8,
            "discount": 1,
            "averaged_trials": 250,
            # A dip of 1 just reaches zero, so that only d makes the readout asymmetric.
            "baseline": 10,
            "gain": 2,
            "kernel_time": 0,
            "cue": 3,
            "plot": "heatmap",
        },
        finding=2,
        because="Dips count for less than bursts, so they do not cancel (Niv, Duff & Dayan 2005).",
        panel="summary",
        control="negative_scale",
    ),
    _preset(
        "Hollerman: delay line",
        "The reward comes half a second early. What happens at the usual time?",
        about=_TIMING_ABOUT,
        values=_TIMING,
        finding=3,
        assumes=("reward_time",),
        because="The delay line runs on, and still expects its reward.",
    ),
    _preset(
        "Hollerman: reset",
        "A reward now stops the cue's clock. Does that fix the early reward?",
        about=_TIMING_ABOUT,
        values={**_TIMING, "reset_on_reward": True},
        finding=2,
        assumes=("reset_on_reward",),
        because="The reset removes the dip, but the value that it cancels is taken off the burst.",
    ),
    _preset(
        "Hollerman: presence",
        "The model knows only that the cue is on. Does δ dip when the reward is late?",
        about=_TIMING_ABOUT,
        values={**_TIMING, "representation": "presence", "learning_rate": 0.05},
        finding=0,
        assumes=("representation",),
        because="With no clock, one time is as good as another.",
    ),
    _preset(
        "Hollerman: microstimuli",
        "The clock is blurred, and the reward leaves a memory too. Does the false dip go?",
        about=_TIMING_ABOUT,
        values={**_TIMING, **_MICROSTIMULI, "design": "1000A+ | A+@1.5? / A+@2.5?"},
        finding=3,
        assumes=("representation",),
        because="The reward's own features learn to cancel the cue's prediction.",
    ),
    _preset(
        "Ludvig 2008",
        "With a blurred sense of time, what shape has the dip at an omitted reward?",
        about="The pause at an omitted reward is shallower and longer than a burst. Fading, "
        "widening features give it that shape (Ludvig, Sutton & Kehoe 2008, Neural Computation).",
        values={"experiment": "ludvig-2008", "design": "1000A+ | A?", **_MICROSTIMULI},
        finding=0,
        assumes=("representation",),
        because="The prediction fades over many steps, each with a small error.",
        panel="summary",
    ),
    _preset(
        "Waelti 2001",
        "X and Y were paired with reward equally often, X beside a known cue. Do both burst?",
        about="A cue added to one that already predicted juice drew little response from monkeys' "
        "neurons. A control cue, rewarded as often, drew a burst (Waelti, Dickinson & Schultz "
        "2001, Nature).",
        values={
            "experiment": "waelti-2001",
            "design": "100A+ / 100B- | 100AX+ / 100BY+ | X? / Y?",
            "cue": 3,
        },
        finding=0,
        because="A left no error for X to learn from.",
    ),
    _preset(
        "Tobler 2003",
        "A is rewarded, except when X comes with it. What does X do on its own?",
        about="A cue that signalled the omission of juice mostly depressed monkeys' neurons. A "
        "neutral cue did not (Tobler, Dickinson & Schultz 2003, Journal of Neuroscience).",
        values={
            "experiment": "tobler-2003",
            "design": "200A+ / 200AX- / 200Y- | A? / X? / Y?",
            "cue": 2,
        },
        finding=1,
        because="To cancel A's prediction, X learns a negative one.",
    ),
    _preset(
        "Tobler 2005",
        "Three cues pay a small, medium or large reward at even odds. Do the bursts differ?",
        about="In monkeys, the cue burst followed the expected amount of juice. The reward burst "
        "hardly changed over a tenfold range (Tobler, Fiorillo & Schultz 2005, Science).",
        values={
            "experiment": "tobler-2005",
            "design": "200A+0.2~0.5 / 200B+0.6~0.5 / 200C+2~0.5",
            "learning_rate": 0.1,
            "trace_decay": 0.9,
            "averaged_trials": 100,
            "cue": 3,
            "plot": "heatmap",
        },
        finding=1,
        because="TD subtracts what it expects, but never divides by the range.",
        panel="summary",
    ),
    _preset(
        "Pan 2005",
        "With long traces and slow learning, does a burst still travel from reward to cue?",
        about="Rats' neurons began to burst at the cue while still bursting at the reward. No "
        "burst was seen to move between the two (Pan, Schmidt, Wickens & Hyland 2005, Journal of "
        "Neuroscience).",
        values={**_LEARNING, **_MIDWAY, **_LONG_TRACES},
        finding=2,
        assumes=("trace_decay", "learning_rate"),
        because="The trace carries each error straight back to the cue.",
        panel="training",
        control="discount",
    ),
    _preset(
        "Amo 2022",
        "Now there are no traces. How does the burst get from the reward to the cue?",
        about="In mice, dopamine activity and release did shift gradually from the reward back to "
        "the cue. It was seen in cells and in the ventral striatum (Amo et al. 2022, Nature "
        "Neuroscience).",
        values={
            **_LEARNING,
            **_MIDWAY,
            "experiment": "amo-2022",
            "learning_rate": 0.15,
            "recording": "photometry",
            "pin": query.write({**_LEARNING, **_LONG_TRACES, "recording": "photometry"}),
        },
        finding=1,
        assumes=("trace_decay",),
        because="Each error teaches only the moments just before it.",
        panel="training",
    ),
    _preset(
        "Kobayashi: exponential",
        "Four cues announce delays of 2 to 16 s. Along what curve does the cue burst fall?",
        about=_DELAYS_ABOUT,
        values=_DELAYS,
        finding=1,
        assumes=("cue_time",),
        because="Each step costs the same factor γ.",
        panel="summary",
        control="discount",
    ),
    _preset(
        "Kobayashi: mixture",
        "Each of seven learners discounts exponentially, with its own γ. Does their mean?",
        about=_DELAYS_ABOUT,
        values={**_DELAYS, "population": "discounts"},
        finding=1,
        assumes=("population", "units"),
        because="At long delays only the patient learners are left.",
        panel="summary",
        control="discount",
    ),
    _preset(
        "Dabney 2020",
        "Some units learn more from good news, others from bad. Which reward surprises each?",
        about="Mice got rewards of seven sizes, and each neuron switched from dip to burst at its "
        "own size. Those that favoured good news switched higher (Dabney et al. 2020, Nature).",
        values={
            "experiment": "dabney-2020",
            "design": "!80A+0.1 / 80A+0.3 / 80A+1.2 / 80A+2.5 / 80A+5 / 80A+10 / 80A+20",
            "population": "expectiles",
            "time_step": 0.25,
            "learning_rate": 0.05,
            "discount": 1,
            "averaged_trials": 40,
            "gain": 1,
            "plot": "heatmap",
        },
        finding=0,
        assumes=("population",),
        because="Each unit settles on its own expectile of the rewards.",
        panel="summary",
    ),
)

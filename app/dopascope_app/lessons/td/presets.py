"""Experiments on the `td` page. Each answer is read from the run as it stands."""

from collections.abc import Callable

import numpy as np

from dopascope.td import closed_form
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset
from dopascope_app.lessons.td.signals import ShownRun, simulate


def _burst(run: ShownRun) -> str:
    return number(run.cue_burst[-1])


def _needs_a_cue(answer: Callable[[ShownRun], str]) -> Callable[[ShownRun], str]:
    def guarded(run: ShownRun) -> str:
        if run.params.stimulus_time > run.params.reward_end:
            return "The reward is over before the cue comes, so nothing predicts it."
        if run.params.cue_step == 0:
            value = number(run.value[-1, 0])
            return f"A cue at time 0 has no earlier step to show its error. It predicts {value}."
        return answer(run)

    return guarded


def _arrival(run: ShownRun) -> str:
    params = run.params
    final = params.discount * closed_form.value_limit(params)[params.cue_step]
    arrived = np.flatnonzero(np.abs(run.cue_burst) > abs(final) / 2)
    if not len(arrived):
        return f"In {run.trials} trials the cue's error does not get to half of its limit"
    return f"The cue's error passes half of its limit on trial {arrived[0] + 1}"


@_needs_a_cue
def _travel(run: ShownRun) -> str:
    speed = closed_form.ridge_speed(run.params)
    moves = f"It moves back {number(speed)} steps a trial. " if speed else ""
    return f"{moves}{_arrival(run)}, and ends at {_burst(run)}."


@_needs_a_cue
def _omission(run: ShownRun) -> str:
    missed = np.flatnonzero(~run.rewarded)
    if not len(missed):
        return "No reward is omitted in this run."
    trial = missed[-1]
    return (
        f"On trial {trial + 1} δ sums to {number(run.error_when_due[trial])} when the reward "
        f"was due, while the cue's error is still {number(run.cue_burst[trial])}."
    )


@_needs_a_cue
def _discounting(run: ShownRun) -> str:
    params = run.params
    limit = params.discount * closed_form.value_limit(params)[params.cue_step]
    return (
        f"The cue's error is {_burst(run)} for a reward of {number(params.reward_total)}. "
        f"Each step of waiting multiplies it by γ = {number(params.discount, 4)}, "
        f"so a correct prediction gives {number(limit)}."
    )


@_needs_a_cue
def _partial(run: ShownRun) -> str:
    late = slice(run.trials // 2, None)
    errors, paid = run.error_when_due[late], run.rewarded[late]
    outcomes = [
        f"{number(errors[chosen].mean(), 2)} {name}"
        for name, chosen in (("when it comes", paid), ("when none comes", ~paid))
        if chosen.any()
    ]
    return (
        f"Late in training, δ at the reward averages {' and '.join(outcomes)}. "
        f"The cue's error ends at {_burst(run)}."
    )


@_needs_a_cue
def _traces(run: ShownRun) -> str:
    plain = simulate(run.params.replace(trace_decay=0))
    return f"{_arrival(run)}. Without traces, {_arrival(plain).lower()}."


@_needs_a_cue
def _punishment(run: ShownRun) -> str:
    total = number(run.params.reward_total)
    return f"The rule is linear: an outcome of {total} leaves an error of {_burst(run)} at the cue."


def _too_high(run: ShownRun) -> str:
    rate, peak = run.params.effective_rate, number(np.abs(run.active_delta).max())
    why = "each update overshoots its target" if rate > 1 else "no update overshoots"
    return f"With εu² = {number(rate)} {why}, and the largest error is {peak}."


def _where(run: ShownRun) -> str:
    outcome = "punishment" if run.params.reward_total < 0 else "reward"
    first = run.params.stimulus_time < run.params.reward_start
    order = "always comes before" if first else "comes too late for"
    return f"A cue {order} a {outcome}. Where is the error after {run.trials:,} trials?"


def _cost(run: ShownRun) -> str:
    share = number(100 * (1 - run.params.discount))
    return f"Each step of delay costs {share}%. How large does the cue's error become?"


def _odds(run: ShownRun) -> str:
    share = number(100 * run.params.reward_probability)
    return f"The reward comes on {share}% of trials. Does the error at the reward ever vanish?"


def _step(run: ShownRun) -> str:
    share = number(100 * run.params.effective_rate)
    return f"Each update corrects {share}% of the error. Is more always faster?"


_TIMES = ("stimulus_time", "reward_start", "reward_end", "trial_length", "time_step")
_FREE = (*_TIMES, "learning_rate", "discount", "trials", "seed", "reward_shape")

PRESETS: tuple[Preset[ShownRun], ...] = (
    Preset(
        "Figure 9.2",
        _where,
        _travel,
        about="After Dayan & Abbott, Theoretical Neuroscience.",
        control="learning_rate",
        free=(*_FREE, "reward_total", "stimulus_amplitude"),
    ),
    Preset(
        "Omission",
        "After training, the reward is left out. What does δ do, and when?",
        _omission,
        {"omit": (90,), "trial": 90},
        panel="traces",
        control="omit",
        free=(*_FREE, "omit", "trace_decay"),
    ),
    Preset(
        "Discounting",
        _cost,
        _discounting,
        {"discount": 0.95},
        control="discount",
        free=(*_FREE, "trace_decay"),
    ),
    Preset(
        "Partial reward",
        _odds,
        _partial,
        {"reward_probability": 0.5, "learning_rate": 0.2, "trials": 200},
        control="reward_probability",
        free=(*_FREE, "reward_probability", "trace_decay"),
    ),
    Preset(
        "Traces",
        lambda run: (
            f"A trace lets each error reach back, keeping λ = {number(run.params.trace_decay)} "
            "of it at each step. How soon does the cue respond?"
        ),
        _traces,
        {"trace_decay": 0.9, "learning_rate": 0.15},
        control="trace_decay",
        free=(*_FREE, "trace_decay"),
    ),
    Preset(
        "Punishment",
        lambda run: (
            f"The outcome is now worth {number(run.params.reward_total)}. What happens at the cue?"
        ),
        _punishment,
        {"reward_total": -2},
        control="reward_total",
        free=(*_FREE, "reward_total", "trace_decay"),
    ),
    Preset(
        "Too high a learning rate",
        _step,
        _too_high,
        {"learning_rate": 1.25, "trials": 60, "trial": 25},
        control="learning_rate",
        free=(*_FREE, "stimulus_amplitude"),
    ),
)

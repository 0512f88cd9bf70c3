"""A preset for each paradigm. Its answer judges the run as it stands."""

from functools import partial

from dopascope.conditioning import Parameters, Run
from dopascope.conditioning.paradigms import PARADIGMS, Paradigm
from dopascope.conditioning.protocol import MODELS
from dopascope_app.lesson import Preset
from dopascope_app.lessons.conditioning.view import rounded

# What to predict, and where the experiment stands in the argument.
_PROMPTS = {
    "Acquisition": (
        "A is always rewarded. Does its weight grow for ever?",
        "The delta rule, as in Dayan & Abbott's Figure 9.1.",
    ),
    "Extinction": (
        "The reward stops coming. What happens to A?",
        "The same rule, with an error that has turned negative.",
    ),
    "Partial reinforcement": (
        "A is rewarded on a random half of its trials. Where does its weight settle?",
        "Together, the two groups are Dayan & Abbott's Figure 9.1.",
    ),
    "Overshadowing": (
        "A faint B comes with a strong A. Does B gain as much as it would alone?",
        "A's salience is three times B's. Try separate errors too.",
    ),
    "Blocking": (
        "A already predicts the reward when B joins it. How much does B gain?",
        "The case for one error that all cues share. Try separate errors too.",
    ),
    "Unblocking": (
        "B joins a trained A, and the reward doubles. Is B still blocked?",
        "Learning follows surprise, not pairing.",
    ),
    "Inhibition": (
        "A is rewarded, except when B comes with it. What does B come to predict?",
        "A shared error can drive a weight below zero.",
    ),
    "Overexpectation": (
        "A and B each predict the reward, then bring just one together. What happens to A?",
        "Predictions add up, so a reward can disappoint.",
    ),
    "Second order": (
        "B is followed by a trained A, but never by reward. Does B turn good or bad?",
        "The case for time: only TD can tell B before A from B with A.",
    ),
    "Backward blocking": (
        "A and B are trained together, then A alone. Can B change while it is absent?",
        "The Kalman filter remembers which cues have shared the credit.",
    ),
    "Latent inhibition": (
        "A is first met with no reward at all. Is it learned as fast later?",
        "The Kalman filter learns slowly about what it is sure of.",
    ),
}
# Second order opens at its probe, since B has faded again by the end.
_VIEWS = {"Partial reinforcement": {"group": 2}, "Second order": {"trial": 121}}
# The questions speak of the experiment, and the answers judge whichever learner is chosen.
_FREE = Parameters.model_fields.keys() - {
    "design",
    "salience",
    "reward_amount",
    "reward_probability",
}


def _answer(paradigm: Paradigm, run: Run) -> str:
    if not all(map(paradigm.is_tested_in, run.results.values())):
        return f"{paradigm.finding} This run no longer has the groups and probes that test it."
    parts = [f"In animals, {paradigm.finding[0].lower()}{paradigm.finding[1:]}"]
    for model, groups in run.results.items():
        shown, responses = paradigm.judge(groups, run.params.reward_amount)
        told = ", ".join(f"{name.lower()} {rounded(r, run)}" for name, r in responses.items())
        parts.append(
            f"{MODELS[model]} {'agrees' if shown else 'misses it'} ({paradigm.cue}: {told})."
        )
    return " ".join(parts)


def _preset(paradigm: Paradigm) -> Preset[Run]:
    question, about = _PROMPTS[paradigm.name]
    answer = partial(_answer, paradigm)
    values = paradigm.values | _VIEWS.get(paradigm.name, {})
    return Preset(paradigm.name, question, answer, values, about, panel="weights", free=_FREE)


PRESETS = tuple(map(_preset, PARADIGMS))
KEYS = {preset.name: preset.key for preset in PRESETS}

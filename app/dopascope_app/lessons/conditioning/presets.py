"""A preset for each paradigm. Its answer judges the run as it stands."""

from functools import partial

from dopascope.conditioning import Parameters, Run
from dopascope.conditioning.paradigm import Paradigm
from dopascope.conditioning.paradigms import FURTHER, PARADIGMS
from dopascope_app.figures.blocks import in_a_sentence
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
    "Negative patterning": (
        "A and B each pay alone, but never together. Can the compound draw less than its parts?",
        "No sum of weights can do it. Pearce's model gives the compound a strength of its own.",
    ),
    "External inhibition": (
        "A is trained alone, then tested beside a new B. Does B change the response?",
        "To a configural learner, AB only resembles A.",
    ),
    "Sensory preconditioning": (
        "A and B come together without reward, and then A pays. What does B predict?",
        "B calls A to mind. The Kalman filter, sure that A + B is 0, gets the sign wrong.",
    ),
    "Renewal": (
        "A is trained in one context, X or Y, and extinguished in the other. Does it return in X?",
        "Extinction can be a new memory, or an inhibitory context that shields the old one.",
    ),
    "Negative transfer": (
        "A has long predicted a small reward. Does that head start help it with a large one?",
        "After Hall & Pearce (1979): a cue that surprises no longer loses attention.",
    ),
    "Learned predictiveness": (
        "B has predicted no reward, while X has told nothing. Now both pay. Which ends higher?",
        "Attention goes to the better predictor. Real studies change the outcome instead.",
    ),
    "Relative validity": (
        "X is rewarded half the time in both groups. Does it matter what its partners predict?",
        "After Wagner et al. (1968).",
    ),
    "Superconditioning": (
        "B is rewarded beside X, which predicts that no reward will come. How much does B gain?",
        "A shared error can be larger than the reward.",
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
    parts = [f"In animals, {in_a_sentence(paradigm.finding)}"]
    for groups in run.results.values():
        shown, responses, _ = paradigm.judge(groups, run.params.reward_amount)
        told = ", ".join(f"{_group_name(name)} {rounded(r, run)}" for name, r in responses.items())
        told = f"{paradigm.cue}: {told}" if paradigm.cue else told
        parts.append(f"{groups[0].theory.title} {'agrees' if shown else 'misses it'} ({told}).")
    return " ".join(parts)


def _group_name(name: str) -> str:
    return name if name.isupper() else name.lower()


def _preset(paradigm: Paradigm) -> Preset[Run]:
    question, about = _PROMPTS[paradigm.name]
    answer = partial(_answer, paradigm)
    values = paradigm.values | _VIEWS.get(paradigm.name, {})
    return Preset(
        paradigm.name,
        question,
        answer,
        values,
        about,
        panel="weights",
        control="model",
        free=_FREE,
        extra=paradigm in FURTHER,
    )


PRESETS = tuple(map(_preset, PARADIGMS))
KEYS = {preset.name: preset.key for preset in PRESETS}

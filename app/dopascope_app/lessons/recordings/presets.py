"""Experiments on synthetic mice, whose truth is known, before a lab tries its own."""

import numpy as np

from dopascope.recordings import Parameters, Run
from dopascope.recordings.example import TRUE_MODELS
from dopascope.recordings.prediction import r_squared
from dopascope.recordings.recording import mean_of
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset

_FIRST, _SECOND = TRUE_MODELS.values()
_TRUTH = (
    f"The synthetic mice are the model plus noise, with ε = {_FIRST.learning_rate:g} and "
    f"{_SECOND.learning_rate:g}, λ = {_FIRST.trace_decay:g} and τ = {_FIRST.discount_time:g} s."
)
_FREE = Parameters.model_fields.keys() - {"example"}
# A lead in R² below this is no lead at all.
_SLIGHT = 0.01


def _against_fixed_responses(run: Run) -> str:
    signal, recorded = run.subject.recording.signal, run.subject.recorded
    fixed = np.empty_like(signal)
    for trials in run.groups.values():
        fixed[trials] = mean_of(signal[trials], 0)
    rival = r_squared(fixed[recorded], signal[recorded])
    if run.r2 < _SLIGHT:
        reading = "so the model has found nothing"
    elif run.r2 > rival + _SLIGHT:
        reading = "so the model's learning adds something"
    else:
        reading = "so this is no evidence of learning"
    return (
        f"The model accounts for {number(100 * run.r2, 2)}% of the variance and each condition's "
        f"own mean for {number(100 * rival, 2)}%, {reading}. Fit tests that on held-out trials."
    )


PRESETS: tuple[Preset[Run], ...] = (
    Preset(
        "A mouse learns",
        "Does a model that learns beat the mean of each condition?",
        _against_fixed_responses,
        about=_TRUTH,
        free=_FREE,
    ),
    Preset(
        "The wrong learning rate",
        lambda run: (
            f"The first mouse learns at ε = {_FIRST.learning_rate:g}, and this model at "
            f"{number(run.params.learning_rate)}. Is it still better than no learning?"
        ),
        _against_fixed_responses,
        {"learning_rate": _FIRST.learning_rate / 5},
        about=_TRUTH,
        panel="learning",
        free=_FREE,
    ),
    Preset(
        "Reward is delayed",
        "A trained mouse finds its reward a second late. Does the model follow it?",
        _against_fixed_responses,
        {"example": "delayed", "start": "trained"},
        about=_TRUTH,
        free=_FREE,
    ),
    Preset(
        "Nothing is learned",
        "The model fits these responses well. Does that show TD learning?",
        _against_fixed_responses,
        {
            "example": "fixed",
            "start": "trained",
            "discount_time": 1.5,
            "learning_rate": 0,
            "negative_scale": 0,
        },
        about="These synthetic mice respond to the cue and the reward alike on every trial.",
        panel="means",
        free=("mouse", "seed"),
    ),
    Preset(
        "Pure noise",
        "Can any setting find learning in noise?",
        _against_fixed_responses,
        {"example": "noise"},
        about="This synthetic signal has nothing to do with the trials.",
        free=_FREE,
    ),
)

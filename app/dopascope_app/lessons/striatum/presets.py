"""Experiments on the `striatum` page. Each answer is read from the run as it stands."""

from dopascope import striatum
from dopascope.striatum.drugs import GAIN, LOSS, DrugRun
from dopascope.striatum.pain import PainRun
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset
from dopascope_app.lessons.striatum.drugs import by_drug

_SEYMOUR = (
    "Seymour et al. (2004) found this error in the ventral striatum. "
    "The numbers here come from our model."
)
_PESSIGLIONE = (
    "Pessiglione et al. (2006) found that people on L-DOPA chose the winning symbol more often "
    "than people on haloperidol. The numbers here come from our model."
)
_FREE = ("learning_rate", "runs", "seed")
_PAIN = (*_FREE, "cue_interval", "pain_trials")
_DRUGS = (*_FREE, "levodopa_gain", "haloperidol_gain", "inverse_temperature", "drug_trials")


def _choices(run: striatum.Run) -> str:
    assert isinstance(run, DrugRun)
    ends = run.p_frequent.mean[-1]
    return (
        f"The chance of picking the winning symbol ends at {by_drug(ends[GAIN])}. "
        f"For the losing symbol it ends at {by_drug(ends[LOSS])}."
    )


def _errors(run: striatum.Run) -> str:
    assert isinstance(run, PainRun)
    first, second, pain = (number(each, 2) for each in run.delta.mean[-1, 1])
    return f"By the end, δ is {first} at A, then {second} at D, and {pain} when the pain is due."


def _blurring(run: striatum.Run) -> str:
    assert isinstance(run, PainRun)
    bold, delta = run.bold.mean[1], run.delta.mean[:, 1].mean(axis=0)
    alone = run.bold_response(delta * [1, 0, 0]).max()
    kept = f", which is {bold.max() / alone:.0%} of what A alone would give," if alone > 0 else ""
    return (
        f"On A → D trials δ averages {number(delta[0], 2)} at A and {number(delta[1], 2)} at D. "
        f"BOLD rises to {number(bold.max(), 2)}{kept} and falls to {number(bold.min(), 2)}."
    )


PRESETS: tuple[Preset[striatum.Run], ...] = (
    Preset(
        "Second-order pain",
        "A usually leads to B and high pain, C to D and low pain. What is δ when D follows A?",
        _errors,
        about=f"Learning moves the error to the cue that brings the news. {_SEYMOUR}",
        panel="errors",
        control="learning_rate",
        free=_PAIN,
    ),
    Preset(
        "Quick cues",
        lambda run: (
            f"The cues now come {number(run.params.cue_interval)} s apart. "
            "Can a scanner still see δ rise at A and fall at D?"
        ),
        _blurring,
        {"cue_interval": 1},
        about="BOLD is slow, so errors of opposite sign that come close together partly cancel.",
        panel="bold",
        control="cue_interval",
        free=_PAIN,
    ),
    Preset(
        "Dopamine drugs",
        "Dopamine scales what winning £1 is worth. Who learns to win, and who not to lose?",
        _choices,
        {"experiment": "drugs"},
        about=_PESSIGLIONE,
        panel="gains",
        control="levodopa_gain",
        free=_DRUGS,
    ),
    Preset(
        "Losses scaled too",
        "Suppose that the drugs scaled losses as well. What would the experiment have found?",
        _choices,
        {"experiment": "drugs", "scale_losses": True},
        panel="losses",
        control="levodopa_gain",
        free=_DRUGS,
    ),
)

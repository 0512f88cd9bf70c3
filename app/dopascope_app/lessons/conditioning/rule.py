"""The learning rule: worked out on the player's trial, and written in full."""

import numpy as np

from dopascope.conditioning import Parameters
from dopascope.conditioning.results import GroupResult
from dopascope_app.figures import palette
from dopascope_app.figures.blocks import Formula, Term
from dopascope_app.figures.playback import Moving, by_frame, latest_of, text
from dopascope_app.lesson import Details
from dopascope_app.lessons.conditioning.view import learning_trials
from dopascope_app.lessons.equations import described

_INTRODUCTION = r"""
<p>On each trial, $x_i$ is 1 if cue $i$ is there and 0 if not, $r$ is the reward and $v$ the
response. A cue learns at the rate $\varepsilon_i$, which is $\varepsilon$ times its salience. The
weight drawn for a cue is the response to it alone.</p>
<p>For one cue and a steady reward, the dashed closed form is
$w_n = r + (w_0 - r)(1 - \varepsilon)^n$. With reward at probability $p$, the mean follows the same
curve towards $pr$.</p>
"""


RULES = Details("The rules", _INTRODUCTION + "".join(map(described, Parameters.offered().values())))


def worked(group: GroupResult) -> list[Formula]:
    """The example animal's latest learning trial, for one of its cues."""
    trials = learning_trials(group)
    if not len(trials):
        return []
    latest = latest_of(trials, group.trials)
    types, kinds = group.schedule.types, group.schedule.order[0, trials]
    followed = [trial.stages[0][-1] if trial.stages else group.cues[0] for trial in types]
    columns = np.array([group.cues.index(cue) for cue in followed])[kinds]
    before, after = (group.weights.example[trials + step, columns] for step in (0, 1))
    reward = group.schedule.reward[0, trials]
    expected = reward - group.delta.example[trials]
    if group.theory.separate_errors:
        expected = np.where(np.array([bool(trial.cues) for trial in types])[kinds], before, 0)

    def by_type(words: list[str]) -> Moving:
        return by_frame(words, kinds[latest])

    # An error too small to show in r − w would read as 4e−7 = 1 − 1.
    faint = 1e-4 * np.abs(reward).max()
    error, paid, predicted, change = (
        by_frame(np.where(np.abs(values) > least, values, 0)[latest])
        for values, least in (
            (reward - expected, faint),
            (reward, 0),
            (expected, 1e-8 * faint),
            (after - before, faint * min(np.abs(after - before).max(), 1)),
        )
    )
    wording = group.theory.wording
    sums = [
        wording.expected.format(
            sum=" + ".join(f"w({cue})" for cue in trial.cues) or "0", own=f"w({followed_cue})"
        )
        for trial, followed_cue in zip(types, followed, strict=True)
    ]
    shown = by_type([trial.label or "no cue" for trial in types])
    parts: list[Term | str] = [
        Term("", text("{0}, trial {1}", group.name, by_frame(trials[latest] + 1)), shown),
        Term("δ", wording.error, error, palette.DELTA),
        "=",
        Term("r", "reward", paid, palette.REWARD),
        "−",
        Term(by_type([*map(_subtracted, sums)]), "expected", predicted, palette.VALUE),
        ";" if group.theory.tells_time else "→",
        Term(by_type([f"Δw({cue})" for cue in followed]), wording.change, change, palette.CHANGE),
    ]
    return [Formula(parts)]


def _subtracted(terms: str) -> str:
    return f"({terms})" if " + " in terms or " − " in terms else terms

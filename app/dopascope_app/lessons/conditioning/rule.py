"""The learning rule: worked out on the player's trial, and written in full."""

import numpy as np

from dopascope.conditioning import Parameters
from dopascope.conditioning.results import GroupResult
from dopascope_app.figures import palette
from dopascope_app.figures.blocks import Formula, Term
from dopascope_app.figures.playback import Moving, by_frame, text
from dopascope_app.lesson import Details
from dopascope_app.lessons.conditioning.view import learning_trials

RULES = Details(
    "The rules",
    r"""
<p>On each trial, $x_i$ is 1 if cue $i$ is there and 0 if not, and $r$ is the reward. A cue learns
at the rate $\varepsilon_i$, which is $\varepsilon$ times its salience.</p>
<p><b>Shared error</b> (Rescorla-Wagner). All cues answer for one prediction, so they compete:</p>
$$w_i \leftarrow w_i + \varepsilon_i x_i (r - \sum_j w_j x_j)$$
<p>For one cue and a steady reward, the dashed closed form is</p>
$$w_n = r + (w_0 - r)(1 - \varepsilon)^n$$
<p>With reward at probability $p$, the mean follows the same curve towards $pr$.</p>
<p><b>Separate errors.</b> Each cue learns as if it were alone:</p>
$$w_i \leftarrow w_i + \varepsilon_i x_i (r - w_i)$$
<p><b>Kalman filter.</b> The error is shared, and the rate $k$ follows the weights' covariance $C$.
So a familiar cue learns slowly, and an absent cue can change with its old partner:</p>
$$k = \frac{Cx}{x^T C x + \sigma^2} \qquad w \leftarrow w + k (r - w \cdot x)$$
<p><b>TD.</b> Each cue has a weight for each step since its onset, and a better prediction teaches
as a reward does. The weight drawn is the first, the value that the cue's onset brings:</p>
$$\delta(t) = r(t) + \gamma v(t+1) - v(t)$$
""",
)


def worked(group: GroupResult, params: Parameters) -> list[Formula]:
    """The example animal's latest learning trial, for one of its cues."""
    trials = learning_trials(group)
    if not len(trials):
        return []
    latest = (np.searchsorted(trials, np.arange(group.trials), side="right") - 1).clip(0)
    types, kinds = group.schedule.types, group.schedule.order[0, trials]
    followed = [trial.stages[0][-1] if trial.stages else group.cues[0] for trial in types]
    columns = np.array([group.cues.index(cue) for cue in followed])[kinds]
    before, after = (group.weights.example[trials + step, columns] for step in (0, 1))
    reward = group.schedule.reward[0, trials]
    expected = reward - group.delta.example[trials]
    if group.model == "separate":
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
            (after - before, faint * min(params.learning_rate, 1)),
        )
    )
    scaled = "ε × salience × δ" if params.salience else "ε × δ"
    if group.model == "td":
        sums, step = ["v(t) − γv(t+1)"] * len(types), "at onset"
    elif group.model == "separate":
        sums, step = [f"w({cue})" for cue in followed], scaled
    else:
        sums = [" + ".join(f"w({cue})" for cue in trial.cues) or "0" for trial in types]
        step = "gain × δ" if group.model == "kalman" else scaled
    shown = by_type([trial.label or "no cue" for trial in types])
    parts: list[Term | str] = [
        Term("", text("{0}, trial {1}", group.name, by_frame(trials[latest] + 1)), shown),
        Term("δ", "when due" if group.model == "td" else "error", error, palette.DELTA),
        "=",
        Term("r", "reward", paid, palette.REWARD),
        "−",
        Term(by_type(sums), "expected", predicted, palette.VALUE),
        ";" if group.model == "td" else "→",
        Term(by_type([f"Δw({cue})" for cue in followed]), step, change, palette.CHANGE),
    ]
    return [Formula(parts)]

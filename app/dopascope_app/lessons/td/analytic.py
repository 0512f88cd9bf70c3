"""The simulation over its closed form."""

import numpy as np

from dopascope.arrays import Floats
from dopascope.td import closed_form
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent, level_axis
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Cell, Figure, Values
from dopascope_app.figures.playback import frame_number, text
from dopascope_app.lesson import Details, Drawing
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView

DERIVATION = Details(
    "Derivation",
    r"""
<p>From the cue on, each time has a weight of its own, so one trial changes the whole curve $v$
by $a = \varepsilon u^2$ times the error. With the shift $(Sv)(t) = v(t+1)$:</p>
$$v_{n+1} = A v_n + a r, \qquad A = (1-a) I + a \gamma S$$
<p>Starting from $v_0 = 0$, the geometric series sums to</p>
$$v_n = (I - \gamma S)^{-1} (I - A^n) r, \qquad \delta_n = A^n r$$
<p>where $n$ trials are complete. $I$ and $S$ commute, so the powers of $A$ are binomial. On each
trial a piece of the error either stays, or moves one step earlier with probability $a$:</p>
$$\delta_n(t) = \sum_k \binom{n}{k} a^k (1-a)^{n-k} \gamma^k r(t+k)$$
<p>That is the ridge: it moves back $a$ steps a trial and spreads as $\sqrt{n a (1-a)}$.
Every eigenvalue of $A$ is $1-a$, so $A^n \to 0$ just if $0 \lt a \lt 2$, which leaves</p>
$$v_\infty(t) = \sum_k \gamma^k r(t+k)$$
<p>Nothing predicts the cue itself, so its error $\gamma v_n$ never goes away. With traces, the
step $\gamma S$ becomes $\gamma (1-\lambda) S (I - \gamma\lambda S)^{-1}$. The rule is linear in
$r$: omitted trials subtract, and a reward probability scales the expected run.</p>
""",
)


def draw(run: ShownRun, view: TDView) -> Drawing:
    params, solved = run.params, run.analytic
    residual = np.maximum(
        _largest_gap(run.active_delta, solved.active_delta),
        _largest_gap(run.active_value, solved.active_value),
    )
    value, delta = run.values, run.errors
    # Tables that agree far below the precision of a drawing are sent once.
    if residual.max() < 1e-9 * abs(params.reward_total):
        solved_value, solved_delta = value, delta
    else:
        solved_value, solved_delta = (
            run.signal(solved.active_value),
            run.signal(solved.active_delta),
        )

    figure = Figure((1.15, 1), 6, gap=(52, 58), margin=(20, 14, 38, 40), min_row=44)
    within, trials = run.time_axis, np.arange(1.0, run.trials + 1)
    across = axis((0, run.trials), "trial", nticks=4)

    limit = closed_form.value_limit(params)
    cell = figure.cell(0, 0, x=within, y=level_axis(extent(value.span, limit)), span=(1, 3))
    cell.title(text("Prediction v, trial {0}", frame_number()), "Prediction v")
    cell.line(run.time, limit, palette.MUTED, "v∞", width=1, dash="dot")
    _overlay(cell, run.time, value.curve, solved_value.curve, palette.VALUE)
    at_cue = params.stimulus_time, limit[params.cue_step]
    cell.label(*at_cue, "v∞", palette.MUTED, xanchor="right", xshift=-5, yshift=-2)

    cell = figure.cell(0, 3, x=within, y=level_axis(delta.span), span=(1, 3), title="Error δ")
    _overlay(cell, run.error_time, delta.curve, solved_delta.curve, palette.DELTA)
    theory = "expectation" if solved.is_expectation else "closed form"
    key = f'<span style="color:{palette.DELTA}">simulated</span><br>– – {theory}'
    # The key takes the corner that the curve leaves free.
    y_share, anchor, lift = (0, "bottom", 0) if params.reward_total < 0 else (1, "top", 18)
    cell.given.note(
        1, y_share, key, xanchor="right", yanchor=anchor, align="right", xshift=10, yshift=lift
    )

    burst = run.in_view(run.cue_burst)
    y = level_axis(extent(burst))
    cell = figure.cell(1, 0, x=across, y=y, span=(1, 2), title="δ at the cue")
    _overlay(cell, trials, burst, run.in_view(solved.cue_burst), palette.DELTA)
    cell.cursor(trials)

    first, last = sorted((params.stimulus_time, params.reward_end))
    y = axis((first, last + params.time_step), pad=0.08, tickvals=[first, last])
    _ridge(figure.cell(1, 2, x=across, y=y, span=(1, 2), title="Ridge time"), run)

    y = level_axis(extent(residual), tickformat=".2~g")
    cell = figure.cell(1, 4, x=across, y=y, span=(1, 2), title="Residual")
    cell.follow(trials)
    cell.line(trials, residual, palette.MUTED, "largest residual", width=1, fill=0.2)
    return Drawing(figure, _result(run, residual.max()))


def _result(run: ShownRun, residual: float) -> str:
    theory = "its expectation" if run.analytic.is_expectation else "the closed form"
    scale = f", on errors up to {number(np.abs(run.active_delta).max(), 2)}" if run.warning else ""
    regime = _regime(run.params.effective_rate)
    return f"The run strays from {theory} by at most {number(residual, 2)}{scale}. {regime}."


def _overlay(cell: Cell, x: Floats, simulated: Values, solved: Values, colour: str) -> None:
    cell.line(x, simulated, palette.translucent(colour, 0.55), "simulated", width=3.5)
    cell.line(x, solved, palette.INK, "closed form", width=1.1, dash="dash", compared=False)


def _ridge(cell: Cell, run: ShownRun) -> None:
    path = run.ridge
    cell.follow(np.arange(1.0, run.trials + 1))
    if not len(path):
        cell.note(0.5, 0.5, "no ridge", palette.MUTED)
        return
    # Once the reward comes at random, its own error outweighs the ridge.
    steady = run.rewarded[: len(path)].all()
    crest = run.crest(run.active_delta[: len(path)]) if steady else np.empty(0)
    _overlay(cell, np.arange(1.0, len(path) + 1), crest, path, palette.DELTA)


def _largest_gap(simulated: Floats, solved: Floats) -> Floats:
    gap = simulated - solved
    largest: Floats = np.abs(gap, out=gap).max(axis=1)
    return largest


def _regime(rate: float) -> str:
    if rate == 0:
        return "With εu² = 0, nothing is learned"
    if rate <= 1:
        return f"With εu² = {number(rate)}, learning converges smoothly"
    if rate < 2:
        return f"As εu² = {number(rate)} is above 1, learning swings to and fro before it converges"
    return f"As εu² = {number(rate)} is 2 or more, learning never converges"

"""The features that stand for time since a cue, the weights learned on them, and γ in seconds."""

import numpy as np

from dopascope import dopamine
from dopascope.arrays import Floats
from dopascope.dopamine.learners import TD
from dopascope.experience import REWARD
from dopascope_app.figures import palette, thinning
from dopascope_app.figures.axes import axis, extent, level_axis
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.grid import Figure, plain
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.dopamine.view import NOTHING_RAN, DopamineView, followed, in_group

_MOST_FEATURES, _MOST_STIMULI = 13, 4
_CAPTIONS = {
    "delay-line": "Each step since the cue has its own feature, so timing is exact.",
    "presence": "The cue has just one feature, so the model has no clock.",
    "microstimuli": "Later features are wider, so timing blurs as the wait goes on.",
}


def draw(run: dopamine.Run, view: DopamineView) -> Drawing:
    if not (run.responses and run.td):
        return NOTHING_RAN
    response = followed(run, view).response
    lags = run.params.steps - response.cue_step
    on_for = response.timing.cues[0].offset if response.timing.cues else None
    figure = Figure(2, gap=(0, 56), margin=(20, 12, 38, 40), min_row=46)
    _draw_features(figure, run.td, lags, lags if on_for is None else on_for - response.cue_step)
    weights = response.animal.weights
    if run.td.representation == "presence":
        _draw_single_weights(figure, weights, in_group(run, response))
    else:
        names = [name for name in (*response.trial.cues, REWARD) if name in weights]
        _draw_weights(figure, {name: weights[name] for name in names[:_MOST_STIMULI]})
    return Drawing(figure, _CAPTIONS[run.td.representation], [_horizon(run.td)])


def _draw_features(figure: Figure, td: TD, lags: int, on_for: int) -> None:
    code, time_step = td.time_code, td.time_step
    every = thinning.block_size(code.size(lags), _MOST_FEATURES)
    # A step before the onset, and a gap that lets one trace hold all the curves.
    basis = code.basis(lags, every)
    features = np.vstack([0 * basis[0], basis, np.nan * basis[0]]).T
    if code.code == "presence":
        features[:, 1 + on_for : -1] = 0
    time = time_step * np.arange(-1, lags + 1)
    sample = f" (1 of every {every} is drawn)" if every > 1 else ""
    cell = figure.cell(
        x=axis((time[0], time[-2]), "time since the cue (s)", nticks=6),
        y=level_axis(extent(features[:, :-1])),
        title=f"Features <i>x</i>{sample}",
    )
    shape = "hv" if code.code == "presence" else "linear"
    cell.given.line(
        np.tile(time, len(features)), features.ravel(), palette.STIMULUS, width=1.2, shape=shape
    )


def _draw_weights(figure: Figure, weights: dict[str, Floats]) -> None:
    count = max(map(len, weights.values()), default=1)
    cell = figure.cell(
        1,
        x=axis((0.5, count + 0.5), "feature", nticks=6),
        y=level_axis(extent(0, *weights.values())),
        title="Final weights <i>w</i>",
    )
    colours = (palette.VALUE, palette.CHANGE, palette.DELTA, palette.MUTED)
    named = dict(zip(weights, colours, strict=False))
    if REWARD in named:
        named[REWARD] = palette.REWARD
    for name, own in weights.items():
        places = np.arange(1, len(own) + 1)
        cell.line(places, own, named[name], f"w of {name}", shape="hvh", fill=0.14)
    names = [f'<span style="color:{colour}">{name}</span>' for name, colour in named.items()]
    cell.note(1, 1, "\u2003".join(names), xanchor="right", yanchor="bottom")


def _draw_single_weights(figure: Figure, weights: dict[str, Floats], where: str) -> None:
    names = sorted(weights)
    places, heights = np.arange(len(names)), np.array([weights[name][0] for name in names])
    cell = figure.cell(
        1,
        x=axis((-1, len(names)), "cue", tickvals=places.tolist(), ticktext=names),
        y=level_axis(extent(heights)),
        title=f"Final weights <i>w</i>{plain(where)}",
    )
    cell.bars(places, heights, palette.VALUE, "w", width=0.5)


def _horizon(td: TD) -> Formula:
    seconds = td.discount_time
    return Formula(
        [
            Term("γ", f"per {td.time_step:g} s", td.discount),
            "→",
            Term("T", "time constant", "∞" if seconds is None else f"{number(seconds)} s"),
        ]
    )

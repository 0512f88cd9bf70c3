"""δ or v over time and trials."""

import numpy as np

from dopascope_app.figures import palette
from dopascope_app.figures.blocks import number
from dopascope_app.figures.landscape import Landscape
from dopascope_app.figures.playback import Moving, frame_number, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView


def draw(run: ShownRun, view: TDView) -> Drawing:
    params, trials, errors = run.params, run.trials, view.quantity == "delta"
    ridge = run.ridge if view.ridge else np.empty(0)
    landscape = Landscape(
        run.in_view(run.active_delta if errors else run.active_value),
        run.error_time if errors else run.time,
        run.events,
        steps=params.active,
        symbol="δ" if errors else "v",
        scale=palette.DELTA_SCALE if errors else palette.VALUE_SCALE,
        selected=np.arange(trials),
        path=(ridge, np.arange(1.0, len(ridge) + 1)) if len(ridge) else None,
    )
    ceiling = ""
    if run.warning:
        peak = number(np.abs(run.active_delta).max())
        ceiling = f"δ reaches {peak}, but the plots stop at ten times the reward."
    caption = _reading(run, errors, landscape.thinning_note)
    return Drawing(landscape.draw(view.flat), caption, conclusion=ceiling)


def _reading(run: ShownRun, errors: bool, note: str) -> Moving:
    if errors:
        result = "δ is {1} at the cue and sums to {2} over the reward window"
        numbers = [run.cue_burst, run.error_when_due]
    else:
        result = f"the cue predicts {{1}} of a reward of {number(run.params.reward_total)}"
        numbers = [run.at_step(run.active_value, run.params.cue_step)]
    readings = [run.reading(each) for each in numbers]
    return text(f"On trial {{0}}, {result}.{note}", frame_number(), *readings)

"""δ over time and trials, for one cue."""

from dopascope import dopamine
from dopascope.dopamine import measures
from dopascope_app.figures.landscape import Landscape
from dopascope_app.figures.playback import by_frame, latest_of, text
from dopascope_app.figures.sketch import without_dust
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.dopamine.view import (
    NOTHING_RAN,
    DopamineView,
    error_time,
    events,
    followed,
    in_group,
    in_view,
    trainings,
)


def draw(run: dopamine.Run, view: DopamineView) -> Drawing:
    if not run.responses:
        return NOTHING_RAN
    response, trials = training = followed(run, view)
    rows = latest_of(trials, response.animal.trials)
    landscape = Landscape(
        in_view(run, response.animal.delta[trials]),
        error_time(run),
        events(response),
        time_title="time (s)",
        selected=rows,
    )
    caption = text(
        "On trial {0} with {1}, δ at the cue is {2}." + landscape.thinning_note,
        by_frame(rows + 1),
        f"{training.name}{in_group(run, response)}",
        by_frame(without_dust(measures.by_trial(response, trials).cue), rows),
    )
    names = [f"{each.name}{in_group(run, each.response)}" for each in trainings(run)]
    return Drawing(landscape.draw(view.flat), caption, choices={"cue": names})

"""The `striatum` lesson: what the models predict for people in a scanner."""

from collections.abc import Callable
from typing import Any, TypeVar

from dopascope import striatum
from dopascope.striatum.drugs import DrugRun
from dopascope.striatum.pain import PainRun
from dopascope_app.figures.crowd import BAND_NOTE
from dopascope_app.lesson import Drawing, Lesson, Limit, Panel, Timeline, View
from dopascope_app.lessons.striatum import drugs, pain
from dopascope_app.lessons.striatum.presets import PRESETS

R = TypeVar("R", PainRun, DrugRun)
_TRIALS = ("pain_trials", "drug_trials")


def _panel(kind: type[R], name: str, title: str, draw: Callable[[R], Drawing]) -> Panel[Any, View]:
    """A panel that only one of the experiments shows."""
    return Panel(name, title, lambda run, _: draw(run), applies=lambda run: isinstance(run, kind))


LESSON: Lesson[striatum.Parameters, striatum.Run, View] = Lesson(
    slug="striatum",
    title="Striatum",
    question="Do people's brains carry the same error?",
    parameters=striatum.Parameters,
    view=View,
    simulate=striatum.simulate,
    controls=(
        "experiment",
        "learning_rate",
        "switch_probability",
        "cue_interval",
        "levodopa_gain",
        "haloperidol_gain",
    ),
    panels=(
        _panel(PainRun, "errors", "Predicted δ by trial type", pain.draw_errors),
        _panel(PainRun, "bold", "Predicted mean BOLD", pain.draw_bold),
        _panel(PainRun, "session", "One simulated person", pain.draw_session),
        _panel(PainRun, "values", "Expected pain", pain.draw_values),
        _panel(DrugRun, "gains", "Predicted choices: gains", drugs.draw_gains),
        _panel(DrugRun, "losses", "Predicted choices: losses", drugs.draw_losses),
        _panel(DrugRun, "outcomes", "One simulated person", drugs.draw_outcomes),
        _panel(DrugRun, "money", "Predicted winnings", drugs.draw_money),
    ),
    presets=PRESETS,
    limits=(
        Limit("people × trials", 400_000, lambda p: p.runs * p.trials, ("runs", *_TRIALS), 0.3),
        Limit("trials", 5000, lambda p: p.trials, _TRIALS),
        Limit("people", 20_000, lambda p: p.runs, ("runs",)),
    ),
    timeline=lambda run: Timeline(run.params.trials),
    footnote=f"These people are simulated, and nothing here is recorded data. {BAND_NOTE}",
)

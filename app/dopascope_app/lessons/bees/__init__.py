"""The `bees` lesson: two ways to turn rewards into choices."""

from dopascope import bees
from dopascope_app.figures.crowd import BAND_NOTE
from dopascope_app.lesson import Lesson, Limit, Panel, Timeline, View
from dopascope_app.lessons.bees import curves, meadow, utility
from dopascope_app.lessons.bees.presets import PRESETS

LESSON: Lesson[bees.Parameters, bees.Run, View] = Lesson(
    slug="bees",
    title="Bees",
    question="How does a bee learn which flower to visit?",
    parameters=bees.Parameters,
    view=View,
    simulate=bees.simulate,
    controls=("actor", "learning_rate", "inverse_temperature", "utility"),
    panels=(
        Panel("meadow", "One bee", meadow.draw),
        Panel("choice", "Choice probability", curves.draw_choice),
        Panel(
            "utility",
            "Utility",
            utility.draw,
            applies=lambda run: run.params.utility == "concave",
        ),
        Panel("values", "Action values", curves.draw_values),
        Panel("visits", "Visits so far", curves.draw_visits),
    ),
    presets=PRESETS,
    limits=(
        Limit("bees × visits", 1_500_000, lambda p: p.runs * p.visits, ("runs", "visits")),
        Limit("visits", 10_000, lambda p: p.visits, ("visits",), 0.12),
    ),
    timeline=lambda run: Timeline(run.params.visits, "Visit"),
    footnote=f"These bees are simulated. {BAND_NOTE} At the dotted line the colours swap payoffs.",
)

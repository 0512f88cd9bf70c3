"""The `maze` lesson: one error teaches both what to expect and what to do."""

from dopascope import maze
from dopascope_app.figures.crowd import BAND_NOTE
from dopascope_app.lesson import Lesson, Limit, Panel, Timeline, View
from dopascope_app.lessons.maze import circuit, curves, plan
from dopascope_app.lessons.maze.presets import PRESETS

LESSON: Lesson[maze.Parameters, maze.Run, View] = Lesson(
    slug="maze",
    title="Maze",
    question="How is a turn learned when its reward comes later?",
    parameters=maze.Parameters,
    view=View,
    simulate=maze.simulate,
    controls=("learn_policy", "learning_rate", "inverse_temperature", "discount", "reward_b_right"),
    panels=(
        Panel("maze", "One rat", plan.draw, height=1.1),
        Panel("circuit", "One error, two learners", circuit.draw, height=1.1),
        Panel("values", "The critic's values", curves.draw_values, height=0.9),
        Panel(
            "policy",
            "The actor's policy",
            curves.draw_policy,
            height=0.9,
            applies=lambda run: run.params.learn_policy,
        ),
        Panel(
            "advice",
            "The critic's advice at A",
            curves.draw_advice,
            height=0.9,
            applies=lambda run: not run.params.learn_policy,
        ),
    ),
    presets=PRESETS,
    limits=(
        Limit("rats × trials", 1_000_000, lambda p: p.runs * p.trials, ("runs", "trials")),
        Limit("trials", 5000, lambda p: p.trials, ("trials",), 0.08),
    ),
    timeline=lambda run: Timeline(2 * run.params.trials, "Move"),
    footnote=f"These rats are simulated, and make two moves on each trial. {BAND_NOTE}",
)

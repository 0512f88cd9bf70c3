"""The `td` lesson: how the error travels from the reward to the cue."""

from dopascope import td
from dopascope_app.figures.axes import TIMING_NOTE
from dopascope_app.lesson import Lesson, Limit, Panel, Timeline, Window
from dopascope_app.lessons.td import (
    analytic,
    dopamine,
    matrices,
    mechanism,
    rule,
    signals,
    surface,
    traces,
)
from dopascope_app.lessons.td.presets import PRESETS
from dopascope_app.lessons.td.view import TDView

_LENGTH = ("trial_length", "time_step")

LESSON: Lesson[td.Parameters, signals.ShownRun, TDView] = Lesson(
    slug="td",
    title="TD learning",
    question="How does a prediction error travel back in time?",
    parameters=td.Parameters,
    view=TDView,
    simulate=signals.simulate,
    for_panels=signals.shown,
    controls=(
        "stimulus_time",
        Window("Reward window", "reward_start", "reward_end"),
        "learning_rate",
        "discount",
    ),
    panels=(
        Panel(
            "surface",
            "Across trials",
            surface.draw,
            options=("ridge", "quantity"),
            flat_name="heatmap",
            height=1.08,
        ),
        Panel(
            "traces",
            "Within a trial",
            traces.draw,
            options=("time",),
            click=traces.choose_time,
            height=1.08,
        ),
        Panel(
            "mechanism",
            "Step by step",
            mechanism.draw,
            options=("stepped_trial", "derivation"),
            on_dashboard=False,
            details=rule.GRADIENT,
            timeline=mechanism.timeline,
        ),
        Panel("dopamine", "Dopamine neurons", dopamine.draw, height=0.92),
        Panel("analytic", "Closed form", analytic.draw, details=analytic.DERIVATION, height=0.92),
        Panel(
            "matrices", "Matrices", matrices.draw, on_dashboard=False, details=analytic.DERIVATION
        ),
    ),
    presets=PRESETS,
    limits=(
        Limit("trial × step cells", 1_000_000, lambda p: p.trials * p.steps, ("trials", *_LENGTH)),
        Limit("trials", 50_000, lambda p: p.trials, ("trials",), light_share=0.06),
        Limit("steps", 20_000, lambda p: p.steps, _LENGTH),
    ),
    timeline=lambda run: Timeline(run.trials),
    warning=lambda run: run.warning,
    footnote=TIMING_NOTE,
)

"""The `conditioning` lesson: the delta rule, why its error is shared, and why time is needed."""

from dopascope import conditioning
from dopascope.parameters import declaration
from dopascope_app.figures.axes import TIMING_NOTE
from dopascope_app.lesson import Lesson, Panel, Timeline
from dopascope_app.lessons import designs
from dopascope_app.lessons.conditioning import errors, inside, responses, rule, scoreboard, weights
from dopascope_app.lessons.conditioning.limits import LIMITS
from dopascope_app.lessons.conditioning.presets import PRESETS
from dopascope_app.lessons.conditioning.view import ConditioningView, longest

# Each shows only while a theory that has it is chosen.
_THEORIES_SLIDERS = [
    name
    for name, field in conditioning.Parameters.model_fields.items()
    if declaration(field)["applies_when"] and declaration(field)["slider"]
]

LESSON: Lesson[conditioning.Parameters, conditioning.Run, ConditioningView] = Lesson(
    slug="conditioning",
    title="Conditioning",
    question="Which cue gets the credit for a reward?",
    parameters=conditioning.Parameters,
    view=ConditioningView,
    simulate=conditioning.simulate,
    controls=("model", "compare", *_THEORIES_SLIDERS, "reward_probability"),
    editor=designs.EDITOR,
    panels=(
        designs.TIMELINE,
        Panel(
            "weights",
            "Weights",
            weights.draw,
            width=8,
            height=1.2,
            options=("group",),
            details=rule.RULES,
        ),
        Panel("tests", "Test responses", responses.draw, width=4, height=1.2),
        Panel("errors", "Prediction error", errors.draw_by_trial),
        Panel("inside", "Inside the rule", inside.draw, applies=inside.applies),
        Panel("scoreboard", "Scoreboard", scoreboard.draw, width=12),
        Panel(
            "surface",
            "TD error in time",
            errors.draw_in_time,
            options=("group",),
            flat_name="heatmap",
            applies=lambda run: bool(run.timed_groups),
            on_dashboard=False,
        ),
    ),
    presets=PRESETS,
    limits=LIMITS,
    timeline=lambda run: Timeline(longest(run)),
    warning=lambda run: run.warning,
    footnote=TIMING_NOTE,
)

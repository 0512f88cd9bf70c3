"""The `dopamine` lesson: the classic experiments, where TD explains them and where it fails."""

from dopascope import dopamine
from dopascope_app.figures.axes import TIMING_NOTE
from dopascope_app.lesson import Lesson, Panel, Timeline
from dopascope_app.lessons import designs
from dopascope_app.lessons.dopamine import summary, time_code, training, trial_types, verdict
from dopascope_app.lessons.dopamine.limits import LIMITS
from dopascope_app.lessons.dopamine.presets import PRESETS
from dopascope_app.lessons.dopamine.view import DopamineView

# The menu of theories shows only if the host has added some, and then their parameters do too.
_OWN = list(
    dict.fromkeys(
        key
        for theory in dopamine.Parameters.offered().values()
        if theory.is_own()
        for key in (
            "theory",
            *(dopamine.Parameters.key_for(theory, n) for n in theory.model_fields),
        )
    )
)

LESSON: Lesson[dopamine.Parameters, dopamine.Run, DopamineView] = Lesson(
    slug="dopamine",
    title="Experiments",
    question="Where does TD explain dopamine, and where not?",
    parameters=dopamine.Parameters,
    view=DopamineView,
    simulate=dopamine.simulate,
    controls=(
        *_OWN,
        "representation",
        "learning_rate",
        "discount",
        "trace_decay",
        "negative_scale",
    ),
    panels=(
        designs.TIMELINE,
        Panel(
            "recording",
            "Model and recording",
            trial_types.draw,
            width=7,
            height=0.9,
            options=("types", "reset_on_reward", "recording"),
        ),
        Panel("summary", "Summary plot", summary.draw, width=5, height=0.9),
        Panel(
            "training",
            "δ over training",
            training.draw,
            width=5,
            height=0.9,
            options=("cue",),
            flat_name="heatmap",
        ),
        Panel(
            "representation",
            "Time code",
            time_code.draw,
            width=3,
            height=0.9,
            applies=lambda run: bool(run.td),
        ),
        Panel("findings", "Findings", verdict.draw, width=4, height=0, options=("experiment",)),
    ),
    presets=PRESETS,
    limits=LIMITS,
    timeline=lambda run: Timeline(max(1, *(animal.trials for animal in run.groups))),
    warning=lambda run: run.warning,
    editor=designs.EDITOR,
    footnote=f"{TIMING_NOTE} A dotted line marks a cue, a green band a reward, a grey one none.",
)

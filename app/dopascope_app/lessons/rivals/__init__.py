"""The `rivals` lesson: competing theories of dopamine on one experiment, in continuous time."""

from dopascope import rivals
from dopascope.rivals import simulation
from dopascope_app.lesson import Lesson, Panel
from dopascope_app.lessons import designs
from dopascope_app.lessons.rivals import (
    disagreement,
    finding,
    inside,
    scoreboard,
    stream,
    surface,
    theories,
    training,
    trial_types,
)
from dopascope_app.lessons.rivals.limits import LIMITS
from dopascope_app.lessons.rivals.presets import PRESETS
from dopascope_app.lessons.rivals.view import RivalsView

# Each theory's time scale, and all of a user's own. One shows only while its theory is chosen.
_THEORIES_SLIDERS = [
    rivals.Parameters.key_for(theory, name)
    for theory in rivals.Parameters.offered().values()
    for name in theory.model_fields
    if name in ("discount_time", "memory_ratio") or (theory.is_own() and name != "time_step")
]

LESSON: Lesson[rivals.Parameters, rivals.Run, RivalsView] = Lesson(
    slug="rivals",
    title="Rivals",
    question="Is dopamine a TD error at all?",
    parameters=rivals.Parameters,
    view=RivalsView,
    simulate=simulation.run_theories,
    controls=(*rivals.Parameters.choosers, *_THEORIES_SLIDERS),
    editor=designs.TIMED_EDITOR,
    panels=(
        Panel("design", "Events", stream.draw, width=12, height=0),
        Panel(
            "finding",
            "Against the animals",
            finding.draw,
            width=12,
            height=0.8,
            applies=lambda run: bool(run.verdicts),
        ),
        Panel("training", "Across training", training.draw, options=("cue",)),
        Panel("recording", "Each trial type", trial_types.draw, options=("types",)),
        Panel("disagreement", "Where they disagree", disagreement.draw, width=12, height=0),
        Panel(
            "surface",
            "Time and trials",
            surface.draw,
            options=("trials", "shown"),
            flat_name="heatmap",
        ),
        Panel("inside", "Inside the theories", inside.draw, options=("trials",)),
        Panel(
            "theories", "Theories", theories.draw, width=12, height=0, details=theories.EQUATIONS
        ),
        Panel(
            "scoreboard",
            "Scoreboard",
            scoreboard.draw,
            height=0,
            on_dashboard=False,
            heavy=True,
            fixed=scoreboard.drawing,
        ),
    ),
    presets=PRESETS,
    limits=LIMITS,
    warning=lambda run: run.warning,
    footnote="Everything is simulated. Dopamine is in units of reward, and is drawn at its event.",
)

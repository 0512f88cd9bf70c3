"""The `navigation` lesson: δ judges every step on the way to a distant goal."""

from dopascope import navigation
from dopascope_app.figures.crowd import BAND_NOTE
from dopascope_app.lesson import Lesson, Limit, Panel, Timeline
from dopascope_app.lessons.navigation import clicks, errors, steps, world
from dopascope_app.lessons.navigation.presets import PRESETS
from dopascope_app.lessons.navigation.view import NavigationView

_Limit = Limit[navigation.Parameters]


def _work(place: str, keys: tuple[str, ...], each: int, in_all: int) -> tuple[_Limit, _Limit]:
    """Limits on the steps that a run would take if no trial ever ended early."""

    def most_steps(params: navigation.Parameters) -> int:
        return params.trials * params.longest_trial if params.world == place else 0

    return (
        Limit(f"possible {place} steps for each animal", each, most_steps, keys),
        Limit(
            f"possible {place} steps in all",
            in_all,
            lambda params: params.runs * most_steps(params),
            ("runs", *keys),
            light_share=0.035,
        ),
    )


LESSON: Lesson[navigation.Parameters, navigation.Run, NavigationView] = Lesson(
    slug="navigation",
    title="Navigation",
    question="How is a route learned when only its end pays?",
    parameters=navigation.Parameters,
    view=NavigationView,
    simulate=navigation.simulate,
    controls=(
        "learning_rate",
        "inverse_temperature",
        "discount",
        "smell",
        "field_width",
        "pool_discount",
    ),
    panels=(
        Panel(
            "world",
            "One animal's map",
            world.draw,
            width=12,
            height=1.1,
            options=("rivals", "place"),
            click=clicks.place,
            details=world.RULES,
        ),
        Panel("steps", "Steps to the goal", steps.draw, height=0.9),
        Panel("errors", "δ along the path", errors.draw, height=0.9),
    ),
    presets=PRESETS,
    limits=(
        Limit("trials", 500, lambda p: p.trials, ("trials",)),
        Limit("animals", 1_000, lambda p: p.runs, ("runs",), 0.06),
        Limit(
            "animal × trial pairs", 50_000, lambda p: p.runs * p.trials, ("runs", "trials"), 0.04
        ),
        Limit(
            "trial × square cells",
            40_000,
            lambda p: p.trials * p.size**2 if p.world == "grid" else 0,
            ("trials", "size"),
        ),
        *_work("grid", ("trials", "step_limit"), each=40_000, in_all=3_000_000),
        *_work("pool", ("trials", "time_step", "time_limit"), each=30_000, in_all=360_000),
    ),
    timeline=lambda run: Timeline(run.params.trials),
    warning=lambda run: run.warning,
    footnote=(
        f"These animals are simulated. {BAND_NOTE} "
        "Each map shows the end of its trial, and each δ is drawn at the step that it judges."
    ),
)

"""How much of a recording the web will model. Python and the command line take more."""

from dopascope.parameters import ParameterError
from dopascope.recordings import Model, Parameters, Recording
from dopascope.recordings.example import DURATION
from dopascope.recordings.fitting.contenders import sensor_axes
from dopascope.recordings.subject import Subject, steps_spanned
from dopascope_app.lesson import Limit

MOST_SUBJECTS = 40
MOST_TRIALS = 5000
MOST_CONDITIONS = 24
MOST_STEPS = 1000
MOST_CELLS = 500_000
MOST_FITTED_CELLS = 1_000_000
# Kinds of trial × steps × cues. Each kind has a map of its own, with weights for every cue.
MOST_MAPPED = 60_000
_LIGHT_SHARE = 0.1


def _added_steps(model: Model) -> float:
    """A late reward can lengthen the model's trial."""
    return max(model.reward_lag, 0) / model.time_step


def _example_steps(params: Parameters) -> float:
    return DURATION / params.time_step + _added_steps(params)


EXAMPLE_LIMITS: tuple[Limit[Parameters], ...] = (
    Limit("trials", MOST_TRIALS, lambda p: p.trials, ("trials",), _LIGHT_SHARE),
    Limit("steps", MOST_STEPS, _example_steps, ("time_step", "reward_lag")),
    Limit(
        "trial × step cells",
        MOST_CELLS,
        lambda p: p.trials * _example_steps(p),
        ("trials", "time_step"),
        _LIGHT_SHARE,
    ),
)


def require_within(key: str, amount: float, name: str, most: int) -> float:
    """The share of the limit that is used."""
    if amount > most:
        advice = "raise time_step" if key == "time_step" else "open a part of the file"
        raise ParameterError(
            key,
            f"gives {amount:,.0f} {name}, and the limit here is {most:,}; "
            f"{advice}, or use the command line",
        )
    return amount / most


def check_labels(subject: Recording) -> None:
    require_within("file", subject.trials, "trials for one subject", MOST_TRIALS)
    require_within("file", len(subject.conditions), "conditions for one subject", MOST_CONDITIONS)


def check(subject: Recording, model: Model) -> bool:
    """Refuse one subject's recording if it is too much work, or say whether it is heavy."""
    return _share(subject, model) > _LIGHT_SHARE


def subject_limits(subject: Recording) -> tuple[Limit[Parameters], ...]:
    """What stands in for `EXAMPLE_LIMITS` when the model meets a visitor's own subject."""
    return (Limit("shares", 1, lambda p: _share(subject, p), ("time_step",), _LIGHT_SHARE),)


def _share(subject: Recording, model: Model) -> float:
    check_labels(subject)
    steps = steps_spanned(subject, model.time_step) + _added_steps(model)
    require_within("time_step", steps, "steps in a trial", MOST_STEPS)
    cells = require_within("time_step", subject.trials * steps, "trial × step cells", MOST_CELLS)
    kinds = Subject.of(subject, model).kinds
    mapped = len(kinds) * steps * len({kind.cue for kind in kinds})
    maps = require_within("time_step", mapped, "kinds of trial × steps × cues", MOST_MAPPED)
    return max(cells, maps, subject.trials / MOST_TRIALS)


def check_fit(subjects: list[Recording], model: Model) -> None:
    cells = sum(each.trials * steps_spanned(each, model.time_step) for each in subjects)
    require_within("time_step", cells, "trial × step cells to fit", MOST_FITTED_CELLS)
    latest = model.replace(reward_lag=sensor_axes(model.time_step)["reward_lag"].high)
    for subject in subjects:
        check(subject, latest)

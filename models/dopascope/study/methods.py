"""A methods paragraph for a paper, and the script that repeats the whole analysis."""

import dopascope
from dopascope.files.text import counted
from dopascope.recordings import Fit
from dopascope.recordings.fitting.assessment import FOLDS
from dopascope.recordings.fitting.nuisance import STEEPEST_DRIFT
from dopascope.recordings.scripts import arguments
from dopascope.study.analysis import Result
from dopascope.study.preparation import Preparation
from dopascope.theories import Theory
from dopascope.theories.own import imports

_CONTROL = {"subtract": "was subtracted", "dff": "was subtracted and divided by, to give dF/F"}
_SCALES = {
    "peak": "divided by the largest deviation of its condition means",
    "spread": "divided by the standard deviation of its samples",
}


def paragraph(result: Result) -> str:
    study, analysis, trials = result.study, result.analysis, result.trials
    time = study.recording.time
    days = len(set(zip(trials["animal"].tolist(), trials["day"].tolist(), strict=True)))
    recipe = study.recipe.model_dump(exclude_defaults=True)
    settings = ", ".join(f"{key} = {value}" for key, value in recipe.items()) or "automatic"
    said = [
        f"Recordings from {counted(len(result.animals), 'animal')} ({counted(days, 'session')}, "
        f"{counted(study.recording.trials, 'trial')}) were analysed with Dopascope "
        f"{dopascope.__version__}.",
        f"Trials ran from {time[0]:g} to {time[-1]:g} s around the aligning event, in "
        f"{time.size} samples (reading options: {settings}).",
        *([f"{counted(len(study.failed), 'file')} could not be used."] * bool(study.failed)),
        *_preparation(study.preparation),
        f"A trial's response was its mean signal from {analysis.response_start:g} to "
        f"{analysis.response_end:g} s.",
        f"{counted(int(trials['included'].sum()), 'trial')} had a recorded response"
        + (f" and met the rule {analysis.include}." if analysis.include.strip() else "."),
    ]
    if result.effects:
        columns = " and with ".join(name.replace("_", " ") for name in result.effects)
        within = ", after removing each session's means" * analysis.within_days
        said.append(
            f"In each animal, we computed Pearson's correlation of the response with {columns}"
            f"{within}, and tested the animals' coefficients against zero with a two-sided "
            "one-sample t-test."
        )
    if analysis.normalise != "none":
        level = "taken relative to its mean before time 0, and " * (
            study.preparation.baseline_start is None
        )
        said.append(
            f"For grand means, each animal's signal was {level}{_SCALES[analysis.normalise]}."
        )
    said.append("Grand means weight animals equally, and show the standard error across animals.")
    return " ".join([*said, *_fitting(result)])


def _preparation(steps: Preparation) -> list[str]:
    said = []
    if steps.control_fit != "off":
        said.append(
            "The control channel was fitted to each session's signal by linear least squares, and "
            f"the fit {_CONTROL[steps.control_fit]}."
        )
    if steps.z_score:
        said.append("Each session's signal was z-scored.")
    if steps.baseline_start is not None:
        window = f"{steps.baseline_start:g} to {steps.baseline_end:g} s"
        said.append(f"Each trial's mean from {window} was subtracted from it.")
    return said


def _fitting(result: Result) -> list[str]:
    if result.fit is None:
        return []
    first = result.fit.fits[0]
    names = "; ".join(
        f"{each.title} [{each.theory.citation}]" if each.theory.citation else each.title
        for each in first.theories.values()
    )
    return [
        f"Theories were fitted to each animal's single trials by least squares, in bins of "
        f"{first.model.time_step:g} s: {names}.",
        "An offset and a slow decay were projected out of each trial, in signal and predictions.",
        "Each theory's dopamine passed through a fitted sensor kernel, and was added to a baseline "
        "with a fixed response of any shape to each event, a gain for each session, and a drift "
        f"within sessions (at most {100 * STEEPEST_DRIFT:g}% of the gain per trial).",
        *_free_gains(result.fit),
        f"Theories were scored by the variance that they explained beyond that baseline in "
        f"{FOLDS}-fold cross-validation over trials, and compared across animals by t-tests.",
        "To count as learning, a theory also had to beat its own mean prediction for each kind of "
        "trial over shuffled trial orders.",
    ]


def _free_gains(fit: Fit) -> list[str]:
    if not (trials := sum(each.free_gains for each in fit.fits)):
        return []
    return [f"{counted(trials, 'trial')} that may have been scaled singly had a free gain instead."]


def script(result: Result) -> str:
    study = result.study
    days = "".join(f"    study.Day{tuple(day)!r},\n" for day in study.days)
    fitting = ""
    if result.fit:
        theories = ", ".join(map(_code, result.theories))
        setup = arguments(result.fit.fits[0].model.setup())
        fitting = f", theories=[{theories}], setup=recordings.Setup({setup})"
    return (
        f"# Written by Dopascope {dopascope.__version__}.\n"
        f"{imports('recordings, study' if fitting else 'study', result.theories)}\n"
        f"days = [\n{days}]\n"
        f"recipe = study.Recipe({arguments(study.recipe, exclude_defaults=True)})\n"
        f"preparation = study.Preparation({arguments(study.preparation)})\n"
        f"analysis = study.Analysis({arguments(result.analysis)})\n\n"
        f"animals = study.read({study.source!r}, recipe, preparation, days=days)\n"
        f"result = study.analyse(animals, analysis{fitting})\n"
        'result.save("dopascope-study")\n'
    )


def _code(theory: Theory | type[Theory] | str) -> str:
    if not isinstance(theory, Theory):
        return repr(theory if isinstance(theory, str) else theory.key)
    return f"theories.named({theory.key!r})(**{theory.model_dump(exclude_unset=True)!r})"

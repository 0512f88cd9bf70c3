"""A whole fit as small, independent jobs, so that it can be spread out, watched and stopped."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import get_args

import numpy as np

from dopascope.arrays import Floats
from dopascope.files.text import counted
from dopascope.parallel import Progress, counter, run_all
from dopascope.parameters import ParameterError
from dopascope.recordings import prediction, timeline
from dopascope.recordings.fitting.assessment import FOLDS, Baseline, TheoryFit, assess
from dopascope.recordings.fitting.contenders import Contender, rivals
from dopascope.recordings.fitting.ranking import Ranking
from dopascope.recordings.fitting.report import Fit, SubjectFit
from dopascope.recordings.model import Model, Setup
from dopascope.recordings.protocol import with_outcomes
from dopascope.recordings.recording import Recording
from dopascope.recordings.subject import Subject
from dopascope.representations import Code
from dopascope.theories import Theory

_FEWEST_TRIALS, _FEWEST_BINS = 2 * FOLDS, 3


def fit(
    recording: Recording,
    setup: Setup | None = None,
    *,
    theories: Iterable[Theory | type[Theory] | str] = (),
    executor: Executor | None = None,
    progress: Callable[[Progress], object] = lambda _: None,
) -> Fit:
    """Fit TD in its three representations, and any other `theories`, to each subject.

    A theory is a key, a class, or an instance whose given values are held fixed; "all" stands for
    every rival, and "none" for none. The result is the same with any `executor`, or without.
    `progress` hears of each finished job; if it raises, the jobs not yet started are cancelled.
    """
    setup = Setup() if setup is None else setup.setup()
    contenders = [Contender.trial_td(setup.replace(representation=c)) for c in get_args(Code)]
    # The other representations are there for their scores.
    aside = {each.key for each in contenders} - {Contender.trial_td(setup).key}
    contenders += _rivals(theories, setup)
    recording = with_outcomes(recording)
    subjects, left_out = _with_enough_data(
        [Subject.of(each, setup) for each in recording.by_subject()]
    )
    tick = counter(progress, len(subjects) * (1 + len(contenders)))
    baselines = run_all([partial(Baseline.of, each) for each in subjects], executor, tick)
    jobs = [partial(assess, b, c, c.key not in aside) for b in baselines for c in contenders]
    results = iter(run_all(jobs, executor, tick))
    fits = [
        _subject_fit(baseline, list(itertools.islice(results, len(contenders))), setup)
        for baseline in baselines
    ]
    return Fit(recording, fits, tuple(left_out))


def _rivals(theories: Iterable[Theory | type[Theory] | str], setup: Setup) -> list[Contender]:
    """A theory that is named twice is fitted once, in its later form."""
    given = [theories] if isinstance(theories, str) else theories
    named = [rivals() if each == "all" else [each] for each in given if each != "none"]
    contenders = [Contender.of(each, setup) for each in itertools.chain(*named)]
    return list({each.key: each for each in contenders}.values())


def _subject_fit(
    baseline: Baseline, results: list[tuple[TheoryFit, Floats]], setup: Setup
) -> SubjectFit:
    subject, theories = baseline.subject, {fit.key: fit for fit, _ in results}
    own = theories[f"trial-{setup.representation}"]
    learning = {name: getattr(own.theory, name) for name in own.intervals}
    model = Model(**{**dict(setup), **learning, **own.sensor}, start=own.start, match_gain=False)
    response = prediction.response(subject, prediction.errors(subject, model), model)
    signal = subject.recording.signal[subject.recorded]
    gain, offset = prediction.match_gain(response[subject.recorded].clip(-1e60, 1e60), signal)
    notes = (*subject.notes, *_gain_notes(baseline))
    if len(theories) > len(get_args(Code)):
        notes += (timeline.clock_note(subject),)
    return SubjectFit(
        subject=subject.name,
        trials=subject.recording.trials,
        model=model.replace(gain=gain, offset=offset),
        baseline_r2=baseline.r2(baseline.residuals),
        free_gains=int(baseline.nuisance.free.sum()),
        theories=theories,
        ranking=Ranking.within(baseline, results),
        notes=notes,
    )


def _gain_notes(baseline: Baseline) -> list[str]:
    if baseline.subject.is_scaled_by_trial:
        return ["Each trial is z-scored on its own, so only a change of shape counts as learning."]
    if not baseline.nuisance.has_free_gains:
        return []
    return [
        "The trials differ in their noise, as if each was scaled by its baseline. So in "
        f"{counted(baseline.nuisance.free.sum(), 'trial')} with another's event nearby, only a "
        "change of shape counts as learning. To test their sizes too, open the whole trace."
    ]


def _with_enough_data(subjects: Sequence[Subject]) -> tuple[list[Subject], list[str]]:
    """The subjects with enough data, and a note on each of the others."""
    enough, notes = [], []
    for subject in subjects:
        if subject.recorded.any(axis=1).sum() < _FEWEST_TRIALS:
            notes.append(f"“{subject.name}” has under {_FEWEST_TRIALS} recorded trials")
        elif subject.recorded.any(axis=0).sum() < _FEWEST_BINS:
            notes.append(f"“{subject.name}” has under {_FEWEST_BINS} time steps")
        elif np.nanmin(subject.recording.signal) == np.nanmax(subject.recording.signal):
            notes.append(f"“{subject.name}” has a signal that never changes")
        else:
            enough.append(subject)
    if not enough:
        raise ParameterError("file", f"holds too little to fit: {'; '.join(notes[:3])}")
    return enough, [f"{note}, so it is not fitted." for note in notes]

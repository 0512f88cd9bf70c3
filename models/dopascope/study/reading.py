"""Read every day under one recipe, and join them. A file that fails is named and left out."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dopascope import files
from dopascope.arrays import Floats
from dopascope.files import AmbiguityError, Reading, Recipe
from dopascope.files.text import counted, listed, quoted
from dopascope.parallel import Progress, counter, run_all
from dopascope.parameters import ParameterError
from dopascope.recordings.recording import UNLABELLED, Recording
from dopascope.study import joining, layout, sources
from dopascope.study.layout import Day, Naming
from dopascope.study.preparation import Preparation, less_baseline, prepared
from dopascope.study.sources import Files, Sources

_TRACE_POINTS = 1500


class Trace(NamedTuple):
    """A day's whole trace, averaged down for drawing."""

    time: Floats
    before: Floats
    after: Floats
    control: Floats | None


class _Read(NamedTuple):
    recording: Recording
    raw: Recording
    trace: Trace | None
    proposed: dict[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`recording` holds every trial that was read, prepared; `raw` holds them as they were."""

    recording: Recording
    raw: Recording
    days: list[Day]
    failed: dict[str, str]
    """Why each file that is left out could not be used."""
    question: AmbiguityError | None
    """What some of those files wait for. Answering it in the recipe brings them in."""
    notes: list[str]
    """Missing days, unused files and the like. They quote the files, so show them as text."""
    trace: tuple[Day, Trace] | None
    source: str | list[str]
    recipe: Recipe
    preparation: Preparation

    def __repr__(self) -> str:
        return f"<Study of {len(self.recording.subjects)} animals, {self.recording.trials} trials>"


def read(
    source: Sources,
    recipe: Recipe | None = None,
    preparation: Preparation | None = None,
    *,
    days: Sequence[Day] | Naming | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] = lambda _: None,
) -> Study:
    """Read a folder, a zip or a list of files. Animal and day come from the paths, or `days`.

    If no file can be read, the commonest error is raised.
    """
    found = sources.gather(source)
    if days is None or isinstance(days, Naming):
        days = layout.guess(found.found, days or Naming())
    steps = recipe or Recipe(), preparation or Preparation()
    return read_days(found, days, *steps, None, executor, progress)


def read_days(
    found: Files,
    days: Sequence[Day],
    recipe: Recipe,
    preparation: Preparation,
    max_bytes: int | None,
    executor: Executor | None,
    progress: Callable[[Progress], object],
) -> Study:
    if not days:
        raise ParameterError("days", "should list at least one recording")
    reading = partial(_read_day, recipe=recipe, preparation=preparation, max_bytes=max_bytes)
    jobs = [partial(reading, day, *files_of(day, found)) for day in days]
    outcomes = run_all(jobs, executor, counter(progress, len(jobs)))
    errors = [each for each in outcomes if isinstance(each, ParameterError)]
    if len(errors) == len(days):
        usual = Counter(each.key for each in errors).most_common(1)[0][0]
        raise next(each for each in errors if each.key == usual)
    pairs = list(zip(days, outcomes, strict=True))
    failed = {
        day.file: str(each).replace(f"file: {day.file} ", "It ")
        for day, each in pairs
        if isinstance(each, ParameterError)
    }
    good = _agreeing([(day, each) for day, each in pairs if isinstance(each, _Read)], failed)
    recording, raw, notes = joining.join(
        [each.recording for _, each in good], [each.raw for _, each in good], recipe
    )
    used = {path for day in days for path in (day.file, day.events)}
    if unused := [*(path for path in found.found if path not in used), *found.others]:
        notes.append(f"Not used: {listed(sorted(unused, key=layout.natural))}.")
    return Study(
        recording=less_baseline(recording, preparation),
        raw=raw,
        days=list(days),
        failed=failed,
        question=_shared_question(errors),
        notes=notes + _differences(good),
        trace=next(((day, each.trace) for day, each in good if each.trace), None),
        source=found.source,
        recipe=recipe,
        preparation=preparation,
    )


def _shared_question(errors: list[ParameterError]) -> AmbiguityError | None:
    """The commonest question, with the answers that suit every file that asks it."""
    asked = [each for each in errors if isinstance(each, AmbiguityError)]
    if not asked:
        return None
    key = Counter(each.key for each in asked).most_common(1)[0][0]
    first, *others = (each for each in asked if each.key == key)
    shared = {
        v: label for v, label in first.candidates.items() if all(v in o.candidates for o in others)
    }
    waiting = counted(1 + len(others), "file")
    return AmbiguityError(key, f"{waiting} left out, for one answer. {first.question}", shared)


def files_of(day: Day, found: Files) -> tuple[Any, Any]:
    """A day's recording and events, for `sources.opened`."""
    file, events = (
        found.found.get(path, ParameterError("file", f"{path[:200]} is not among the files"))
        for path in (day.file, day.events)
    )
    return file, events if day.events else None


def _read_day(
    day: Day,
    file: Any,
    events: Any,
    recipe: Recipe,
    preparation: Preparation,
    max_bytes: int | None,
) -> _Read | ParameterError:
    reading = Reading(recipe, max_bytes)
    try:
        raw = files.follow(reading, sources.opened(file), events and sources.opened(events))
        raw = _labelled(raw, day)
        ready = prepared(raw, preparation)
    except ParameterError as error:
        return error
    # A study's traces together could fill the memory, and only their events are needed again.
    nothing = np.empty(0)
    logs = tuple(replace(each, time=nothing, signal=None, control=None) for each in ready.sessions)
    kept = replace(ready, sessions=logs), replace(raw, sessions=())
    return _Read(*kept, _trace(raw, ready), reading.proposed)


def _labelled(recording: Recording, day: Day) -> Recording:
    """A file of several animals or days keeps its own labels for them."""
    labels: dict[str, Any] = {}
    for key, given in (("subject", day.animal), ("session", day.day)):
        own = getattr(recording, key)
        labels[key] = np.full(recording.trials, given) if given and len(set(own)) == 1 else own
    sessions = tuple(
        replace(each, subject=str(labels["subject"][0]), name=str(labels["session"][0]))
        for each in recording.sessions
    )
    return replace(recording, sessions=sessions, **labels)


def _trace(raw: Recording, ready: Recording) -> Trace | None:
    for before, after in zip(raw.sessions, ready.sessions, strict=True):
        if before.signal is not None:
            count = min(_TRACE_POINTS, before.time.size // 2)
            time, start = np.linspace(before.time[0], before.time[-1], max(count, 2)), np.zeros(1)
            control = None if before.control is None else replace(before, signal=before.control)
            thinned = before.cut(start, time)[0], after.cut(start, time)[0]
            return Trace(time, *thinned, control.cut(start, time)[0] if control else None)
    return None


def _agreeing(read: list[tuple[Day, _Read]], failed: dict[str, str]) -> list[tuple[Day, _Read]]:
    """Without the files that hold another kind of signal, or a day that is already there."""
    kind = Counter(each.raw.kind for _, each in read).most_common(1)[0][0]
    holder: dict[tuple[str, str], str] = {}
    for day, each in read:
        own = set(zip(each.raw.subject.tolist(), each.raw.session.tolist(), strict=True))
        if each.raw.kind != kind:
            failed[day.file] = f"It holds {each.raw.kind}, and the others hold {kind}."
        elif taken := own & holder.keys():
            animal, name = min(taken)
            which = "an animal and a day" if name == UNLABELLED else f"{animal}, {name}"
            failed[day.file] = f"{holder[animal, name]} is {which} already. Correct the labels."
        else:
            holder |= dict.fromkeys(own, day.file)
    return [(day, each) for day, each in read if day.file not in failed]


def _differences(read: list[tuple[Day, _Read]]) -> list[str]:
    """Where the recipe left a choice open, and the files' headings settled it differently."""
    chosen = defaultdict[str, dict[str, str]](dict)
    for day, each in read:
        for key, value in itertools.chain(each.proposed.items(), [("units", each.raw.units)]):
            chosen[key].setdefault(value, day.file)
    return [
        f"The files differ in `{key}`: "
        + ", ".join(f"{quoted(value)} in {file}" for value, file in list(values.items())[:3])
        + ". Set it in the recipe if they should not."
        for key, values in chosen.items()
        if len(values) > 1
    ]

"""A visitor's whole study: its files come with each request, and are kept nowhere."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dopascope import files, recordings, study
from dopascope.files import Reading
from dopascope.parallel import Progress
from dopascope.parameters import ParameterError
from dopascope.recordings import Model
from dopascope.study import Day, Result, layout, methods, reading, sources
from dopascope.study.settings import Settings
from dopascope_app import fit_table
from dopascope_app.lessons.recordings import limits
from dopascope_app.study import figures, report
from dopascope_app.uploads import preview
from dopascope_app.uploads.isolation import Message
from dopascope_app.uploads.jobs import MOST_BYTES, Report

MOST_FILES, _FIRST_FEW = 2000, 3
# What the files may unpack to, and the trials that are cut from them.
MOST_UNPACKED, MOST_TRIALS = 4 * MOST_BYTES, 200_000


@dataclass(frozen=True, repr=False)
class Request:
    files: Sequence[tuple[str, bytes]]
    settings: Settings
    days: list[Day] | None
    theories: tuple[str, ...]

    @classmethod
    def of(cls, form: Mapping[str, str], sent: Sequence[tuple[str, bytes]]) -> Self:
        values = dict(form)
        theories = tuple(filter(None, values.pop("theory", "").split(",")))
        try:
            rows = json.loads(values.pop("days", "null"))
        except (ValueError, RecursionError):
            raise ParameterError("days", "should be a list in JSON") from None
        if not sent:
            raise ParameterError("files", "are missing from the request")
        days = None if rows is None else layout.days_from(rows)
        return cls(sent, Settings.of(values), days, theories)


def analyse(request: Request, tell: Report) -> Message:
    def progress(now: Progress) -> None:
        tell(now._asdict())

    given, found = request.settings, sources.gather(request.files, MOST_UNPACKED)
    limits.require_within("files", len(request.days or found.found), "files", MOST_FILES)
    days = layout.guess(found.found, given.naming) if request.days is None else request.days
    tell({"days": [day._asdict() for day in days], "paths": list(found.found)})
    _preview(days, found, given.recipe, tell)
    steps = given.recipe, given.preparation
    read = reading.read_days(found, days, *steps, MOST_BYTES, None, progress)
    limits.require_within("files", read.recording.trials, "trials", MOST_TRIALS)
    if request.theories:
        limits.require_within(
            "files", len(read.recording.subjects), "animals", limits.MOST_SUBJECTS
        )
        limits.check_fit(
            recordings.with_outcomes(read.recording).by_subject(), Model(**dict(given.setup))
        )
    result = study.analyse(
        read, given.analysis, theories=request.theories, setup=given.setup, progress=progress
    )
    return _shown(result)


def _preview(days: Sequence[Day], found: sources.Files, recipe: files.Recipe, tell: Report) -> None:
    """Show the first day that can be shown. If the first few all have a question, ask it now."""
    questions, is_shown = [], False
    for day in days[:_FIRST_FEW]:
        followed, recording = Reading(recipe, MOST_BYTES), None
        file, events = reading.files_of(day, found)
        try:
            recording = files.follow(
                followed, sources.opened(file), events and sources.opened(events)
            )
        except ParameterError as error:
            questions += [error] * isinstance(error, files.AmbiguityError)
        if followed.sheets and not is_shown:
            tell({"preview": preview.of(followed, recording)})
            is_shown = True
        if recording:
            return
    if len(questions) == _FIRST_FEW and len({each.key for each in questions}) == 1:
        raise questions[0]


def _shown(result: Result) -> Message:
    drawings, question, fit = figures.drawings(result), result.study.question, result.fit
    tables = {"theories": [fit_table.theory_table(fit)]} if fit else {}
    notes = {"theories": [*fit_table.theory_notes(fit), *fit.left_out]} if fit else {}
    return {
        "summary": report.summary(result.study),
        "problems": result.study.notes,
        "failed": result.study.failed,
        "question": question
        and {"key": question.key, "text": question.question, "answers": question.answers},
        "columns": [name for name in result.trials if _can_correlate(result, name)],
        "panels": [
            {
                "name": name,
                "title": drawing.title,
                "caption": drawing.caption,
                "figure": drawing.figure and drawing.figure.to_dict(),
                "blocks": tables.get(name, []),
                "notes": notes.get(name, []),
            }
            for name, drawing in drawings.items()
        ],
        "effects": [report.effect_table(result)] if result.effects else [],
        "methods": methods.paragraph(result),
        "files": report.files(result, drawings),
    }


def _can_correlate(result: Result, name: str) -> bool:
    if name in result.effects or name in ("animal", "day", "response", "included"):
        return name in result.effects
    values = result.trials[name][result.trials["included"]]
    if values.dtype.kind in "fiub":
        return np.unique(values[np.isfinite(values)]).size > 1
    return len(set(values.tolist()) - {""}) == 2

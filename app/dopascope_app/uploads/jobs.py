"""What can be asked of a visitor's file: read it, fit it, or export a run on it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from dopascope import files, recordings
from dopascope.files import Reading, Recipe
from dopascope.parameters import ParameterError
from dopascope.recordings import Model, Parameters, Recording, Setup, scripts
from dopascope_app import exports, fit_table, query
from dopascope_app.lessons.recordings import limits
from dopascope_app.uploads import held, preview
from dopascope_app.uploads.isolation import Message
from dopascope_app.uploads.packs import pack

# An hour of one channel with its times, at 1 kHz, is about 75 MB of CSV.
MOST_BYTES = 100_000_000
EXAMPLE_KEYS = [key for key in Parameters.model_fields if key not in Model.model_fields]
# What a fit finds, rather than takes as given.
FITTED_KEYS = [key for key in Model.model_fields if key not in Setup.model_fields]
_STEPS = (0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10)
Report = Callable[[Message], None]


@dataclass(frozen=True, repr=False)
class Upload:
    file: tuple[str, bytes]
    events: tuple[str, bytes] | None
    options: Recipe

    def recording(self, reading: Reading | None = None) -> Recording:
        reading = reading or Reading(self.options, MOST_BYTES)
        recording = files.follow(reading, self.file, self.events)
        limits.require_within("file", len(recording.subjects), "subjects", limits.MOST_SUBJECTS)
        return recordings.with_outcomes(recording)

    def code(self) -> str:
        events = self.events[0] if self.events else None
        return scripts.reading_code(self.file[0], events, self.options)


def sort(upload: Upload, report: Report) -> Message:
    """Whether a dropped file is a recording or its events."""
    return {"role": "events" if files.holds_only_events(upload.file, MOST_BYTES) else "file"}


def read(upload: Upload, model: Model, report: Report) -> Message:
    reading, recording = Reading(upload.options, MOST_BYTES), None
    try:
        recording = upload.recording(reading)
    finally:  # A question is answered while looking at the file.
        report({"preview": preview.of(reading, recording)})
    subjects = recording.by_subject()
    for subject in subjects:
        limits.check_labels(subject)
    return {
        "understood": recording.understood,
        "time_step": query.as_text(_step_that_fits(subjects, model)),
        "subjects": [
            {"name": each.subjects[0], "pack": pack(each), "ticket": ticket}
            for each, ticket in zip(subjects, held.tickets(len(subjects)), strict=True)
        ],
    }


def _step_that_fits(subjects: list[Recording], model: Model) -> float:
    """The model's own step, or the next round one at which the recording can be shown."""
    *steps, last = [model.time_step, *(step for step in _STEPS if step > model.time_step)]
    for step in steps:
        with suppress(ParameterError):
            for subject in subjects:
                limits.check(subject, model.replace(time_step=step))
            return step
    for subject in subjects:
        limits.check(subject, model.replace(time_step=last))
    return last


def fit(upload: Upload | None, params: Parameters, theories: list[str], report: Report) -> Message:
    """Without an upload, the synthetic mice are fitted."""
    if upload is None:
        recording = params.synthetic_mice()
        code = scripts.example_code(params.example, params.trials, params.noise, params.seed)
    else:
        recording, code = upload.recording(), upload.code()
    limits.check_fit(recording.by_subject(), params)
    result = recordings.fit(
        recording, params, theories=theories, progress=lambda done: report(done._asdict())
    )
    ranking = {"table": fit_table.theory_table(result), "notes": fit_table.theory_notes(result)}
    ranks = _file("Theories", "theories.csv", fit_table.csv(result.theory_table()))
    return {
        "ranking": ranking if theories else None,
        "table": fit_table.table(result),
        "notes": fit_table.notes(result),
        "rows": [_row(each, recording, params, upload is None) for each in result.fits],
        "files": [
            _file("Fit table", "fit.csv", fit_table.csv(result.to_table())),
            _file("δ per trial", "regressor.csv", fit_table.csv(result.regressor())),
            *[ranks] * bool(theories),
            _file("Script", "fit.py", scripts.fit_script(code, params, theories)),
        ],
    }


def export(upload: Upload, params: Model, number: int, form: str, report: Report) -> Message:
    subjects = upload.recording().by_subject()
    if not 0 <= number < len(subjects):
        raise ParameterError("subject", f"should be 0 to {len(subjects) - 1}, got {number}")
    subject = subjects[number]
    if form == "py":
        return {"text": scripts.run_script(upload.code(), subject.subjects[0], params)}
    limits.check(subject, params)
    return {"text": b"".join(exports.FORMATS[form](recordings.simulate(params, subject))).decode()}


def _row(
    fitted: recordings.SubjectFit, recording: Recording, params: Parameters, synthetic: bool
) -> Message:
    """The subject's number, and the values that show its fit on the page."""
    number = recording.subjects.index(fitted.subject)
    model = fitted.model.model_dump(exclude={"time_step", "gain", "offset"})
    values = {k: float(f"{v:.3g}") if isinstance(v, float) else v for k, v in model.items()}
    values |= {"time_step": params.time_step, "match_gain": True}
    if synthetic:
        values |= params.model_dump(include=set(EXAMPLE_KEYS)) | {"mouse": number + 1}
    return {
        "subject": number,
        "values": query.as_texts(values),
        "current": synthetic and number + 1 == params.mouse,
    }


def _file(label: str, name: str, text: str) -> Message:
    return {"label": label, "name": f"dopascope-{name}", "text": text}

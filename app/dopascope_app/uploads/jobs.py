"""What can be asked of a visitor's file: read it, fit it, or export a run on it."""

from collections.abc import Callable
from dataclasses import dataclass

from dopascope import recordings
from dopascope.files import Recipe
from dopascope.parameters import ParameterError
from dopascope.recordings import Model, Parameters, Recording, scripts
from dopascope_app import exports, fit_table, query
from dopascope_app.lessons.recordings import limits
from dopascope_app.uploads.isolation import Message
from dopascope_app.uploads.packs import pack

# An hour of one channel with its times, at 1 kHz, is about 75 MB of CSV.
MOST_BYTES = 100_000_000
EXAMPLE_KEYS = [key for key in Parameters.model_fields if key not in Model.model_fields]
Report = Callable[[Message], None]


@dataclass(frozen=True, repr=False)
class Upload:
    file: tuple[str, bytes]
    events: tuple[str, bytes] | None
    options: Recipe

    def recording(self) -> Recording:
        recording = recordings.read(self.file, self.events, self.options, max_bytes=MOST_BYTES)
        limits.require_within("file", len(recording.subjects), "subjects", limits.MOST_SUBJECTS)
        return recordings.with_outcomes(recording, self.options.reward_time)

    def code(self) -> str:
        events = self.events[0] if self.events else None
        return scripts.reading_code(self.file[0], events, self.options)


def read(upload: Upload, report: Report) -> Message:
    recording = upload.recording()
    subjects = recording.by_subject()
    for subject in subjects:
        limits.check_labels(subject)
    return {
        "understood": recording.understood,
        "subjects": [{"name": each.subjects[0], "pack": pack(each)} for each in subjects],
    }


def fit(upload: Upload | None, params: Parameters, report: Report) -> Message:
    """Without an upload, the synthetic mice are fitted."""
    if upload is None:
        recording = params.synthetic_mice()
        code = scripts.example_code(params.example, params.trials, params.noise, params.seed)
    else:
        recording, code = upload.recording(), upload.code()
    limits.check_fit(recording.by_subject(), params)
    result = recordings.fit(recording, params, progress=lambda done: report(done._asdict()))
    return {
        "table": fit_table.table(result),
        "notes": fit_table.notes(result),
        "rows": [_row(each, recording, params, upload is None) for each in result.fits],
        "files": [
            _file("Fit table", "fit.csv", fit_table.csv(result.to_table())),
            _file("δ per trial", "regressor.csv", fit_table.csv(result.regressor())),
            _file("Script", "fit.py", scripts.fit_script(code, params)),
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
        "values": query.spell_all(values),
        "current": synthetic and number + 1 == params.mouse,
    }


def _file(label: str, name: str, text: str) -> Message:
    return {"label": label, "name": f"dopascope-{name}", "text": text}

"""Requests that carry a visitor's recording. None of it reaches a disk, a shared cache or a log."""

import io
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast

from flask import Blueprint, Response, jsonify, request
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.formparser import parse_form_data

from dopascope import recordings
from dopascope.files import Recipe
from dopascope.parameters import ParameterError
from dopascope.recordings import Parameters, Recording
from dopascope_app import live, query
from dopascope_app.background import Background
from dopascope_app.lesson import AnyLesson
from dopascope_app.lessons.recordings import LESSON, limits
from dopascope_app.lessons.sweep import with_sweep
from dopascope_app.routes.data import query_values
from dopascope_app.routes.responses import compress, refuse, send
from dopascope_app.uploads import isolation, jobs, study
from dopascope_app.uploads.admission import MOST_BODY, Admission
from dopascope_app.uploads.held import SECRET_LENGTH, HeldSubjects
from dopascope_app.uploads.packs import MOST_PACK_BYTES, unpack
from dopascope_app.uploads.unchanged import without_known

_MOST_RECIPE_BYTES = 100_000


def blueprint(background: Background) -> Blueprint:
    routes = Blueprint("uploads", __name__, url_prefix="/upload")
    admission, held = Admission(background.memory), HeldSubjects()

    def parameters() -> Parameters:
        """The example's limits are not a file's; each job checks its own."""
        return cast(Parameters, query.read_parameters(replace(LESSON, limits=()), query_values()))

    @routes.post("/read")
    def read() -> Response:
        model = parameters().without_example()
        return admission.answer(lambda: (partial(jobs.read, _needed(), model), False))

    @routes.post("/<any(fit, rank):task>")
    def fit(task: str) -> Response:
        params = parameters()

        def read_job() -> tuple[isolation.Job, bool]:
            if (upload := _upload()) is None:
                query.within_limits(LESSON, params)
            return partial(jobs.fit, upload, params, ["all"] * (task == "rank")), True

        return admission.answer(read_job)

    @routes.post("/export/<int:subject>/<any(json, csv, py):form>")
    def export(subject: int, form: str) -> Response:
        params = parameters().without_example()
        return admission.answer(
            lambda: (partial(jobs.export, _needed(), params, subject, form), False)
        )

    @routes.post("/sort")
    def sort() -> Response:
        return admission.answer(lambda: (partial(jobs.sort, _needed()), False))

    @routes.post("/study")
    def whole_study() -> Response:
        def read_job() -> tuple[isolation.Job, bool]:
            form, files = _form(most_parts=study.MOST_FILES + 100)
            asked = study.Request.of(form.to_dict(), [*map(_content, files.getlist("files"))])
            return partial(study.analyse, asked), bool(asked.theories)

        return admission.answer(read_job)

    @routes.post("/recipe")
    def recipe() -> Response:
        request.max_content_length = _MOST_RECIPE_BYTES
        saved = Recipe.from_toml(request.get_data(as_text=True))
        return jsonify(query.as_texts(saved.model_dump(exclude_defaults=True)))

    @routes.post("/live")
    def figures() -> Response:
        """The body holds a pack on each line: the subject on show, then any pinned one."""
        request.max_content_length = 2 * MOST_PACK_BYTES
        tickets = _tickets()
        subjects = [unpack(line) for line in request.get_data().splitlines()[:2]]
        subjects = subjects or [each for each in map(held.get, tickets) if each]
        if len(subjects) < max(len(tickets), 1):
            return refuse(409, "Send the recording again.")
        for ticket, subject in zip(tickets, subjects, strict=False):
            held.put(ticket, subject)
        # Experiments are about the synthetic example, and a host's own are not in `LESSON`.
        asked, clicked = live.read(_lesson(subjects[0]), query_values() | {"preset": "", "pin": ""})
        heavy = query.is_heavy(_lesson(subjects[0]), asked)
        if pin := query_values().get("pin"):
            pinned, _ = live.read(_lesson(subjects[-1]), {**query.split(pin), "pin": ""})
            heavy |= query.is_heavy(_lesson(subjects[-1]), pinned)
            asked = replace(asked, view=asked.view.replace(pin=pin), pinned=pinned.params)
        job = partial(_draw, subjects, asked, clicked, request.headers.get("Dopascope-Blocks", ""))
        body, blocks = background.run(job) if heavy else job()
        response = send(body, "application/octet-stream")
        response.headers["Dopascope-Blocks"] = blocks
        return response

    @routes.post("/forget")
    def forget() -> Response:
        for ticket in _tickets():
            held.close(ticket)
        return Response(status=204)

    @routes.after_request
    def keep_private(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        return response

    return routes


def _tickets() -> list[str]:
    """In a header, since addresses reach logs. A short one could be guessed."""
    given = request.headers.get("Dopascope-Tickets", "").split()[:2]
    return [ticket for ticket in given if len(ticket) >= SECRET_LENGTH]


def _draw(
    subjects: list[Recording], asked: query.Request, clicked: Mapping[str, str], known: str
) -> tuple[bytes, str]:
    shown, pinned = subjects[0], subjects[-1]
    names = shown.subjects[0], pinned.subjects[0]
    other = None if pinned is shown else live.OtherData(_lesson(pinned).simulate, *names)
    body, blocks = without_known(live.render(_lesson(shown), asked, clicked, other), known)
    return compress([body]), blocks


def _lesson(subject: Recording) -> AnyLesson:
    simulate = partial(recordings.simulate, recording=subject)
    return with_sweep(replace(LESSON, simulate=simulate, limits=limits.subject_limits(subject)))


def _form(most_parts: int = 100) -> tuple[MultiDict[str, str], MultiDict[str, FileStorage]]:
    # Flask's own parser would move any file above 500 kB to a temporary file.
    _, form, files = parse_form_data(
        request.environ,
        stream_factory=lambda *_, **__: io.BytesIO(),
        max_content_length=MOST_BODY,
        max_form_memory_size=500_000,
        max_form_parts=most_parts,
    )
    return form, files


def _upload() -> jobs.Upload | None:
    form, files = _form()
    if "file" not in files:
        return None
    events = _content(files["events"]) if "events" in files else None
    options: dict[str, Any] = form.to_dict()
    return jobs.Upload(_content(files["file"]), events, Recipe(**options))


def _content(part: FileStorage) -> tuple[str, bytes]:
    with cast(io.BytesIO, part.stream) as stream:
        return part.filename or "", stream.getvalue()  # `read` would copy it.


def _needed() -> jobs.Upload:
    if (upload := _upload()) is None:
        raise ParameterError("file", "is missing from the request")
    return upload

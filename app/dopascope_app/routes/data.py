"""Runs over HTTP: live figures for the page, and JSON, CSV and code for everyone else."""

import io
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import segno
from flask import Blueprint, Response, abort, request

from dopascope.parameters import ParameterError, ParameterSet
from dopascope_app import exports, lessons, live, query, sweeps
from dopascope_app.background import Background
from dopascope_app.cache import ResponseCache
from dopascope_app.course import Course
from dopascope_app.fixed_drawings import FixedDrawings
from dopascope_app.lesson import AnyLesson, Drawing, Preset, View
from dopascope_app.read_ahead import ReadAhead, next_moves
from dopascope_app.routes.responses import FOREVER, compress, send

_MIMETYPES = {"json": "application/json", "csv": "text/csv"}
# Writing every number out costs about this many times more than drawing it.
_EXPORT_COST = 20
_LONGEST_QR = 2900


def query_values() -> dict[str, str]:
    return query.without_tracking(request.args.items(multi=True))


def find_lesson(course: Course, slug: str) -> AnyLesson:
    if slug not in course:
        abort(404, f"There is no lesson {slug[:60]!r}. The lessons are {', '.join(course)}.")
    return course[slug]


def blueprint(
    course: Course,
    release: str,
    cache: ResponseCache,
    background: Background,
    read_ahead: ReadAhead | None,
) -> Blueprint:
    routes, fixed = Blueprint("data", __name__), FixedDrawings(cache, background)

    @routes.get("/live/<slug>")
    def figures(slug: str) -> Response:
        lesson, values = find_lesson(course, slug), query_values()
        asked_release = values.pop("release", None)

        def make() -> bytes:
            asked, clicked = live.read(lesson, values)
            hosts_presets = lesson.presets[len(lessons.load(slug).presets) :]
            ready = {}
            if (panel := lesson.panel(asked.view.focus)) and panel.fixed:
                ready[panel.name] = fixed.get(f"{slug}/{panel.name}", panel.fixed)
            job = partial(_draw, slug, asked, clicked, hosts_presets, ready)
            heavy = query.is_heavy(lesson.with_drawings(ready), asked)
            kind = f"{slug}/{asked.view.preset}/{asked.view.focus}"
            body = background.run(job, heavy=heavy, kind=kind)
            if read_ahead and not (ready or clicked) and (moves := next_moves(lesson, asked)):
                moved = (values | move for move in moves)
                read_ahead.add(
                    (_name(slug, each), partial(_draw_if_light, slug, each, hosts_presets))
                    for each in moved
                )
            return body

        body = cache.fetch(_name(slug, values), make)
        keep = FOREVER if asked_release == release else "public, no-cache"
        response = send(body, "application/octet-stream", keep)
        response.headers["Dopascope-Release"] = release
        if asked_release != release:
            response.set_etag(release, weak=True)
            response.make_conditional(request)
        return response

    @routes.get("/api/<slug>", defaults={"form": "json"})
    @routes.get("/api/<slug>.<any(csv):form>")
    def data(slug: str, form: str) -> Response:
        lesson = find_lesson(course, slug)
        params = query.read_parameters(lesson, query_values())
        heavy = query.is_heavy(lesson, query.Request(params, View()), _EXPORT_COST)
        job = partial(_export, slug, params, form)
        body = cache.fetch(
            f"{form}/{slug}?{query.write(params)}", partial(background.run, job, heavy=heavy)
        )
        return _download(body, slug, form)

    @routes.get("/api/<slug>/sweep", defaults={"form": "json"})
    @routes.get("/api/<slug>/sweep.<any(csv):form>")
    def sweep(slug: str, form: str) -> Response:
        lesson, settings = (
            find_lesson(course, slug),
            query.untracked(request.args.items(multi=True)),
        )

        def make() -> bytes:
            keys, runs = sweeps.read(lesson, settings)
            sweeps.require_budget(lesson, keys, runs)
            return background.run(partial(_sweep, keys, runs, form))

        return _download(cache.fetch(f"sweep/{form}/{slug}{settings}", make), f"{slug}-sweep", form)

    @routes.get("/api/<slug>.py")
    def code(slug: str) -> Response:
        lesson, values = find_lesson(course, slug), query_values()
        params = query.read_parameters(lesson, values)
        # As elsewhere in the API, a view key that is wrong is no error.
        view = query.read_with_repairs(lesson, values, drop=True).view
        return Response(exports.python_code(lesson, params, view), mimetype="text/plain")

    index = compress([exports.to_json([_describe(lesson) for lesson in course.values()])])

    @routes.get("/api/lessons")
    def list_lessons() -> Response:
        return send(index, "application/json")

    @routes.post("/qr")
    def qr_code() -> Response:
        if not 0 < (request.content_length or 0) <= _LONGEST_QR:
            raise ParameterError("link", f"a QR code holds 1 to {_LONGEST_QR:,} characters")
        picture = io.BytesIO()
        # Trying all eight masks takes most of the time, and links scan well with any.
        symbol = segno.make_qr(request.get_data(), error="L", mask=2)
        symbol.save(picture, kind="svg", scale=8, light="white")
        return Response(picture.getvalue(), mimetype="image/svg+xml")

    return routes


def _name(slug: str, values: Mapping[str, str]) -> str:
    return f"live/{slug}{sorted(values.items())}"


def _download(body: bytes, name: str, form: str) -> Response:
    response = send(body, _MIMETYPES[form])
    if form == "csv":
        response.headers["Content-Disposition"] = f"attachment; filename=dopascope-{name}.csv"
    return response


def _describe(lesson: AnyLesson) -> dict[str, object]:
    presets = [
        {"name": preset.name, "query": query.write(query.preset_values(lesson, preset))}
        for preset in lesson.presets
    ]
    return {"slug": lesson.slug, "title": lesson.title, "presets": presets}


# Jobs name their lesson, which does not pickle.
def _draw(
    slug: str,
    asked: query.Request,
    clicked: Mapping[str, str],
    added: tuple[Preset[Any], ...],
    ready: Mapping[str, Drawing],
) -> bytes:
    lesson = lessons.load(slug).with_presets(*added).with_drawings(ready)
    return compress([live.render(lesson, asked, clicked)])


def _draw_if_light(
    slug: str, values: Mapping[str, str], added: tuple[Preset[Any], ...]
) -> bytes | None:
    lesson = lessons.load(slug).with_presets(*added)
    with suppress(ParameterError):
        asked, clicked = live.read(lesson, values)
        if not query.is_heavy(lesson, asked):
            return _draw(slug, asked, clicked, added, {})
    return None


def _sweep(keys: list[str], runs: list[ParameterSet], form: str) -> bytes:
    return compress(exports.sweep(keys, runs, form))


def _export(slug: str, params: ParameterSet, form: str) -> bytes:
    return compress(exports.FORMATS[form](lessons.load(slug).simulate(params)))

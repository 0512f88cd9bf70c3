"""Learning alone over HTTP: a lesson's guide and glossary, and the check of an answer."""

from functools import cache, partial
from typing import Any

from flask import Blueprint, Response, abort, request

from dopascope.parameters import ParameterSet
from dopascope_app import exercises, guides, lessons, query, words
from dopascope_app.background import Background
from dopascope_app.exercises import Exercise
from dopascope_app.exports import to_json
from dopascope_app.lesson import View
from dopascope_app.routes.responses import compress, send

_MOST_BYTES = 50_000


class _Attempt(ParameterSet):
    """`start` and `settings` are queries: the exercise's own, and the student's if they differ."""

    exercise: dict[str, Any]
    start: str = ""
    settings: str | None = None
    free: tuple[str, ...] = ()
    guess: str | float = ""


def blueprint(background: Background) -> Blueprint:
    routes = Blueprint("learning", __name__)
    slug = f"<any({', '.join(lessons.SLUGS)}):slug>"

    @routes.get(f"/api/{slug}/guide")
    def guide(slug: str) -> Response:
        return send(_guide(slug), "application/json")

    @routes.post(f"/api/{slug}/check")
    def check(slug: str) -> Response:
        request.max_content_length = _MOST_BYTES
        if not isinstance(sent := request.get_json(), dict):
            abort(400, "Send a JSON object that holds the exercise.")
        lesson, attempt = lessons.load(slug), _Attempt(**sent)
        exercise = Exercise(**attempt.exercise)
        start, params = (
            query.read_parameters(lesson, query.split(each))
            for each in (attempt.start, attempt.settings or attempt.start)
        )
        if stray := exercises.strayed(start, params, attempt.free):
            changed = words.listed(start, stray)
            raise query.Refusal(stray[0], f"This exercise needs {changed}. Press Reset to go back.")
        job = partial(_judge, slug, params, exercise, str(attempt.guess))
        verdict = background.run(job, heavy=query.is_heavy(lesson, query.Request(params, View())))
        return send(verdict, "application/json", "no-store")

    return routes


@cache
def _guide(slug: str) -> bytes:
    return compress([to_json(guides.describe(lessons.load(slug)))])


def _judge(slug: str, params: ParameterSet, exercise: Exercise, guess: str) -> bytes:
    return compress([to_json(exercise.judge(lessons.load(slug).simulate(params), guess))])

"""Guides, the glossary and exercises, over every lesson."""

import html
import re

import pytest

from dopascope import td
from dopascope.parameters import ParameterError
from dopascope_app import guides, lessons, prose, query
from dopascope_app.decks import shelf
from dopascope_app.exercises import Exercise
from dopascope_app.figures.frames import at_frame
from tests.support.exercises import SHIPPED, WORKED_OUT

each_lesson = pytest.mark.parametrize("slug", lessons.SLUGS)
BURST = "cue burst: last trial"


def check(client, slug, exercise, values=None, **more):
    body = {"exercise": exercise, "start": query.write(values or {}), **more}
    return client.post(f"/api/{slug}/check", json=body)


@each_lesson
def test_a_lesson_has_an_explanation_things_to_try_and_sources(client, slug):
    guide = client.get(f"/api/{slug}/guide").json["guide"]
    assert re.findall("<h2>(.*?)</h2>", guide) == ["What to try", "Sources"]
    assert not re.search(r"<br>|\$|\]\(", guide)
    links = re.findall(r'href="(\w+)\?(.*?)"', guide)
    assert len(links) >= 2
    for lesson, link in links:
        query.read(lessons.load(lesson), query.split(html.unescape(link)))


def test_the_glossary_is_readable_and_gives_each_form_one_meaning():
    for term in guides.glossary():
        assert not prose.read(term.text).unreadable, term.name
        assert set(term.only) <= set(lessons.SLUGS), term.name
    for scope in ("", *lessons.SLUGS):
        terms = [term for term in guides.glossary() if scope in (term.only or [""])]
        forms = [form for t in terms for form in {t.name.lower(), *t.words, *t.symbols}]
        assert len(forms) == len(set(forms)), scope


@each_lesson
def test_every_greek_letter_on_a_page_is_explained(client, live, slug):
    material, lesson = client.get(f"/api/{slug}/guide").json, lessons.load(slug)
    known = "".join(symbol for term in material["terms"] for symbol in term["symbols"])
    known += "".join(setting["symbol"] for setting in material["settings"].values())
    assert all(setting["html"] for setting in material["settings"].values())
    shown = material["guide"]
    for preset in [each for each in lesson.presets if not each.extra][::2]:
        shown += str(at_frame(live(f"{slug}?preset={preset.key}&plot=heatmap"), 0))
    assert set(re.findall("[Α-ω]", shown)) <= set(known)


@each_lesson
def test_a_lesson_has_three_exercises_of_both_kinds(slug):
    kinds = [Exercise(**slide["exercise"]).is_goal for slide in SHIPPED if slide["lesson"] == slug]
    assert len(kinds) >= 3
    assert set(kinds) == {False, True}


@pytest.mark.parametrize("slide", SHIPPED, ids=lambda slide: slide["name"])
def test_an_exercise_accepts_its_right_answer_and_rejects_a_wrong_one(client, slide):
    exercise, values = slide["exercise"], slide.get("values", {})

    def verdict(**attempt):
        return check(
            client, slide["lesson"], exercise, values, free=slide["controls"], **attempt
        ).json

    if solution := exercise.get("solution"):
        right, wrong = verdict(settings=query.write(values | solution)), [verdict()]
    else:
        answer, tempting = WORKED_OUT[slide["name"]]
        right, wrong = verdict(guess=answer), [verdict(guess=tempting), verdict(guess=answer - 9)]
    assert right["right"], right
    for each in wrong:
        assert not each["right"]
        assert each["hint"]


@pytest.mark.parametrize(
    ("guess", "right"),
    [("2", True), (" 1,9 ", True), ("+2.2", False), ("4/2", True), ("200 %", True), ("−2", False)],
)
def test_a_guess_is_read_as_students_type_it(client, guess, right):
    assert check(client, "td", {"measure": BURST}, guess=guess).json["right"] == right


@pytest.mark.parametrize("guess", ["", "two", "1/0", "nan", "1e999", "1 2", "1.2.3", "1,000"])
def test_a_guess_that_is_no_number_is_no_attempt(client, guess):
    response = check(client, "td", {"measure": BURST}, guess=guess)
    assert (response.status_code, response.json["key"]) == (400, "guess")


def test_a_wrong_prediction_is_not_told_the_number(client):
    verdict = check(client, "td", {"measure": BURST, "hint": "*Think* <b>"}, guess=5).json
    assert verdict["message"] == "Not quite. That is too high."
    assert verdict["hint"] == "<p><em>Think</em> &lt;b&gt;</p>"


def test_a_goal_cannot_be_reached_by_changing_the_question(client):
    goal = {"measure": BURST, "at_least": 1}
    response = check(client, "td", goal, {"trials": 30}, settings="trials=99", free=["discount"])
    assert response.json["error"] == "This exercise needs Trials 30. Press Reset to go back."


def test_a_near_miss_does_not_read_as_the_goal(client):
    verdict = check(client, "td", {"measure": BURST, "at_least": 2}).json
    assert verdict["message"] == "Not yet. Your settings give 1.9999, and you need at least 2."


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"measure": "burst"}, "measure: should be one of “cue burst"),
        ({"at_least": 2, "at_most": 1}, "at_least: 2 is above the goal's upper bound of 1"),
        ({"at_least": 1, "tolerance": 1}, "tolerance: is for a prediction"),
        ({"solution": {"discount": 1}}, "solution: is for a goal"),
        ({"at_most": 1, "solution": {"discount": 1}}, "solution: does not reach the goal"),
        ({"at_most": 1, "solution": {"trials": 5}}, "solution: should set only"),
        ({"hnit": ""}, "did you mean hint"),
    ],
)
def test_a_mistake_in_an_exercise_names_its_cause(table, message):
    def read():
        exercise = Exercise(**{"measure": BURST} | table)
        exercise.measured(td.simulate(td.Parameters()))
        exercise.check_solution(lessons.load("td"), td.Parameters(), ["discount"])

    with pytest.raises(ParameterError, match=message):
        read()


@pytest.mark.parametrize(
    "body", [[], {}, {"exercise": 3}, {"exercise": {}}, "x" * 60_000], ids=range(5)
)
def test_a_request_that_is_no_attempt_is_refused(client, body):
    assert client.post("/api/td/check", json=body).status_code in (400, 413)


def test_only_the_model_that_the_answer_explains_shows_backward_blocking():
    lesson, slide = (
        lessons.load("conditioning"),
        shelf.shipped()["conditioning-exercises"].slides[3],
    )
    start = query.read_parameters(lesson, slide.values)
    runs = {model: lesson.simulate(start.replace(model=model)) for model in start.offered()}
    assert [model for model, run in runs.items() if slide.exercise.judge(run).right] == ["kalman"]

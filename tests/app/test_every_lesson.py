"""What the frame promises of any lesson, checked on all of them."""

import csv
import io
import json
import random

import numpy as np
import plotly.graph_objects as go
import pytest

from dopascope_app import course, exports, fixed_drawings, query
from dopascope_app.background import Background
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.sweep import grid
from dopascope_app.live import render
from tests.support import queries
from tests.support.effort import little_work
from tests.support.live import decode

LESSONS = course.load()
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
PRESETS = [(lesson, preset) for lesson in LESSONS.values() for preset in lesson.presets]
each_preset = pytest.mark.parametrize(
    ("lesson", "preset"), PRESETS, ids=[f"{each.slug}-{preset.key}" for each, preset in PRESETS]
)
ODD = [
    *("", " ", "0", "-0", "1", "2", "-1", "0.5", "1e-320", "1e-9", "1e9", "1e308", "1e999"),
    *("9" * 400, "nan", "inf", "-inf", "true", "null", "1,2", "0x10", "١٢", "−1", "\x00"),
    *("%", "<b>", "{0}", "A+"),
]


@pytest.fixture(autouse=True)
def _scoreboard_is_computed_here(monkeypatch):
    """Once for all the tests of this process, and whichever of them asks first waits for it."""
    monkeypatch.setattr(Background, "run_apart", lambda _, job: job())
    monkeypatch.setattr(fixed_drawings, "PATIENCE", None)


@each_preset
def test_every_panel_of_a_preset_is_valid_plotly_with_a_result(live, lesson, preset, monkeypatch):
    values = query.preset_values(lesson, preset)
    response = live(f"{lesson.slug}?{query.write(values)}")
    assert response["answer"]
    assert not response["notices"]
    assert (preset.panel or lesson.panels[0].name) in response["available"]
    panels = response["panels"]
    # Three points draw a sweep as fifty do. test_sweep.py has one in full for each lesson.
    monkeypatch.setitem(grid._COUNTS, 1, (3,))
    swept = query.read(lesson, values | {"focus": "sweep"})
    panels |= decode(render(lesson, swept, {}))["panels"]
    for name in set(response["available"]) - set(panels):
        panels |= live(f"{lesson.slug}?{query.write(values | {'focus': name})}")["panels"]
    for panel in at_frame(list(panels.values()), 3):
        assert panel["caption"]
        if panel["figure"]:
            go.Figure(panel["figure"])


@each_lesson
def test_the_bare_address_is_the_first_preset(lesson):
    assert (
        query.read(lesson, query.preset_values(lesson, lesson.presets[0])).params
        == lesson.parameters()
    )


@each_lesson
def test_a_written_link_reads_back_the_same(lesson):
    rng = random.Random(0)
    for _ in range(20):
        params = lesson.parameters(**queries.random_values(lesson, rng))
        assert query.read(lesson, query.split(query.write(params))).params == params


@each_lesson
def test_exported_code_gives_the_numbers_of_the_api(client, lesson):
    text = query.write(query.preset_values(lesson, lesson.presets[-1]))
    names = {}
    exec(client.get(f"/api/{lesson.slug}.py?{text}").text, names)
    expected = client.get(f"/api/{lesson.slug}?{text}").json
    del expected["params"]
    assert json.loads(exports.to_json(names["result"])) == expected


@each_lesson
def test_csv_has_the_same_columns_whatever_the_run(lesson):
    headers = set()
    for preset in lesson.presets:
        params = query.read(lesson, query.preset_values(lesson, preset)).params
        chunks = exports.run_csv(lesson.simulate(params))
        header, *rows = csv.reader(io.StringIO((next(chunks) + next(chunks)).decode()))
        assert {len(row) for row in rows} == {len(header)}
        headers.add(tuple(header))
    (header,) = headers
    assert all(key in header for key in lesson.parameters.model_fields)


@each_lesson
def test_a_pinned_run_is_drawn_with_the_current_one(live, lesson):
    first = query.preset_values(lesson, lesson.presets[0])
    alone = live(f"{lesson.slug}?{query.write(first)}")["panels"]
    for preset in lesson.presets[1:]:
        pin = query.write(query.read(lesson, query.preset_values(lesson, preset)).params)
        paired = live(f"{lesson.slug}?{query.write(first | {'pin': pin})}")
        assert paired["comparison"]["pinned"] or pin == query.write(lesson.parameters())
        assert ("none of these figures" not in paired["comparison"]["summary"]) == any(
            panel["twin"] or len(panel["figure"]["data"]) > len(alone[name]["figure"]["data"])
            for name, panel in paired["panels"].items()
            if panel["figure"]
        )


@each_lesson
def test_each_size_past_its_limit_is_refused_at_once(client, lesson):
    for key in {key for limit in lesson.limits for key in limit.keys}:
        values = queries.largest(lesson, key)
        too_large = queries.grown(lesson, values, key, 1000)
        if too_large == values or queries.valid(lesson, too_large):
            continue  # Not a number, or one that the default settings do not use.
        with little_work():
            assert client.get(f"/api/{lesson.slug}?{query.write(too_large)}").status_code == 400


def odd_query(lesson, rng):
    """A preset with a few keys spoiled, pushed to a bound or moved along a slider."""
    values = query.preset_values(lesson, rng.choice(lesson.presets))
    fields = {**lesson.parameters.model_fields, **lesson.view.model_fields}
    for key in rng.sample([*fields, "click", "unknown"], rng.randint(2, 5)):
        bounds = [
            getattr(rule, side, None)
            for rule in getattr(fields.get(key), "metadata", [])
            for side in ("ge", "le")
        ]
        options = (fields[key].json_schema_extra["options"] or {}) if key in fields else {}
        telling = [query.as_text(bound) for bound in bounds if bound is not None] + list(options)
        if key == "click":
            telling = [
                f"{panel.name},{rng.choice(ODD)},{rng.uniform(-9, 9)}" for panel in lesson.panels
            ]
        elif key == "focus":
            telling = [panel.name for panel in lesson.panels]
        elif text := values.get(key):
            cut = rng.randrange(len(text))
            telling.append(text[:cut] + rng.choice(["", *"0-+|;,.@~A"]) + text[cut + 1 :])
        values[key] = rng.choice(telling if telling and rng.random() < 0.6 else ODD)
    return query.write(values)


def assert_finite(value, gaps=False):
    """NaN may only break a line or blank a cell, and JSON has turned any other into null."""
    if isinstance(value, np.ndarray):
        assert not np.isinf(value).any()
        assert gaps or not np.isnan(value).any()
    elif isinstance(value, dict):
        for key, item in value.items():
            assert_finite(item, gaps or key in ("x", "y", "z"))
    elif isinstance(value, list):
        assert gaps or None not in [item for item in value if not isinstance(item, np.ndarray)]
        for item in value:
            if not isinstance(item, int | float):
                assert_finite(item, gaps)
    elif isinstance(value, str):
        assert not {"nan", "inf", "−inf", "-inf"} & set(
            value.replace(",", " ").replace(".", " ").split()
        )


@each_lesson
def test_odd_queries_give_no_server_error_and_no_non_finite_number(client, lesson):
    rng, drawn = random.Random(lesson.slug), 0
    for number in range(-(-10_000 // len(LESSONS))):
        path = ("live/", "live/", "live/", "api/", "")[number % 5]
        address = f"/{path}{lesson.slug}?{odd_query(lesson, rng)}"
        response = client.get(address)
        assert response.status_code in ((200, 400) if path else (200,)), address
        if path and response.status_code == 200:
            drawn += 1
            try:
                assert_finite(decode(response.data) if path == "live/" else response.json)
            except AssertionError as error:
                raise AssertionError(address) from error
    assert drawn > 30

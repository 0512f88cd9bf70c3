"""Links and programs that were written for version 0.1.0 keep their numbers.

numbers.jsonl was recorded from that version: for each lesson, a line with its presets and the
paths of its numbers, then a digest for each link. manual.txt holds its manual's Python examples.
"""

import json
from pathlib import Path

import pytest

from dopascope_app import lessons, query
from tests.released.digest import digest

HERE = Path(__file__).parent
LINES = [json.loads(line) for line in (HERE / "numbers.jsonl").read_text("utf-8").splitlines()]
LESSONS = {line["lesson"]: line for line in LINES if "paths" in line}
LINKS = {line["link"]: line["digest"] for line in LINES if "link" in line}
_, *PAGES = (HERE / "manual.txt").read_text("utf-8").split("#### ")


@pytest.mark.parametrize("link", LINKS)
def test_a_link_keeps_its_numbers(link):
    slug, values = link.split("?")
    lesson = lessons.load(slug)
    run = lesson.simulate(query.read_parameters(lesson, query.split(values)))
    found = digest(run.to_dict(), set(LESSONS[slug]["paths"]))
    for key, (count, size, mixed) in LINKS[link].items():
        assert found[key] == pytest.approx([count, size, mixed], abs=1e-9 + 1e-10 * size), key


@pytest.mark.parametrize("slug", LESSONS)
def test_every_preset_can_still_be_named(slug):
    assert set(LESSONS[slug]["presets"]) <= {preset.key for preset in lessons.load(slug).presets}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.split()[0])
def test_the_manuals_examples_still_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, code = page.split("\n", 1)
    exec(compile(code, name, "exec"), {"__name__": __name__})

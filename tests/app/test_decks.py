import base64
import json
import re
import zlib
from urllib.parse import urljoin, urlsplit

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope_app import decks, lessons, query
from dopascope_app.cli import main
from dopascope_app.decks import export, files, shelf
from dopascope_app.pages import boot
from dopascope_app.server import create_app
from dopascope_app.settings import Settings, SetupError
from tests.support.live import decode

DECK = r'''
version = 2
title = "Week <3>"

[[preset]]
name = "Welcome"
text = """One line
and another"""

[[preset]]
lesson = "td"
name = "Impatience"
question = 'How large is $\gamma^n$?'
answer = "The burst is {{cue burst: last trial}}."
notes = "Ask the back row."
panel = "traces"
controls = ["discount", "trace_decay"]
values = { discount = 0.9, trials = 400, reward_start = 200, reward_end = 200 }

[[preset]]
lesson = "conditioning"
name = "Blocking"
values = { preset = "blocking" }

[[preset]]
lesson = "recordings"
name = "A mouse"
'''
RELEASED = """
[[preset]]
lesson = "recordings"
name = "Ours"
question = "Is $5 or $10 worth 2*3*4?\\nSay {why}."
answer = "$A^n$"
about = "Background"
values = { learning_rate = 0.2, preset = "pure-noise" }

[[preset]]
lesson = "striatum"
name = "No such panel here"
panel = "gains"
"""


def saved(folder, text, name="week 3.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def embedded(html, name):
    return json.loads(re.search(rf'<script id="{name}"[^>]*>(.*?)</script>', html)[1])


def test_a_deck_is_the_same_from_its_file_its_document_and_its_link(client):
    first = client.post("/api/deck", data=DECK).json
    assert [slide["lesson"] for slide in first["slides"]] == [
        "",
        "td",
        "conditioning",
        "recordings",
    ]
    assert first["slides"][0]["html"]["text"] == "<p>One line<br>\nand another</p>"
    assert first["slides"][1]["free"] == ["discount", "trace_decay"]
    assert "AB+" in first["slides"][2]["values"]["design"]
    assert client.post("/api/deck", data=first["file"]).json == first
    assert client.post("/api/deck", json=first["document"]).json == first
    assert client.post("/api/deck?packed", data=first["packed"]).json == first
    windows = "\ufeff" + DECK.replace("\n", "\r\n").replace('"td"', '"TD"')
    assert client.post("/api/deck", data=windows).json == first


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r"), max_size=40))
def test_any_words_survive_the_file(text):
    entry = {"name": text, "text": f'{text}\n[[preset]]\n"""{text}'}
    deck = decks.read({"version": 2, "title": text, "preset": [entry]})
    assert decks.read(files.unpack(files.pack(deck.to_toml()).encode())) == deck


def test_a_slide_quotes_its_run_and_follows_the_sliders(live):
    for discount in (0.9, 0.8):
        task = f"discount={discount}&trials=400&reward_start=200&reward_end=200"
        numbers = live(f"td?{task}&slide=2&focus=traces")["forSlide"]["numbers"]
        assert float(numbers["cue burst: last trial"]) == pytest.approx(2 * discount**21, rel=5e-3)
        assert numbers["discount"] == str(discount)


def test_all_mistakes_are_reported_at_once(client):
    text = (
        DECK.replace("discount = 0.9, trials = 400", "discount = 9, trails = 400")
        .replace("notes =", "nots =")
        .replace('"trace_decay"]', '"lambda"]')
        .replace('name = "Welcome"', "name = Welcome")
        .replace('name = "A mouse"', 'name = "A mouse')
        .replace('"blocking" }', '"blocking" }\npanel = "surface"\nanswer = "{{respons}} $x^1^2$"')
    )
    text += "[[preset]]\nlesson = 'td'\n[preset.exercise]\ntolerance = -1\n"
    mistakes = client.post("/api/deck?check", data=text).json["mistakes"]
    expected = [
        "line 6",
        "line 29",
        "preset 2 (Impatience): nots: is not a parameter; did you mean notes?",
        "preset 2 (Impatience): controls: should be one of",
        "preset 2 (Impatience): discount: should be at most 1",
        "preset 2 (Impatience): trails: is not a parameter; did you mean trials?",
        "preset 5 (unnamed): name: is required",
        "preset 5 (unnamed): exercise.measure: is required",
        "preset 5 (unnamed): exercise.tolerance: should be at least 0",
        "preset 3 (Blocking): panel: these settings have no 'surface'",
        "preset 3 (Blocking): answer: the formula $x^1^2$ cannot be read",
        "preset 3 (Blocking): answer: there is no number 'respons'",
    ]
    for mistake, part in zip(mistakes, expected, strict=True):
        assert part in mistake


@pytest.mark.parametrize(
    ("address", "body", "cause"),
    [
        ("deck", b"\x89PNG\xff", "saved as UTF-8"),
        ("deck", "version = 3", "a later Dopascope"),
        ("deck", "[[slide]]", "found slide"),
        ("deck", "#" * 250_001, "at most 250 kB"),
        ("deck", "#" * 3_000_000, "at most 250 kB"),
        ("deck", "[[preset]]\nname='a'\ntext=''\n" * 201, "201 slides, and the limit is 200"),
        ("deck", "a = " + "[" * 5000, "Not valid TOML"),
        ("deck?packed", files.pack(DECK)[:-9], "damaged or cut short"),
        ("deck?packed", files.pack(DECK).swapcase(), "damaged or cut short"),
        ("deck?packed", base64.urlsafe_b64encode(zlib.compress(b"#" * 10**7)), "at most 250 kB"),
        ("deck/offline", "", "no slides"),
        ("deck/offline", "[[preset]]\nname='a'\nlesson='td'\nvalues.trials=19000\n" * 40, "large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_or_oversized_deck_is_refused_with_its_cause(client, address, body, cause):
    response = client.post(f"/api/{address}", data=body)
    assert response.status_code == 400
    assert cause in response.json["error"]


def test_a_mounted_deck_has_short_addresses_and_a_released_file_is_one(tmp_path, caplog):
    (folder := tmp_path / "decks").mkdir()
    saved(folder, DECK.replace("trials = 400,", 'trials = 400, pin = "discount=0.9",'))
    given = Settings(decks=folder, presets=saved(tmp_path, RELEASED, "presets.toml"))
    client = create_app(given).test_client()
    assert "preset 2 (No such panel here): panel: these settings have no 'gains'" in caplog.text
    names = [each["name"] for each in client.get("/api/decks").json]
    assert names[:3] == ["week-3", "presets", "start"]

    address = "http://host/course/deck/Week-3/2"
    moved = client.get("/deck/Week-3/2?stage=answer&discount=0.8").location
    link = urlsplit(urljoin(address, moved))
    assert (link.path, link.fragment) == ("/course/td", "deck=week-3")
    values = embedded(client.get(f"/td?{link.query}").text, "opening")["values"]
    expected = {"slide": "2", "trials": "400", "discount": "0.8", "focus": "traces"}
    assert expected.items() <= values.items()
    assert query.split(values["pin"])["discount"] == "0.9"
    assert "start" in client.get("/deck/none").json["error"]

    (slide, _) = client.get("/api/decks/presets").json["slides"]
    assert (slide["lesson"], slide["values"]["example"]) == ("recordings", "learning")
    html = decode(client.get("/live/recordings?preset=ours").data)["html"]
    assert html["question"] == "<p>Is $5 or $10 worth 2*3*4?<br>\nSay {why}.</p>"
    assert "<msup>" in html["answer"]
    assert html["about"] == "<p>Background</p>"
    assert embedded(client.get("/navigation").text, "lesson")["after"].startswith("recordings?")


def test_a_host_hears_of_every_file_at_start(tmp_path):
    saved(tmp_path, DECK.replace("0.9", "9"), "a.toml")
    saved(tmp_path, DECK.replace('"td"', '"tv"'), "b.toml")
    with pytest.raises(SetupError, match=r"(?s)a\.toml: preset 2.*b\.toml: preset 2"):
        create_app(Settings(decks=tmp_path))


@pytest.mark.parametrize("name", shelf.shipped())
def test_shipped_decks_have_nothing_amiss_and_link_to_what_exists(client, name):
    deck = shelf.shipped()[name]
    assert deck.doubts() == []
    html = "".join(each.html for slide in deck.slides for each in slide.prose.values())
    for target in re.findall(r'href="(?!http)([^"]+)"', html):
        assert client.get(f"/{target}").status_code in (200, 302), target


@pytest.mark.parametrize(
    ("rate", "says"),
    [(0.5, "between 0 and 1 heads for"), (1.5, "above 1 overshoots"), (2, "from 2 up")],
)
def test_the_guided_start_has_words_for_every_learning_rate(live, rate, says):
    slide = shelf.shipped()["start"].slides[2]
    values = query.write(slide.values | {"learning_rate": rate, "slide": 3})
    ending = live(f"conditioning?{values}")["forSlide"]["numbers"]["response: A?"]
    assert float(ending) == pytest.approx(1 - (1 - rate) ** 40, abs=1e-3)
    assert says in slide.texts["answer"]


def test_a_handout_holds_answers_only_if_asked_and_never_the_notes():
    deck = decks.read(DECK.encode())
    words = {
        form: json.dumps([each["html"] for each in embedded(page, "deck")["slides"]])
        for form in export.FORMS
        for page in [export.page(deck, form)]
    }
    holding = {
        phrase: [form for form in words if phrase in words[form]]
        for phrase in ("How much does B gain?", ">0.219<", "In animals", "back row")
    }
    assert list(holding.values()) == [
        ["offline", "handout", "answers"],
        ["offline", "answers"],
        ["offline", "answers"],
        ["offline"],
    ]


def with_exercise(exercise, **more):
    entry = {"name": "Ours", "lesson": "td", "values": {"preset": "figure-9-2", "trials": 30}}
    exercise = {"measure": "cue burst: last trial", **exercise}
    return decks.read({"version": 2, "preset": [entry | {"exercise": exercise, **more}]})


def test_an_exercise_asks_its_own_question_and_only_a_goal_frees_the_controls():
    (prediction,), (goal,) = (with_exercise(each).slides for each in ({}, {"at_least": 1}))
    assert prediction.texts["question"] == "What number will `cue burst: last trial` be?"
    assert goal.texts["question"].endswith("is at least 1.")
    assert (prediction.free, "learning_rate" in goal.free) == ([], True)


def test_a_goal_that_is_no_task_is_reported():
    assert "met from the start" in with_exercise({"at_most": 1}).doubts()[0]
    assert "no controls" in with_exercise({"at_least": 1}, controls=[]).doubts()[0]
    with pytest.raises(decks.DeckError, match=r"exercise\.solution: discount"):
        with_exercise({"at_least": 1, "solution": {"discount": 7}})


def test_an_exported_goal_is_answered_by_its_solution_and_links_lead_somewhere():
    text = "[Ours](deck/start) and [theirs](https://example.org)"
    deck = with_exercise({"at_least": 1, "solution": {"learning_rate": 1}}, text=text)
    html = embedded(export.page(deck, "answers"), "deck")["slides"][0]["html"]
    # At ε = 1 the whole reward has arrived after 25 trials.
    assert re.sub("<.*?>", "", html["answer"]).endswith("ε 1.These settings give 2.")
    assert re.findall('href="(.*?)"', html["text"]) == ["https://example.org"]


def test_the_command_counts_the_slides(tmp_path):
    path = saved(tmp_path, 'title = "Brief"\n[[preset]]\nname = "TD"\nlesson = "td"')
    assert CliRunner().invoke(main, ["deck", str(path)]).stdout == "Brief: 1 slide\n"


def test_the_command_checks_exports_and_links(tmp_path, client):
    path, target = saved(tmp_path, DECK), tmp_path / "out.html"
    arguments = ["deck", str(path), "--handout", str(target), "--link", "https://example.org/d/"]
    link = CliRunner().invoke(main, arguments).stdout.strip()
    assert "<title>Week &lt;3&gt;</title>" in target.read_text(encoding="utf-8")
    packed = link.removeprefix("https://example.org/d/#slides=")
    assert len(client.post("/api/deck?packed", data=packed).json["slides"]) == 4
    assert CliRunner().invoke(main, ["deck", str(path), "--offline", str(path)]).exit_code == 2
    assert path.read_text(encoding="utf-8") == DECK


@pytest.mark.parametrize("slug", lessons.SLUGS)
def test_a_short_link_opens_the_view_of_its_long_one(slug):
    lesson = lessons.load(slug)
    for preset, other in zip(lesson.presets, lesson.presets[::-1], strict=True):
        pin = query.write(query.read(lesson, {"preset": other.key}).params)
        # The second has left its preset for the very values that a short link leaves out.
        for values in (query.preset_values(lesson, preset), query.as_texts(lesson.parameters())):
            long = values | {"preset": preset.key, "pin": pin}
            short = query.shortened(lesson, long)
            assert len(query.write(short)) < len(query.write(long))
            assert boot.opening_state(lesson, short) == boot.opening_state(lesson, long)


def test_a_short_link_is_read_with_values_that_no_release_changes(client):
    params = client.get("/api/td?v=2&preset=discounting&trials=7").json["params"]
    frozen = {"trials": 7, "discount": 1, "learning_rate": 0.4, "stimulus_time": 100}
    assert frozen.items() <= params.items()
    request = query.read(lessons.load("td"), query.split("v=2&trials=7&pin=discount%3D0.5"))
    assert (request.pinned.trials, request.pinned.discount) == (7, 0.5)

import pytest

from dopascope_app import course
from dopascope_app.server import create_app
from dopascope_app.settings import Settings, SetupError
from tests.support.live import decode

GOOD = """
[[preset]]
lesson = "td"
name = "Week 3"
question = "Why?"
answer = "Because."
values = { discount = 0.9, omit = [5, 6] }
"""


def write(folder, text):
    path = folder / "presets.toml"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("text", [GOOD, "\ufeff" + GOOD.replace("\n", "\r\n").replace("td", "TD")])
def test_a_host_adds_a_preset(tmp_path, client, text):
    own = create_app(Settings(presets=write(tmp_path, text))).test_client()
    (added,) = [
        each["presets"][-1] for each in own.get("/api/lessons").json if each["slug"] == "td"
    ]
    assert added["name"] == "Week 3"
    assert own.get(f"/api/td?{added['query']}").json["params"]["omit"] == [5, 6]
    assert decode(own.get(f"/live/td?{added['query']}").data)["answer"] == "Because."
    assert own.get("/healthz").json["release"] != client.get("/healthz").json["release"]


def test_every_mistake_is_reported_by_entry(tmp_path):
    entries = [
        GOOD,
        GOOD,
        GOOD.replace("3", "4").replace("0.9", "9"),
        GOOD.replace('"td"', '"tv"'),
        GOOD.replace("question", "qestion"),
        "[[preset]]\nlesson = 'td'",
    ]
    with pytest.raises(SetupError) as caught:
        course.load(write(tmp_path, "".join(entries)))
    expected = [
        "preset 2 (Week 3): name: should be a new name",
        "preset 3 (Week 4): discount: should be at most 1, got '9'",
        "preset 4 (Week 3): lesson: should be one of",
        "preset 5 (Week 3): qestion: is not a parameter; did you mean question?",
        "preset 6 (unnamed): name: is required",
    ]
    for line, part in zip(str(caught.value).splitlines(), expected, strict=True):
        assert part in line


@pytest.mark.parametrize(
    ("text", "cause"), [("[[preset]]\nname =\n", "line 2"), ("[[presets]]", "found presets")]
)
def test_a_broken_file_says_where(tmp_path, text, cause):
    with pytest.raises(SetupError, match=cause):
        course.load(write(tmp_path, text))

import time

import pytest

from dopascope_app import course, live, query, read_ahead, server, turns
from dopascope_app.cache import ResponseCache

OPENING = "preset=first-reward&focus=world&plot=heatmap"


def moves(slug, text):
    lesson = course.load()[slug]
    return read_ahead.next_moves(lesson, live.read(lesson, query.split(text))[0])


def test_the_moves_are_the_notches_of_the_presets_own_slider_or_else_the_first():
    assert moves("navigation", OPENING) == [{"learning_rate": f"{n / 100:g}"} for n in range(101)]
    assert moves("td", "preset=traces&focus=traces")[35] == {"trace_decay": "0.35"}


@pytest.mark.parametrize(
    "change", ["focus=", "preset=", "seed=1", "learning_rate=0.31", "pin=discount%3D0.5"]
)
def test_nothing_is_drawn_ahead_of_a_dashboard_or_a_changed_run(change):
    assert moves("navigation", f"{OPENING}&{change}") == []


def test_a_drag_after_an_opening_computes_nothing_and_gets_the_same_figures(client, monkeypatch):
    names, fetch = [], ResponseCache.fetch

    def watched(cache, name, make):
        body = fetch(cache, name, make)
        names.append(name)
        return body

    rates = ("0", "0.37", "1")
    addresses = [f"/live/navigation?{OPENING}&learning_rate={rate}" for rate in rates]
    expected = [client.get(address).data for address in addresses]
    monkeypatch.setattr(ResponseCache, "fetch", watched)
    eager = server.create_app(read_ahead=True).test_client()
    assert eager.get(f"/live/navigation?{OPENING}").status_code == 200
    deadline = time.monotonic() + 400
    while len(names) < 1 + 101 and time.monotonic() < deadline:
        time.sleep(0.1)
    monkeypatch.delattr(turns.Turns, "submit")
    assert [eager.get(address).data for address in addresses] == expected

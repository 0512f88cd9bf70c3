import csv
import gzip
import io
import json
import re

import numpy as np
import pandas as pd
import pytest

from dopascope import td
from dopascope.parameters import ParameterSet
from dopascope_app import exports, lessons, query

GZIP = {"Accept-Encoding": "gzip"}


def opening(client, address):
    page = client.get(address)
    assert page.status_code == 200
    return json.loads(re.search(r'id="opening"[^>]*>(.*?)</script>', page.text)[1])


def test_json_is_the_python_run_at_full_precision(client):
    body = client.get("/api/td?reward_probability=0.5&seed=7&omit=3,5&focus=traces&fbclid=x").json
    run = td.simulate(td.Parameters(reward_probability=0.5, seed=7, omit=(3, 5)))
    assert body["params"] == run.params.model_dump(mode="json")
    assert body["delta"] == run.delta.tolist()
    assert body["analytic_value"] == run.analytic.value.tolist()


def test_csv_is_tidy_and_carries_its_parameters(client):
    rows = list(csv.DictReader(io.StringIO(client.get("/api/td.csv?trials=4&omit=2,3").text)))
    run = td.simulate(td.Parameters(trials=4, omit=(2, 3)))
    assert [float(row["delta"]) for row in rows] == run.delta.ravel().tolist()
    assert {(row["omit"], row["learning_rate"]) for row in rows} == {("2,3", "0.4")}


def test_text_in_csv_cannot_become_a_formula():
    table = {"group": np.array(["=1+1", '@a,"b"', "plain"]), "x": np.array([-1.5, np.nan, 2])}
    text = b"".join(exports.table_csv(table, {"design": "+?", "x": -2.0})).decode()
    assert list(csv.reader(io.StringIO(text))) == [
        ["group", "x", "design", "param_x"],
        ["'=1+1", "-1.5", "'+?", "-2"],
        ['\'@a,"b"', "", "'+?", "-2"],
        ["plain", "2.0", "'+?", "-2"],
    ]


@pytest.mark.parametrize(
    "key", ["discount", "reward_total", "stimulus_time", "seed", "learning_rate"]
)
def test_zero_is_a_value(client, key):
    assert client.get(f"/api/td?{key}=0").json["params"][key] == 0
    assert opening(client, f"/td?{key}=0")["values"][key] == "0"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("discount=1.5", "discount: should be at most 1, got '1.5'"),
        ("stimulus_time=101", "stimulus_time: should be a multiple of time_step (5), got 101"),
        ("trials=20000", "1,020,000 trial × step cells, and the limit here is 1,000,000"),
        ("epsilon=1", "epsilon: is not a parameter"),
    ],
)
def test_the_api_refuses_bad_input_by_name(client, text, error):
    for path in ("/api/td", "/api/td.csv"):
        response = client.get(f"{path}?{text}")
        assert response.status_code == 400
        assert error in response.json["error"]


def test_a_page_keeps_the_valid_part_of_a_link(client):
    state = opening(client, "/?discount=7&stimulus_time=52&trials=99999&seed=3&utm_source=x&oops=1")
    kept = {key: state["values"][key] for key in ("discount", "stimulus_time", "trials", "seed")}
    assert kept == {"discount": "1", "stimulus_time": "50", "trials": "100", "seed": "3"}
    notices = " ".join(state["notices"])
    assert all(key in notices for key in ("Discount γ", "Stimulus", "Trials", "oops"))
    assert "utm_source" not in notices


def test_a_short_trial_pulls_its_events_in(client):
    values = opening(client, "/td?trial_length=150")["values"]
    assert (values["trial_length"], values["reward_start"], values["reward_end"]) == ("150",) * 3


def test_a_link_cannot_write_markup_into_the_page(client):
    assert "<img" not in client.get("/td?</script><img src=x>=1&focus=<img src=x>").text


def test_the_index_lists_the_course(client):
    index = client.get("/api/lessons").json
    assert [lesson["slug"] for lesson in index] == list(lessons.SLUGS)
    (presets,) = [lesson["presets"] for lesson in index if lesson["slug"] == "td"]
    assert len(presets) == 7
    assert query.split(presets[0]["query"]).keys() >= td.Parameters.model_fields.keys()


def test_an_unknown_lesson_names_the_real_ones(client):
    for path in ("/nothing", "/api/nothing", "/live/nothing"):
        response = client.get(path)
        assert response.status_code == 404
        assert "conditioning" in response.text


def test_a_preset_means_the_same_everywhere(client):
    assert client.get("/api/td?preset=omission&seed=2").json["params"]["omit"] == [90]
    assert opening(client, "/td?preset=omission&seed=2")["values"]["omit"] == "90"
    assert client.get("/api/td?preset=nothing").status_code == 400
    assert client.get(f"/api/td?{query.write(td.Parameters())}&preset=theirs").status_code == 200


def test_an_address_copied_loosely_finds_its_lesson(client):
    assert client.get("/TD/?seed=3").location == "/td?seed=3"
    assert client.get("/_dash-component-suites/dash/x.js").status_code == 404


def test_live_figures_are_compressed_small_and_cacheable(client):
    release = client.get("/healthz").json["release"]
    address = "/live/td?time_step=1&trial_length=299&trials=500&focus=surface&stimulus_time=0"
    address += "&reward_probability=0.5&trace_decay=0.9"
    packed = client.get(f"{address}&release={release}", headers=GZIP)
    assert len(packed.data) < 100_000
    assert gzip.decompress(packed.data) == client.get(address).data
    assert packed.cache_control.max_age > 0
    other = client.get(f"{address}&release=older")
    assert other.cache_control.no_cache
    assert client.get(address, headers={"If-None-Match": other.headers["ETag"]}).status_code == 304


def test_every_response_has_the_security_headers(client):
    for path in ("/", "/api/td?trials=1", "/api/td?oops=1", "/healthz"):
        headers = client.get(path).headers
        assert "script-src 'self';" in headers["Content-Security-Policy"]
        assert "frame-ancestors" not in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("address", ["td?", "live/td?", "api/td?", "api/td.py?", "td?pin="])
def test_thousands_of_unknown_keys_are_not_tried_one_by_one(client, monkeypatch, address):
    explained, explain = [], ParameterSet._explain.__func__
    counting = classmethod(lambda cls, error: explained.append(1) or explain(cls, error))
    monkeypatch.setattr(ParameterSet, "_explain", counting)
    keys = ("%26" if "pin" in address else "&").join(f"k{number}" for number in range(2700))
    response = client.get(f"/{address}{keys}")
    assert response.status_code == (200 if address.startswith("td") else 400)
    assert len(explained) <= 2


def test_a_long_list_is_not_repeated_down_a_long_csv(client):
    omit = ",".join(map(str, range(1, 201)))
    sent = (client.get(f"/api/td.csv?trials={trials}&omit={omit}") for trials in (200, 1000))
    short, long = (pd.read_csv(io.BytesIO(each.data), dtype={"omit": str}) for each in sent)
    assert set(short["omit"]) == {omit}
    assert long["omit"][0] == omit
    assert long["omit"][1:].isna().all()
    assert set(long["trials"]) == {1000}
    assert list(long) == list(short)

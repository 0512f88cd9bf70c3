"""A visitor's file: read, drawn, fitted and exported, and kept nowhere."""

import io
import json
import multiprocessing
import os
import signal
import sys
import time
import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest
import werkzeug.formparser
from flask import Flask

from dopascope import files, recordings
from dopascope.recordings import Recording
from dopascope_app import processes
from dopascope_app.budget import Budget
from dopascope_app.cache import ResponseCache
from dopascope_app.uploads import admission, isolation, jobs, preview
from dopascope_app.uploads.held import HeldSubjects, tickets
from dopascope_app.uploads.packs import pack, unpack
from tests.literal.recordings import mouse
from tests.support.live import decode
from tests.support.recordings import CUES, as_csv, csv, events, trace

SECRET = "=<b>secret</b>"
MOUSE = mouse(0.2, trials=24)


def send(client, path, content, **options):
    """The lines of a streamed answer."""
    form = {"file": (io.BytesIO(content), "private.csv"), **options}
    with client.post(f"/upload/{path}", data=form) as response:
        assert response.headers["Cache-Control"] == "no-store"
        return [json.loads(line) for line in response.text.splitlines() if line]


def test_a_file_is_drawn_from_what_the_browser_holds_and_leaves_no_trace(
    client, monkeypatch, capfd
):
    monkeypatch.delattr(ResponseCache, "fetch")
    monkeypatch.delattr(werkzeug.formparser, "SpooledTemporaryFile")
    before = set(multiprocessing.active_children())
    *_, last = send(client, "read", as_csv(MOUSE, SECRET))
    [subject] = last["result"]["subjects"]
    assert subject["name"] == SECRET
    assert set(multiprocessing.active_children()) == before

    response = client.post("/upload/live?time_step=0.2&pin=time_step%3D0.2", data=subject["pack"])
    assert response.headers["Cache-Control"] == "no-store"
    assert "Set-Cookie" not in response.headers
    panels = decode(response.data)["panels"]
    recorded = next(t for t in panels["means"]["figure"]["data"] if t.get("name") == "Recorded")
    rewarded = MOUSE.signal[MOUSE.reward == 1]
    np.testing.assert_allclose(recorded["y"], rewarded.mean(axis=0), atol=1e-4)
    assert "secret" not in "".join(capfd.readouterr())


def test_a_question_comes_with_the_roles_and_the_marked_trace(client):
    log = io.BytesIO(csv(events().assign(side=list("LRLRLR"))).encode())
    shown, last = send(client, "read", csv(trace()).encode(), events=(log, "log.csv"))
    assert ["ignore", "side", "Ignore"] in last["question"]["answers"]
    preview = shown["progress"]["preview"]
    roles = [column["role"] for column in preview["sheets"][1]["columns"]]
    assert roles == ["event_column", "event_time_column", "ignore", ""]
    assert preview["figure"]["data"][1]["x"] == CUES.tolist()
    assert client.post("/upload/recipe", data=preview["recipe"]).json["signal"] == "Delta F/F"


def test_a_move_is_small_and_only_its_own_page_can_make_it(client):
    axis, learnt = np.arange(400) / 40 - 1, np.linspace(0, 1, 1000)[:, None]
    bursts = [(axis >= at) * np.exp(-np.abs(axis - at) / 0.4) for at in (0, 2)]
    noise = np.random.default_rng(0).normal(0, 0.3, (1000, 400))
    signal = learnt * bursts[0] + (1 - learnt) * bursts[1] + noise
    big = Recording.of(axis, signal, reward=np.arange(1000) % 9 > 0, reward_time=2)
    mine = {"Dopascope-Tickets": "a" * 32, "Accept-Encoding": "gzip"}
    first = client.post("/upload/live?time_step=0.05", data=pack(big), headers=mine)
    known = {"Dopascope-Blocks": first.headers["Dopascope-Blocks"]}
    path = "/upload/live?time_step=0.05&learning_rate=0.02"
    moved = client.post(path, headers=mine | known)
    assert moved.status_code == 200
    assert len(moved.data) < 100_000
    assert client.post(path, headers={"Dopascope-Tickets": "b" * 32}).status_code == 409
    client.post("/upload/forget", headers=mine)
    assert client.post(path, headers=mine).status_code == 409


def put_in(subjects, ticket):
    subjects.put(ticket, subject := MOUSE.take(np.arange(3)))
    return weakref.ref(subject)


def is_let_go(held):
    deadline = time.monotonic() + 30
    while held() and time.monotonic() < deadline:
        time.sleep(0.01)
    return held() is None


def test_a_subject_is_let_go_when_idle():
    assert is_let_go(put_in(HeldSubjects(idle_seconds=0.01), "ticket"))


@pytest.mark.skipif(sys.platform == "win32", reason="workers are forked")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_closing_a_file_ends_all_its_subjects_in_every_worker_and_no_others():
    subjects, (first, second), [strangers] = HeldSubjects(), tickets(2), tickets(1)
    held, kept = put_in(subjects, first), put_in(subjects, strangers)
    worker = multiprocessing.get_context("fork").Process(target=subjects.close, args=[second])
    worker.start()
    worker.join()
    assert subjects.get(first) is None
    assert is_let_go(held)
    assert subjects.get(strangers) is kept() is not None


def test_labels_stay_text_in_plots_and_spreadsheets(client):
    marked = Recording.of(MOUSE.time, MOUSE.signal, condition=SECRET, reward=1, reward_time=2)
    panels = decode(client.post("/upload/live", data=pack(marked)).data)["panels"]
    assert "&lt;b&gt;secret" in str(panels["means"]["figure"]["layout"])
    [last] = send(client, "export/0/csv?time_step=0.2", as_csv(marked, SECRET))
    table = pd.read_csv(io.StringIO(last["result"]["text"]))
    assert set(table["subject"]) == set(table["condition"]) == {f"'{SECRET}"}
    np.testing.assert_array_equal(table["signal"], MOUSE.signal.round(4).ravel())


def test_a_missing_fact_is_a_question_and_a_bad_option_an_error(client):
    content = as_csv(MOUSE, without=["outcome_time_s"])
    assert send(client, "read", content)[-1]["question"]["key"] == "reward_time"
    assert "reward_time" in send(client, "read", content, reward_time="soon")[-1]["error"]
    assert client.post("/upload/read").status_code == 400


def test_a_large_file_is_refused_before_it_is_read(client):
    claimed = {"CONTENT_LENGTH": str(2 * jobs.MOST_BYTES)}
    response = client.post("/upload/read", data=b"", environ_overrides=claimed)
    assert response.status_code == 413
    assert "100 MB" in response.json["error"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"signal": "AAAA"}, "damaged"),
        ({"time": [2, 1] * 15}, "damaged"),
        ({"condition": ["a", "b"]}, "damaged"),
        ({"reward": [1e300] * 24}, "beyond"),
        ({"reward_time": [1e300] * 24}, "steps in a trial"),
        ({"condition": list("abcdefghijklmnopqrstuvwx"), "reward_time": [30] * 24}, "kinds"),
    ],
)
def test_a_changed_pack_is_refused(client, change, cause):
    response = client.post("/upload/live", json=json.loads(pack(MOUSE)) | change)
    assert response.status_code == 400
    assert cause in response.json["error"]


def test_a_sweep_runs_on_the_visitors_own_data(client):
    response = client.post("/upload/live?time_step=0.2&focus=sweep", data=pack(MOUSE))
    curve = decode(response.data)["panels"]["sweep"]["figure"]["data"][0]
    params = recordings.Parameters(time_step=0.2, learning_rate=curve["x"][3].item())
    assert curve["y"][3] == pytest.approx(recordings.simulate(params, MOUSE).r2, abs=1e-4)


def test_a_late_reward_counts_towards_the_length_of_a_trial(client):
    assert client.post("/upload/live?time_step=0.01", data=pack(MOUSE)).status_code == 200
    late = client.post("/upload/live?time_step=0.01&reward_lag=10", data=pack(MOUSE))
    assert "steps" in late.json["error"]


@pytest.mark.parametrize("signal", [np.full((3, 4), np.nan), np.zeros((1, 4)), np.ones((2, 1))])
def test_a_recording_with_next_to_nothing_in_it_still_draws(client, signal):
    recording = Recording.of(np.arange(signal.shape[1]) + 2, signal, reward=0, reward_time=1)
    assert client.post("/upload/live", data=pack(recording)).status_code == 200


def test_a_finely_sampled_signal_travels_binned():
    time_axis = np.arange(-1000, 5000) / 1000
    small = unpack(pack(Recording.of(time_axis, [time_axis], reward=1, reward_time=1)).encode())
    assert small.time.size == 240
    np.testing.assert_allclose(small.signal[0], small.time, atol=1e-6)


def test_a_fit_runs_aside_and_ends_with_its_response(client):
    before = set(multiprocessing.active_children())
    with client.post("/upload/fit?trials=400") as running:
        first = json.loads(next(line for line in running.response if line.strip()))
        assert first["progress"]["done"] == 0
        [child] = set(multiprocessing.active_children()) - before
        assert os.getpriority(os.PRIO_PROCESS, child.pid) == 19
    assert set(multiprocessing.active_children()) == before


def admitted(door, job, is_fit=False):
    with Flask(__name__).test_request_context(method="POST"):
        return door.answer(lambda: (job, is_fit))


def test_fits_wait_their_turn_and_leave_room_to_open_a_file(monkeypatch):
    monkeypatch.setattr(isolation, "stream", lambda job, *_: iter([job, job]))
    door = admission.Admission(Budget(1000e6))
    first, second, third = (admitted(door, b"fit", is_fit=True) for _ in range(3))
    assert [next(each.response) for each in (first, second, third)] == [b"fit", b"fit", b"\n"]
    assert next(admitted(door, b"read").response) == b"read"
    first.close()
    assert next(third.response) == b"fit"


def lines(job, seconds):
    return [json.loads(line) for line in isolation.stream(job, seconds, 1e9) if line.strip()]


def test_a_slow_job_is_stopped():
    [last] = lines(partial(jobs.sort, None), 0)
    assert "took over" in last["error"]


def hoard(size, report):
    return {"size": np.empty(size, np.uint8).size}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_job_gets_more_memory_if_it_needs_it_but_cannot_fill_the_servers():
    def answer(size):
        return json.loads(admitted(admission.Admission(Budget(1.2e9)), partial(hoard, size)).data)

    assert answer(600_000_000) == {"result": {"size": 600_000_000}}
    assert "too much memory" in answer(800_000_000)["error"]


@pytest.mark.parametrize(
    ("sent", "limit", "said"),
    [(signal.SIGKILL, 120, "stopped early"), (signal.SIGSTOP, 2, "took over")],
)
def test_a_child_that_dies_or_hangs_before_it_has_its_file_is_given_up(
    monkeypatch, sent, limit, said
):
    def unwell():
        before, child = set(multiprocessing.active_children()), processes.Child()
        [process] = set(multiprocessing.active_children()) - before
        os.kill(process.pid, sent)
        return child

    monkeypatch.setattr(isolation, "Child", unwell)
    [last] = lines(partial(hoard, bytes(5_000_000)), limit)
    assert said in last["error"]


def test_an_unforeseen_failure_quotes_nothing(capfd):
    [last] = lines(partial(getattr, SECRET), 120)
    assert last == {"error": "This file could not be used (TypeError)."}
    assert capfd.readouterr().err == "Work on an upload failed with TypeError\n"


def test_the_preview_of_a_trace_starts_at_its_first_sample():
    rows = "".join(f"{step / 10},{np.sin(step) if step > 6 else ''}\n" for step in range(300))
    reading = files.Reading(files.Recipe())
    files.follow(reading, ("a.csv", f"time,dff\n{rows}".encode()), ("b.csv", b"cue\n5\n14\n22"))
    sheet = preview.of(reading, None)["sheets"][0]
    assert (sheet["rows"], sheet["columns"][0]["cells"]) == (300, ["0.7", "0.8", "0.9", "1"])

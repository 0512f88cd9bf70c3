"""From a file on the visitor's disk to a downloaded fit."""

import runpy

import pandas as pd
import pytest
from playwright.sync_api import expect

from dopascope_app.uploads.jobs import MOST_BYTES
from tests.literal.recordings import mouse
from tests.support import browsing
from tests.support.browsing import download
from tests.support.recordings import CUES, as_csv, trace

NAME = "<i>secret</i>"
# However quick the server is, the page sees no end to a fit until it cancels it.
ENDLESS_FIT = """() => {
  const ask = fetch;
  window.fetch = async (path, how) => {
    const response = await ask(path, how);
    if (!path.startsWith("upload/fit")) return response;
    const cancelled = new Promise((resolve) => (how.signal.onabort = resolve));
    const flush = () => cancelled.then(() => how.signal.throwIfAborted());
    return new Response(response.body.pipeThrough(new TransformStream({ flush })), response);
  };
}"""


def test_from_upload_to_downloaded_fit(visit, tmp_path, monkeypatch):
    file = tmp_path / "secret.csv"
    file.write_bytes(
        as_csv(mouse(0.2, trials=60, time_step=0.25), NAME, without=["outcome_time_s"])
    )
    page = visit("recordings?time_step=0.25")
    page.set_input_files("input[name=file]", file)
    page.fill("#upload-question input", "2")
    page.keyboard.press("Enter")
    page.wait_for_selector(f"[data-panel=trials] .caption:has-text('{NAME}')")
    browsing.settle(page)
    assert "60 trials" in page.inner_text("#upload-understood")

    before = browsing.traces(page, "means")
    browsing.set_value(page, "learning_rate", 0.7)
    assert browsing.traces(page, "means") != before

    page.click("#upload-fit")
    page.wait_for_selector("#fit-table :text-is('Learning')")
    browsing.settle(page)
    table = pd.read_csv(download(page, "Fit table").path())
    assert table["subject"].tolist() == [NAME]
    assert table["learning_rate"][0] == pytest.approx(0.2, rel=0.25)
    assert len(pd.read_csv(download(page, "δ per trial").path())) == 60
    monkeypatch.chdir(tmp_path)
    repeated = runpy.run_path(str(download(page, "Script").path()))["table"]
    assert repeated["learning_rate"][0] == pytest.approx(table["learning_rate"][0], rel=1e-6)

    assert f"learning_rate={table['learning_rate'][0]:.3g}&" in browsing.full_link(page)
    page.click("[data-action=export]")
    assert runpy.run_path(str(download(page, "Python").path()))["run"].r2 > table["held_out_r2"][0]
    page.keyboard.press("Escape")

    assert not [url for url in (page.url, *page.requested) if "secret" in url]
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "secret" not in visit(page.url).content()
    with browsing.updating(page):
        page.click("#upload-close")
    assert "secret" not in page.content()


def test_a_fit_can_be_cancelled_and_a_large_file_is_never_sent(visit, tmp_path):
    page = visit("recordings?trials=400")
    page.evaluate(ENDLESS_FIT)
    page.click("#upload-fit")
    page.wait_for_selector("#upload-progress[value]")
    browsing.set_value(page, "learning_rate", 0.3)
    page.click("#upload-cancel")
    page.wait_for_selector("#upload-fit")
    assert page.is_hidden("#fit-results")
    assert page.is_hidden("#upload-error")

    large = tmp_path / "large.csv"
    with large.open("wb") as empty:
        empty.truncate(MOST_BYTES + 1)
    page.set_input_files("input[name=file]", large)
    page.wait_for_selector("#upload-error:has-text('100 MB')")
    assert not [url for url in page.requested if "upload/read" in url]


def test_several_events_can_be_ticked_as_cues(visit, tmp_path):
    log = pd.DataFrame({"event": ["tone", "noise"] * 2 + ["water"], "time": [*CUES, CUES[0] + 2]})
    page = visit("recordings")
    for name, table in (("file", trace()), ("events", log)):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        page.set_input_files(f"input[name={name}]", tmp_path / f"{name}.csv")
    page.get_by_label("tone: 2 times").wait_for()
    browsing.settle(page)
    for cue in ("tone", "noise"):
        page.get_by_label(f"{cue}: 2 times").check()
    page.get_by_role("button", name="Use these").click()
    expect(page.locator("#upload-understood")).to_contain_text("Conditions: “tone”, “noise”")

"""The page always shows the data that it names."""

import base64
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.literal.recordings import mouse
from tests.support import browsing
from tests.support.recordings import as_csv, csv, events, public, trace, trials

DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  const bytes = Uint8Array.from(atob(content), (c) => c.charCodeAt());
  dataTransfer.items.add(new File([bytes], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def drop(page, name, content):
    content = csv(content).encode() if isinstance(content, pd.DataFrame) else content
    page.evaluate(DROP, [name, base64.b64encode(content).decode()])


def understands(page, text):
    expect(page.locator("#upload-understood")).to_contain_text(text)
    expect(page.locator("#panels")).to_be_visible()
    browsing.settle(page)


def test_files_and_columns_have_roles_that_can_be_changed(visit):
    page = visit("recordings")
    drop(page, "trace.csv", trace())
    expect(page.locator("#upload-error")).to_contain_text("no event times")
    expect(page.locator("#panels")).to_be_hidden()
    drop(page, "table.csv", trials())
    understands(page, "8 trials")
    expect(page.locator(".chip")).to_have_count(1)

    drop(page, "trace.csv", trace())
    expect(page.get_by_label("Role of trace.csv")).to_have_value("file")
    drop(page, "log.csv", events()[:-1])
    understands(page, "3 trials")
    drop(page, "corrected.csv", events().assign(side=list("LLRRRL")))
    expect(page.locator("#upload-question")).to_contain_text("“side” varies")
    expect(page.get_by_label("Role of corrected.csv")).to_have_value("events")
    page.get_by_label("Role of side").select_option("Condition")
    understands(page, "Conditions: “L”, “R”")

    page.click("text=All reading options")
    for end in ("4", "3", "2", "soon", "2,5"):
        page.fill("[name=window_end]", end)
        page.keyboard.press("Enter")
    understands(page, "to 2.5 s")
    recipe = browsing.download(page, "Save recipe").path().read_bytes()
    page.click("text=Start over")
    expect(page.locator("#upload-question")).to_be_visible()
    drop(page, "lab.toml", recipe)
    understands(page, "to 2.5 s")
    page.fill("[name=rate]", "fast")
    page.keyboard.press("Enter")
    expect(page.locator("#upload-error")).to_contain_text("“Sampling rate”")

    long = pd.DataFrame(np.ones((3, 1201)).cumsum(axis=1) % 7, columns=np.arange(-300, 901) / 10)
    browsing.settle(page)
    page.click("text=Start over")
    drop(page, "long.csv", long.assign(mouse="L1", rewarded=1, reward_time=2))
    understands(page, "from -30 to 90 s")
    expect(page.locator("[data-panel=trials] .caption")).to_contain_text("L1")


def test_fits_and_pins_stay_with_their_own_data(visit):
    page = visit("recordings?trials=40&time_step=0.25")
    page.click("#upload-fit")
    expect(page.locator("#fit-table")).to_be_visible()
    browsing.change(page, {"example": "noise"})
    expect(page.locator("#fit-results")).to_be_hidden()

    one, other = (mouse(rate, trials=40, time_step=0.25) for rate in (0.3, 0.05))
    drop(page, "a.csv", as_csv(one, "M2") + as_csv(other, "M3"))
    understands(page, "2 subjects")
    assert "learning_rate=0.1&" in browsing.full_link(page)
    first = browsing.traces(page, "trials")[0]
    browsing.set_value(page, "learning_rate", 0.7)
    assert browsing.traces(page, "trials")[0] == first
    for button in ("[data-action=pin]", "#upload-subjects >> text=M3"):
        with browsing.updating(page):
            page.click(button)
    expect(page.locator("[data-notice=pin]")).to_contain_text("M2. Now: M3")
    captions = page.inner_text("[data-panel=trials]")
    assert "M2: the model" in captions
    assert "M3: the model" in captions

    page.click("[data-action=copy]")
    expect(page.locator("[data-notice=copied]")).to_contain_text("a.csv stays behind")
    page.click("[data-action=export]")
    exported = browsing.download(page, "HTML")
    assert "M3" in exported.suggested_filename
    assert "<p>M3, from a.csv</p>" in exported.path().read_text()
    page.keyboard.press("Escape")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    drop(page, "b.csv", as_csv(other, "B1"))
    understands(page, "B1")
    assert "learning_rate=0.7&" in browsing.full_link(page)
    assert "pin=" not in page.url


def test_fitted_values_reach_no_other_mouse_reading_or_file(visit):
    def is_fitted():
        browsing.settle(page)
        return "kernel_time=0.4&" not in browsing.full_link(page)

    def fit():
        page.click("#upload-fit")
        expect(page.locator("#fit-notes")).to_contain_text("is not fitted")
        assert is_fitted()

    page = visit("recordings?time_step=0.25")
    page.on("dialog", lambda leaving: leaving.accept())
    one = mouse(0.3, trials=24, time_step=0.25)
    both = as_csv(one, "M2") + as_csv(one.take(np.arange(1)), "M3")
    drop(page, "a.csv", both)
    understands(page, "2 subjects")
    fit()
    page.click("#upload-subjects >> text=M3")
    assert not is_fitted()
    page.click("#upload-subjects >> text=M2")
    assert is_fitted()

    page.click("text=How the file is read")
    browsing.settle(page)
    page.click("text=All reading options")
    page.fill("[name=units]", "z")
    page.keyboard.press("Enter")
    understands(page, "in z")
    assert not is_fitted()

    fit()
    browsing.set_value(page, "learning_rate", 0.7)
    browsing.reload(page)
    assert is_fitted()
    drop(page, "b.csv", as_csv(one, "B1"))
    understands(page, "B1")
    assert not is_fitted()
    assert "learning_rate=0.7&" in browsing.full_link(page)


@pytest.mark.slow
def test_the_public_nwb_file_opens_after_a_plain_install(visit, serve, tmp_path):
    """uv installs what the README's pip command does, and no extra."""
    session, root = public("sub-HJ-FP-F1_ses-Day1.nwb"), Path(__file__).parents[2]
    uv, home = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "venv"
    subprocess.run([*uv, "venv", "--python", sys.executable, home], check=True)
    install = ["pip", "install", "--python", home, ".", "-c", "requirements.txt"]
    subprocess.run([*uv, *install], check=True, cwd=root)
    assert not list(home.glob("lib/*/site-packages/pynwb"))
    with serve(workers=1, program=home / "bin/dopascope", cwd=tmp_path) as server:
        page = visit(f"{server.url}/recordings")
        page.set_input_files("input[name=file]", session)
        cue = page.get_by_label("7, Background solenoid")
        cue.wait_for()
        browsing.settle(page)
        cue.check()
        page.get_by_role("button", name="Use these").click()
        understands(page, "100 trials")
        recorded = next(t for t in browsing.traces(page, "means") if t["name"] == "Recorded")
        assert 0.1 < recorded["x"][np.argmax(recorded["y"])] < 1

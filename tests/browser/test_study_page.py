"""From a folder on the visitor's disk to a result across animals."""

import pandas as pd
from playwright.sync_api import expect

from tests.literal.recordings import mouse
from tests.support import browsing, studies
from tests.support.recordings import as_csv


def test_from_a_folder_to_corrected_results_and_back(visit, tmp_path):
    studies.write(tmp_path / "mice", trials=10)
    (tmp_path / "mice/B10/Day2/events.csv").write_text("nothing")
    page = visit("recordings?plot=heatmap")
    status = expect(page.locator("#study-status"))
    page.click("#study-open")
    page.set_input_files("[name=study-folder]", tmp_path / "mice")
    page.click("#study-recipe-question button:has-text('signal')")
    status.to_have_text("4 animals, 8 days, 80 trials.")
    expect(page.locator("#study-problems")).to_contain_text("Left out mice/B10/Day2/trace.csv")

    browsing.settle(page)
    page.click("#study-list summary")
    page.get_by_label("Animal of mice/A2/Day2/trace.csv").fill("<b>C3")
    page.check("[name=against][value=previous_interval]")
    page.wait_for_selector("[aria-busy=false] [data-figure=study-previous_interval] .trace")
    status.to_have_text("5 animals, 8 days, 80 trials.")
    browsing.settle(page)
    effects = pd.read_csv(browsing.download(page, "effects.csv").path())
    assert effects["animal"].tolist().count("<b>C3") == 2

    page.fill("#study [name=response_end]", "9")
    page.keyboard.press("Enter")
    expect(page.locator("#study-recipe-error")).to_contain_text("“Response to”")
    assert page.locator("#study-results section").count() == 0

    # Another study, dropped as a folder, has none of the first one's settings.
    (tmp_path / "rats").mkdir()
    for name in ("R1", "R2"):
        (tmp_path / f"rats/{name}.csv").write_bytes(as_csv(mouse(0.2, trials=6)))
    drop = {"items": [], "files": [str(tmp_path / "rats")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 200, "data": drop})
    status.to_contain_text("12 trials.")
    page.click("#study-close")
    assert page.is_visible("#panels")

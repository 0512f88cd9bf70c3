import pytest

from tests.support import browsing


def test_the_reset_switch_removes_the_false_dip_and_changes_the_verdict(visit):
    page = visit("dopamine?preset=hollerman-delay-line")

    def early_dip():
        rows = [each for each in browsing.traces(page, "recording") if each["name"] == "δ"]
        return min(rows[1]["y"])

    finding = page.locator("[data-panel=findings] tr", has_text="leaves no dip")
    assert early_dip() == pytest.approx(-1, abs=1e-3)
    assert "✗" in finding.inner_text()
    with browsing.updating(page):
        page.locator("[data-param=reset_on_reward] label").first.click()
    assert early_dip() == pytest.approx(0, abs=1e-3)
    assert "✓" in finding.inner_text()


def test_amo_opens_beside_pan_and_the_pin_stays_behind(visit):
    page = visit("dopamine?preset=amo-2022")
    assert page.locator("[data-panel=training].paired").count() == 1
    with browsing.updating(page):
        page.get_by_label("Next experiment").click()
    assert page.locator(".paired").count() == 0

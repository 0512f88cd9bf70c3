from playwright.sync_api import expect

from tests.support import browsing


def test_the_events_follow_the_editor_and_each_theory_brings_its_own_controls(visit):
    page = visit("rivals?plot=heatmap")
    browsing.set_value(page, "design", "60 tone+@2, gap 20")
    expect(page.locator("[data-figure=design]")).to_contain_text("tone")
    expect(page.locator("[data-panel=disagreement]")).to_contain_text("tone (tone+@2)")

    beliefs = page.locator("[data-param=belief_discount_time]")
    expect(beliefs).to_be_hidden()
    browsing.choose(page, "third", "Belief-state TD")
    expect(beliefs).to_be_visible()
    drawn = {trace["name"] for trace in browsing.traces(page, "training")}
    assert {"TD, context", "ANCCR 2026", "Belief-state TD"} <= drawn

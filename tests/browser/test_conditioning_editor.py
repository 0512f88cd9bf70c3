import pytest
from playwright.sync_api import expect

from tests.support import browsing


def test_the_timeline_follows_the_editor_and_outlives_a_mistake(visit):
    page = visit("conditioning")
    timeline, mistake = page.locator("[data-figure=design]"), page.locator("#editor-error")
    browsing.set_value(page, "design", "<b>x</b>: 7a+ | 3ab−\nLate: | 4b+")
    for text in ("<b>x</b>", "7A+", "3AB−", "Late"):
        expect(timeline).to_contain_text(text)
    before = browsing.traces(page, "weights")

    browsing.type_value(page, "design", "10A(US")
    expect(mistake).to_contain_text("close the name with )")
    assert mistake.text_content().endswith("10A(US\n   ^")
    assert browsing.traces(page, "weights") == before

    browsing.set_value(page, "design", "12C+")
    expect(timeline).to_contain_text("12C+")
    expect(mistake).to_be_hidden()


def test_a_scoreboard_cell_opens_its_run_and_tds_surface_is_a_click_away(visit):
    page = visit("conditioning")
    page.locator("tr", has_text="Second order").get_by_role("link", name="✓").click()
    page.wait_for_url("**model=td**")
    browsing.settle(page)
    expect(page.locator("[data-figure=tests]")).to_contain_text("0.584")
    with browsing.updating(page):
        page.get_by_role("button", name="TD error in time", exact=True).click()
    assert browsing.traces(page, "surface")[0]["type"] == "surface"


def test_only_the_chosen_rules_parameters_show(visit):
    page = visit("conditioning?model=latent-cause&compare=chain")
    browsing.unfold(page)
    for key in ("concentration", "chaining", "learning_rate", "salience"):
        expect(page.locator(f"[data-param={key}]")).to_be_visible()
    for key in ("discount", "attention_rate", "first_attention", "prior_variance"):
        expect(page.locator(f"[data-param={key}]")).to_be_hidden()


def test_a_blank_parameter_shows_what_each_rule_takes_for_it(visit):
    page = visit("conditioning?model=pearce-hall&compare=mackintosh")
    control = page.locator("[data-param=first_attention]")
    expect(control.locator(".typed")).to_have_attribute("placeholder", "0.9 / 0.4")
    expect(control.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.9")
    expect(control.locator(".typed")).to_have_value("")
    with browsing.updating(page):
        control.get_by_role("slider").press("ArrowLeft")
    expect(control.locator(".typed")).to_have_value("0.89")


@pytest.mark.parametrize(
    ("size", "view"), [((1280, 720), "&present=true&stage=answer"), ((390, 660), "")]
)
def test_the_whole_scoreboard_fits_a_slide_and_a_phones_width(visit, size, view):
    page = visit(f"conditioning?focus=scoreboard{view}", size)
    marks = page.locator("[data-panel=scoreboard] td")
    assert marks.count() == 19 * 9
    if not view:
        marks.last.scroll_into_view_if_needed()
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    expect(marks.last).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("columnheader", name="Chained step")).to_be_in_viewport(ratio=0.9)

"""Controls, figures, link and exports agree, or the page shows that they do not."""

import random

from playwright.sync_api import expect

from dopascope_app import course
from tests.support import browsing
from tests.support.browsing import (
    CLIPBOARD,
    copied_link,
    field,
    full_link,
    link,
    set_value,
    settle,
    type_value,
    updating,
)

LESSONS = course.load()


def test_an_empty_field_is_marked_and_all_else_works(visit):
    page = visit("td?plot=heatmap")
    field(page, "learning_rate").fill("")
    with updating(page):
        page.keyboard.press("Enter")
    expect(page.locator("[data-notice=refused] p")).to_have_text("Learning rate ε needs a number.")
    with updating(page):
        browsing.drag(page, "discount", -0.2, seconds=0.3)
    for button in ("[data-value=traces][data-action=focus]", "[data-action=pin]"):
        with updating(page):
            page.click(button)
    assert "learning_rate=0.4&discount=0.9" in full_link(page)
    assert "focus=traces&" in page.url
    assert "pin=" in page.url
    expect(field(page, "learning_rate")).to_have_attribute("aria-invalid", "true")
    page.get_by_role("button", name="Keep 0.4").click()
    expect(field(page, "learning_rate")).to_have_value("0.4")
    expect(field(page, "learning_rate")).to_have_attribute("aria-invalid", "false")


def test_links_and_files_have_what_was_typed_before_its_reply(visit):
    page = visit("td?focus=traces", permissions=CLIPBOARD)
    with page.expect_download() as download, browsing.replies_held(page):
        field(page, "discount").fill("0.85")
        assert "discount=0.85&" in copied_link(page)
        field(page, "discount").fill("0,8")
        page.click("[data-action=export]")
        page.click("[data-action=save][data-value='py,']")
    assert "discount=0.8," in download.value.path().read_text()


def test_a_design_with_a_mistake_dims_the_figures_and_warns_whoever_takes_the_link(visit):
    page = visit("conditioning?focus=weights", permissions=CLIPBOARD)
    before, box = link(page), page.locator(".plot").bounding_box()
    set_value(page, "design", "Rewarded: 10A(\nControl: 100A- | A?")
    assert float(page.evaluate("getComputedStyle($('.plot').closest('.plots')).opacity")) < 0.5
    assert page.locator(".plot").bounding_box() == box
    assert copied_link(page) == before
    expect(page.locator("[data-notice=copied]")).to_contain_text("last valid “Design”")
    page.click("[data-action=share]")
    expect(page.locator("#share-caveat")).to_contain_text("has a mistake")


def test_a_field_shows_the_value_in_use_however_often_it_is_overshot(visit):
    page = visit("td?focus=traces&trial=7")
    for _ in range(2):
        page.fill("#player [type=number]", "500")
        expect(page.locator("#player [type=number]")).to_have_value("100")
        field(page, "time").fill("999")
        page.keyboard.press("Enter")
        expect(field(page, "time")).to_have_value("250")
    assert "trial=100&time=250" in link(page)


def test_a_link_that_a_course_page_mangled_opens_as_meant(visit):
    page = visit("td?discount=0,9&amp;trials=40&amp;focus=traces", browsing.PHONE)
    assert page.locator("[data-notice]").count() == 0
    assert "discount=0.9&trace_decay=0&trials=40&seed=0&focus=traces" in browsing.full_link(page)


def test_lessons_change_in_place_and_back_returns(visit):
    page = visit("bees?learning_rate=0.3")
    page.evaluate("window.stayed = true")
    with updating(page):
        page.get_by_role("link", name="Maze", exact=True).click()
    assert page.title().startswith("Maze")
    with updating(page):
        page.get_by_role("slider", name="Discount").press("ArrowLeft")
    assert "learning_rate=0.5&" in full_link(page)
    assert "discount=0.99" in page.url
    with updating(page):
        page.evaluate("history.back()")
    expect(field(page, "learning_rate")).to_have_value("0.3")
    assert page.evaluate("window.stayed")


def on_screen(page):
    """Every figure's points, the words, and the value of each control that has no mistake."""
    texts = "#question, #departure, #answer, .panel:not([hidden]) :is(h2, .caption, .blocks)"
    controls = page.evaluate(
        """() => Object.fromEntries($$("[data-param]").filter((each) => !each.hidden).map(
          (each, i) => [`${each.dataset.param} ${i}`, $(".typed[aria-invalid=true]", each) ? null :
            $$(":checked, input:not([type=radio], [type=checkbox]), textarea, [role=slider]", each)
              .map((one) => one.value ?? one.ariaValueNow).map((v) => (isNaN(v) ? v : Number(v)))]
        ))"""
    )
    return browsing.figures(page), page.locator(texts).all_text_contents(), controls


def act(page, rng):
    """One thing that a visitor might do."""
    sliders = page.locator(".controls .control.number:visible").all()
    key = rng.choice(sliders).get_attribute("data-param")
    match rng.choice(["drag", "type", "mistype", "preset", "pin", "tab", "keys"]):
        case "drag":
            browsing.drag(page, key, rng.uniform(-0.25, 0.25), seconds=0.2)
        case "type":
            slider = page.locator(f"[data-param={key}] [role=slider]").first
            low, high = (float(slider.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
            type_value(page, key, f"{rng.uniform(low, high):.2f}".replace(".", rng.choice(".,")))
        case "mistype":
            type_value(page, key, rng.choice(["", "abc", "-1e30", "1,000"]))
        case "preset":
            page.click(".chooser input:visible")
            page.get_by_role("option").first.wait_for()
            rng.choice(page.get_by_role("option").all()[:4]).click()
        case "pin":
            page.click("[data-action=pin]")
        case "tab":
            tabs = page.locator(".tabs [data-action=focus]:visible:not([data-value=sweep])").all()
            if tabs:
                rng.choice(tabs).dispatch_event("click")
        case "keys":
            page.evaluate("document.activeElement.blur()")
            page.keyboard.press(rng.choice(["ArrowLeft", "a", "p", "c", "Escape"]))


@browsing.each_lesson
def test_after_each_step_of_a_random_walk_the_link_reproduces_the_screen(visit, slug):
    rng = random.Random(slug)
    page, mirror = visit(f"{slug}?plot=heatmap"), visit(f"{slug}?plot=heatmap")
    for step in range(6):
        # A second action overtakes the first.
        with browsing.replies_held(page):
            for _ in range(rng.choice([1, 2])):
                act(page, rng)
                browsing.idle(page)
        settle(page)
        browsing.open_view(mirror, page.url)
        (*shown, controls), (*again, fresh) = on_screen(page), on_screen(mirror)
        assert shown == again, (step, page.url)
        marked = {key for key, value in controls.items() if value is None}
        assert {**controls, **{key: fresh[key] for key in marked}} == fresh, (step, page.url)
        assert not marked or page.locator("[data-notice=refused]").is_visible()

"""A lecturer's own deck, from the first slide added to the file that needs no network."""

from playwright.sync_api import expect

from dopascope_app import decks
from dopascope_app.decks import export, shelf
from tests.support import browsing
from tests.support.browsing import PHONE, PROJECTOR, set_value, settle, traces

SLIDES = "load('page/state.js').then((State) => State.deck.slides)"
MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    # A reply may move the dialog's buttons.
    settle(page)
    page.locator("#deck-dialog").get_by_role("button", name=name, exact=True).click()


def names(page):
    return page.locator("#deck-dialog .slides .name span")


def saved(page, name, path):
    settle(page)
    browsing.download(page, name).save_as(path)
    return path


def open_file(page, content, name="deck.toml"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.set_input_files("#deck-dialog [type=file]", file)


def on_slide(page, number):
    expect(page.locator("#slide-menu")).to_have_value(str(number))
    settle(page)


def shows_its_heading(page):
    heading = page.get_by_role("heading", name="Welcome")
    for size in (PHONE, PHONE[::-1], PROJECTOR):
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        expect(heading).to_be_visible()
        expect(heading).to_have_css("clip-path", "none")


def build(page):
    """Three lessons, in the order td, conditioning, maze, and then a title."""
    assert not [url for url in page.requested if "/js/deck/" in url]
    set_value(page, "discount", 0.9)
    browsing.open_decks(page)
    press(page, "Add this view")
    page.fill("#deck-dialog [name=name]", "Impatience")
    page.fill("#deck-dialog [name=question]", f"Is it $\\gamma^n$?\n**Guess** {MARKUP}")
    page.fill("#deck-dialog [name=notes]", "Ask the back row.")
    page.fill("#deck-dialog [name=answer]", "It is ")
    page.select_option("#deck-dialog [name=quote]", "cue burst: last trial")
    settle(page)
    page.click("#deck-dialog .slide-form summary")
    page.check("#deck-dialog input[value=trace_decay]")
    page.uncheck("#deck-dialog input[value=learning_rate]")
    for slug, count in (("conditioning", 2), ("maze", 3)):
        press(page, "Close")
        with browsing.updating(page):
            page.click(f".masthead a[href={slug}]")
        browsing.open_decks(page)
        press(page, "Add this view")
        expect(names(page)).to_have_count(count)
    press(page, "Add text")
    page.fill("#deck-dialog [name=text]", "# Welcome")
    settle(page)


def test_a_deck_is_built_reordered_saved_reopened_and_presented_offline(
    visit, open_offline, tmp_path, client
):
    page = visit("td?preset=figure-9-2&focus=traces")
    build(page)
    for _ in range(3):
        page.click("#deck-dialog [aria-current=true] .earlier")
    settle(page)
    page.locator("#deck-dialog .slides li").nth(3).drag_to(names(page).nth(2))
    order = ["A heading", "Impatience", "Policy evaluation", "Acquisition"]
    expect(names(page)).to_have_text(order)

    browsing.reload(page)
    browsing.open_decks(page)
    file = saved(page, "Save file", tmp_path / "deck.toml").read_bytes()
    kept = page.evaluate("JSON.stringify(localStorage)")
    damaged = file.replace(b"discount = 0.9", b"discount = 9").replace(b'"maze"', b'"maze')
    for content, causes in ((damaged, ["at most 1", "line"]), (file * 2000, ["at most 250 kB"])):
        open_file(page, content)
        for cause in causes:
            expect(page.locator("#deck-status .error")).to_contain_text(cause)
        expect(names(page)).to_have_text(order)
    assert page.evaluate("JSON.stringify(localStorage)") == kept

    page.evaluate(
        "() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }"
    )
    press(page, "Copy link")
    link = page.wait_for_function("() => window.copied").json_value()
    offline = saved(page, "Offline slides", tmp_path / "offline.html")
    handouts = [
        saved(page, name, tmp_path / f"{name}.html") for name in ("Handout", "With answers")
    ]
    press(page, "Present")
    on_slide(page, 1)
    slides = page.evaluate(SLIDES)
    shows_its_heading(page)
    page.close()

    fresh = visit("bees")
    browsing.open_decks(fresh)
    open_file(fresh, file)
    expect(names(fresh)).to_have_text(order)
    press(fresh, "Present")
    on_slide(fresh, 1)
    assert fresh.evaluate(SLIDES) == slides
    browsing.goto(fresh, link[:-20])
    expect(fresh.locator("[data-notice=deck]")).to_contain_text("cut short")
    browsing.open_decks(fresh)
    expect(names(fresh)).to_have_text(order)
    for _ in range(2):
        press(fresh, "New")
    browsing.goto(fresh, fresh.url.split("#")[0].split("?")[0] + "?focus=traces")
    browsing.open_decks(fresh)
    press(fresh, "Add this view")
    expect(names(fresh)).to_have_count(1)
    others = fresh.get_by_label("Your decks").locator("option")
    expect(others).to_have_text(["Your other decks", "My deck (4)"])
    fresh.close()

    page = visit(link, PROJECTOR)
    on_slide(page, 1)
    assert page.evaluate(SLIDES) == slides
    burst = follow_the_second_slide(page, client)
    page.close()

    present_offline(open_offline(offline), burst)
    for handout, has_answers in zip(handouts, (False, True), strict=True):
        page = open_offline(handout)
        expect(page.locator("article img")).to_have_count(3)
        text = page.inner_text("article")
        assert (f"It is {burst}" in text, "In animals" in text) == (has_answers, has_answers)
        assert "back row" not in text


def test_an_own_design_is_presented_without_a_warning_and_exported_with_its_pin(
    visit, open_offline, tmp_path
):
    page = visit("rivals?plot=heatmap&design=20A%2B@2&pin=design%3D10A%252B@2", PROJECTOR)
    browsing.open_decks(page)
    press(page, "Add this view")
    expect(page.locator("#deck-dialog [name=panel]")).to_have_value("training")
    page.fill("#deck-dialog [name=answer]", "With {{animls}}")
    files = [saved(page, name, tmp_path / f"{name}.html") for name in ("Offline slides", "Handout")]
    settle(page)
    doubt = "Slide 1 (Rivals): answer: there is no number 'animls' to quote; did you mean 'animals'"
    expect(page.locator("#deck-status")).to_contain_text(doubt)
    press(page, "Present")
    on_slide(page, 1)
    expect(page.locator("[data-panel=training]")).to_be_visible()
    expect(page.locator("[data-notice=panel]")).to_be_hidden()
    browsing.open_view(page, page.url.replace("?", "?focus=finding&", 1))
    expect(page.locator("[data-notice=panel]")).to_contain_text("no “Against the animals” panel")
    for file, part in zip(files, ("#settings", ".settings"), strict=True):
        pin = "Pinned, dotted or alongside: Design 10A+@2. Now: Design 20A+@2."
        expect(open_offline(file).locator(part)).to_contain_text(pin)


def test_a_handout_is_laid_out_for_paper_in_a_wide_window(open_offline, tmp_path):
    slides = [
        {"name": "Part 2", "text": "See [the lesson](td)."},
        {"name": "Steps", "lesson": "td", "panel": "mechanism"},
    ]
    handout = tmp_path / "handout.html"
    handout.write_text(export.page(decks.read({"preset": slides}), "answers"), encoding="utf-8")
    page = open_offline(handout, browsing.LAPTOP)
    page.locator("article img").evaluate("(image) => image.decode()")
    assert page.locator("article img").bounding_box()["width"] > 600
    page.emulate_media(media="print")
    expect(page.locator("article section").first).to_have_css("break-after", "avoid")
    ink = page.eval_on_selector("article p", "(text) => getComputedStyle(text).color")
    expect(page.locator("article a")).to_have_css("color", ink)


def follow_the_second_slide(page, client):
    def burst(discount):
        return f"{client.get(f'/api/td?discount={discount}').json['delta'][-1][19]:.3g}"

    page.keyboard.press("PageDown")
    on_slide(page, 2)
    expect(page.locator("#question")).to_contain_text(MARKUP)
    assert page.locator("#question :is(msup, strong, br)").count() == 3
    assert page.inner_text("#answer") == ""
    expect(page.locator(".controls [data-param=trace_decay]")).to_be_visible()
    expect(page.locator(".controls [data-param=learning_rate]")).to_be_hidden()
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page.locator("#answer")).to_have_text(f"It is {burst(0.9)}")
    set_value(page, "discount", 0.95)
    browsing.reload(page)
    expect(page.locator("#answer")).to_have_text(f"It is {burst(0.95)}")
    page.keyboard.press("n")
    expect(page.locator("#notes")).to_have_text("Ask the back row.")
    page.keyboard.press("n")
    browsing.unfold(page)
    set_value(page, "reward_total", 1)
    assert (page.inner_text("#question"), page.inner_text("#answer")) == ("", "")
    assert "Changed from “Impatience”" in page.inner_text("#departure")
    page.keyboard.press("PageDown")
    on_slide(page, 3)
    assert page.inner_text("#question") == "The rats turn at random. What is each junction worth?"
    return burst(0.9)


def present_offline(page, burst):
    def drawn():
        return sum(len(trace["y"]) for trace in traces(page, "traces"))

    shows_its_heading(page)
    page.keyboard.press("PageDown")
    set_up = drawn()
    assert page.inner_text("#answer") + page.inner_text(".caption") == ""
    page.keyboard.press("PageDown")
    page.wait_for_function("() => document.querySelector('#player [type=range]').value > 5")
    page.keyboard.press("PageDown")
    assert page.inner_text("#answer") == f"It is {burst}"
    assert drawn() > set_up
    for _ in range(6):
        page.keyboard.press("PageDown")
    expect(page.locator("#answer")).to_contain_text("In animals")


def test_a_copy_follows_its_edits_and_a_second_tab_never_interrupts_them(visit):
    page = visit("deck/td-solved/3", PROJECTOR)
    page.keyboard.press("d")
    press(page, "Edit a copy of the deck on show")
    expect(page.locator("#deck-dialog [name=name]")).to_have_value("A trial is a matrix")
    settle(page)
    other = page.context.new_page()
    browsing.goto(other, page.url.split("?")[0] + "?focus=traces")
    browsing.open_decks(other)
    other.evaluate("() => { Storage.prototype.setItem = () => (window.stored = true) }")
    with other.expect_response("**/api/deck"):
        page.fill("#deck-dialog [name=name]", "One matrix")
    expect(names(other).nth(2)).to_have_text("One matrix")
    press(page, "Close")
    expect(page.locator("#question h2")).to_have_text("One matrix")
    settle(other)
    assert not other.evaluate("window.stored")


def test_a_newcomer_follows_the_guided_start_on_a_phone(visit, site):
    page = visit("", PHONE)
    page.tap(".newcomer")
    for number, slide in enumerate(shelf.shipped()["start"].slides, start=1):
        on_slide(page, number)
        if slide.lesson:
            assert page.inner_text("#answer") == ""
            figure, dock = (page.locator(each).bounding_box() for each in (".plot", ".controls"))
            assert min(figure["y"] + figure["height"], dock["y"]) - figure["y"] >= PHONE[1] / 2
            page.tap("#onward")
            expect(page.locator("#onward")).to_have_text("Show answer")
            page.tap("#onward")
            expect(page.locator("#answer")).not_to_be_empty()
            assert not {"{", "…"} & set(page.inner_text("#answer"))
        if number == 3:
            set_value(page, "learning_rate", 0.1)
            assert f"ends at {1 - 0.9**40:.3f}" in page.inner_text("#answer")
            page.keyboard.press("q")
            assert browsing.scanned(page) == f"{site}/deck/start/3?learning_rate=0.1&stage=answer"
            page.keyboard.press("q")
        page.tap("#onward")
    expect(page.locator("#slide-menu")).to_have_count(0)
    expect(page.locator(".plot")).to_be_visible()


def test_only_the_live_page_tells_its_reader_to_click(visit, open_offline, tmp_path):
    expect(visit("td?focus=sweep").locator("[data-panel=sweep] .caption")).to_contain_text("Click")
    many = " / ".join(f"5{cue}+" for cue in "ABCDEFGHIJKLMN")
    slides = [
        {"name": "Sweep", "lesson": "td", "panel": "sweep"},
        {"name": "World", "lesson": "navigation", "panel": "world"},
        {"name": "Types", "lesson": "dopamine", "values": {"design": many}},
    ]
    handout = tmp_path / "handout.html"
    handout.write_text(export.page(decks.read({"preset": slides}), "answers"), encoding="utf-8")
    page = open_offline(handout)
    expect(page.locator("figcaption")).to_have_count(3)
    captions = " ".join(page.locator("figcaption").all_inner_texts()).lower()
    assert "of 14 types are shown" in captions
    assert "click" not in captions
    assert "menu" not in captions

"""A student alone: the mechanism, the glossary and the exercises."""

import json

import pytest
from playwright.sync_api import expect

from dopascope import td
from dopascope_app.figures.frames import format_number
from tests.literal.td import every_step
from tests.support import browsing
from tests.support.browsing import change, settle, stage
from tests.support.exercises import SHIPPED, WORKED_OUT

LOOKED_UP = {
    "λ": "Eligibility trace",
    "δ": "Prediction error",
    "reward prediction error": "Prediction error",
    "Reward-prediction errors?": "Prediction error",
    "RPEs": "Prediction error",
    "discount fac": "Discount",
    "step size": "Learning rate",
    "US": "Reward",
    "VTA": "Dopamine",
    "rescorla wagner": "Rescorla-Wagner (in the conditioning lesson)",
}

# The middle of the first place where an element's text has these letters.
WHERE = """([selector, letters]) => {
  for (const parent of $$(selector)) {
    const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const at = walker.currentNode.textContent.indexOf(letters);
      if (at < 0) continue;
      const range = new Range();
      range.setStart(walker.currentNode, at);
      range.setEnd(walker.currentNode, at + letters.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }
  }
}"""


def explained(page, selector, letters):
    page.touchscreen.tap(*page.evaluate(WHERE, [selector, letters]))
    box = page.locator("#term").bounding_box()
    assert 0 <= box["x"] <= browsing.PHONE[0] - box["width"]
    assert 0 <= box["y"] <= browsing.PHONE[1] - box["height"]
    name = page.inner_text("#term > b")
    page.keyboard.press("Escape")
    return name


def test_the_mechanism_shows_the_literal_loops_numbers_at_every_step(visit):
    params = td.Parameters(discount=0.9, stimulus_amplitude=1.2)
    literal = every_step(params, [True] * 10)[9]
    page = visit("td?discount=0.9&stimulus_amplitude=1.2&focus=traces&trial=60")
    with browsing.updating(page):
        page.click("[data-action=focus][data-value=mechanism]")
    assert "trial=60" not in page.url
    page.fill("#player [type=number]", "1")
    for t in range(params.steps)[params.active]:
        now, lag = {name: table[t] for name, table in literal.items()}, max(t - params.cue_step, 0)
        old, change, cue = (now[name][lag] for name in ("weights", "change", "features"))
        expected = [now["delta"], now["reward"], 0.9, now["next_value"], now["value"]]
        expected += [old + change, old, 0.4, now["delta"], cue]
        shown = page.locator("[data-panel=mechanism] .formula:nth-child(-n+2) b")
        assert shown.all_inner_texts() == [format_number(each) for each in expected]
        bars = {trace.get("name"): trace["y"] for trace in browsing.traces(page, "mechanism")}
        assert bars["w"] == pytest.approx(now["weights"][:25], abs=1e-4)
        assert bars["change"] == pytest.approx(now["change"][:25], abs=1e-4)
        page.keyboard.press("ArrowRight")

    with browsing.updating(page):
        page.click("[data-action=focus][data-value=matrices]")
    page.fill("#player [type=number]", "3")
    power = browsing.traces(page, "matrices")[1]["z"]
    stay, move = 1 - params.effective_rate, 0.9 * params.effective_rate
    assert power[1][:5] == pytest.approx([0, stay**2, 2 * stay * move, move**2, 0], abs=1e-4)
    browsing.open_view(page, "td?focus=matrices&present=true")
    assert page.errors == []


def test_terms_symbols_and_settings_explain_themselves_on_a_phone(visit):
    page = visit("td?focus=traces", browsing.PHONE)
    page.wait_for_function("() => CSS.highlights.has('term')")
    late = [i for i, url in enumerate(page.requested) if "/learn/" in url or "/guide" in url]
    assert min(late) > next(i for i, url in enumerate(page.requested) if "/live/" in url)

    assert explained(page, "#question", "error") == "Prediction error"
    assert explained(page, ".plot", "Δv") == "Change in prediction"
    assert explained(page, ".formula", "γ") == "Discount"
    assert explained(page, ".featured .label", "Learning") == "Learning rate ε"
    assert "focus=traces" in page.url

    page.tap("[data-action=learn]")
    page.wait_for_selector("#learn-dialog math")
    settle(page)
    assert explained(page, "#learn-dialog .reading", "reward") == "Reward"
    page.tap("#learn-dialog button:text('Glossary')")
    for typed, name in LOOKED_UP.items():
        page.fill("#learn-dialog input", typed)
        assert page.inner_text("#learn-dialog dt >> nth=0").startswith(name), typed
    page.tap("#learn-dialog button:text('Explanation')")
    page.tap("#learn-dialog a:text('Halve the learning rate')")
    page.wait_for_url("**learning_rate=0.2**")


def at_exercise(page):
    page.wait_for_selector("#exercise")
    settle(page)


def answer(page, guess=None):
    if guess is not None:
        page.fill("#exercise input", str(guess))
    with page.expect_response("**/check"):
        page.click("#exercise .primary")
    page.wait_for_selector("#exercise[aria-busy=false]")
    return page.get_attribute("#exercise", "data-verdict")


@browsing.each_lesson
def test_every_shipped_exercise_rejects_a_wrong_answer_and_accepts_the_right_one(visit, slug):
    page = visit(f"deck/{slug}-exercises?plot=heatmap")
    for number, slide in enumerate(each for each in SHIPPED if each["lesson"] == slug):
        if number:
            page.keyboard.press("PageDown")
        page.wait_for_selector(
            f"#question:has-text({json.dumps(slide['question'][:25], ensure_ascii=False)})"
        )
        at_exercise(page)
        solution = slide["exercise"].get("solution")
        right, wrong = (None, None) if solution else WORKED_OUT[slide["name"]]
        assert answer(page, wrong) == "wrong"
        assert slide["exercise"]["hint"] in page.inner_text("#exercise .feedback")
        assert stage(page) == ("play" if solution else "question")
        if solution:
            change(page, {key: str(value) for key, value in solution.items()})
        assert answer(page, right) == "right"
        page.wait_for_selector("#answer:not(:empty)")
        assert "{{" not in page.inner_text("#answer")


def test_a_stuck_student_gets_the_run_and_progress_survives_a_reload(visit, site):
    page = visit("deck/td-exercises/2", browsing.PHONE)
    at_exercise(page)
    assert answer(page, "minus two") == "refused"
    assert [answer(page, 0), stage(page)] == ["wrong", "question"]
    assert [answer(page, 2), stage(page)] == ["wrong", "answer"]
    assert "The run gives −2." in page.inner_text("#exercise")

    page.goto(f"{site}/deck/td-exercises/3")
    at_exercise(page)
    with browsing.updating(page):
        change(page, {"trials": "100"})
    assert answer(page) == "refused"
    with browsing.updating(page):
        page.click("[data-action=reset]")
    assert stage(page) == "play"
    assert not page.is_visible("#exercise .feedback > b")
    assert [answer(page), answer(page)] == ["wrong", "wrong"]
    with browsing.updating(page):
        page.click("#exercise button:text('Show a solution')")
    assert answer(page) == "right"

    def standings():
        browsing.goto(page, f"{site}/td")
        page.click("[data-action=learn]")
        page.wait_for_selector("#learn-dialog math")
        page.click("#learn-dialog button:text('Exercises')")
        page.wait_for_selector(".exercises")
        return page.locator(".exercises span").all_inner_texts()[:3]

    assert standings() == ["", "Not solved yet", "✓ Solved"]
    later = '{"version":2,"kept":true}'
    page.evaluate("(text) => localStorage.setItem('dopascope.progress', text)", later)
    page.click(".exercises a >> nth=0")
    at_exercise(page)
    assert answer(page, 3) == "right"
    assert page.evaluate("localStorage.getItem('dopascope.progress')") == later


def test_an_author_writes_an_exercise_in_the_browser_and_it_is_checked(visit):
    page = visit("td?reward_total=3&focus=traces", browsing.PROJECTOR)
    browsing.open_decks(page)
    page.click("#deck-dialog button:text-is('Add this view')")
    page.fill("#deck-dialog [name=question]", "How large is the burst?")
    page.select_option(".exercise-editor [name=kind]", "goal")
    assert page.is_visible(".exercise-editor .notice")
    page.fill(".exercise-editor [name=at_least]", "1")
    expect(page.locator(".doubts")).to_contain_text("met from the start")
    page.fill(".exercise-editor [name=at_least]", "")
    page.fill(".exercise-editor [name=at_most]", "1")
    change(page, {"discount": "0.9"})
    expect(page.locator(".doubts")).to_be_hidden()
    settle(page)
    page.click(".exercise-editor button")
    assert page.inner_text(".exercise-editor .hint") == "Solution: Discount γ 0.9"
    page.select_option(".exercise-editor [name=kind]", "predict")
    page.fill(".exercise-editor [name=tolerance]", "0.05")
    page.fill(".exercise-editor [name=hint]", "It is the **whole** reward.")
    browsing.reload(page)
    browsing.open_decks(page)
    page.click("#deck-dialog button:text-is('Present')")
    at_exercise(page)
    assert answer(page, 2.9) == "wrong"
    assert page.inner_text("#exercise strong") == "whole"
    assert answer(page, 3) == "right"
    page.keyboard.press("PageUp")
    assert "3" not in page.inner_text("#exercise") + page.input_value("#exercise input")
    assert answer(page, 3) == "right"


# The check of a goal gets its reply only when `overtaken()` is called.
HOLD_A_REVIEW = """() => {
  const ask = fetch;
  window.fetch = async (path, how) => {
    const response = await ask(path, how);
    const isOfGoal = path === "api/deck/choices" && how.body.includes("at_least");
    if (isOfGoal) await new Promise((pass) => (window.overtaken = pass));
    return response;
  };
}"""


def test_a_late_reply_brings_back_no_doubt_that_the_author_has_settled(visit):
    page = visit("td?reward_total=3&focus=traces", browsing.PROJECTOR)
    browsing.open_decks(page)
    page.click("#deck-dialog button:text-is('Add this view')")
    page.select_option(".exercise-editor [name=kind]", "goal")
    page.evaluate(HOLD_A_REVIEW)
    page.fill(".exercise-editor [name=at_least]", "1")
    page.wait_for_function("() => 'overtaken' in window")
    page.select_option(".exercise-editor [name=kind]", "predict")
    settle(page)
    page.evaluate("overtaken()")
    settle(page)
    assert page.is_hidden(".doubts")


def test_a_switch_and_the_option_in_use_explain_themselves(visit):
    page = visit("conditioning?model=kalman", browsing.PHONE)
    page.wait_for_function("() => CSS.highlights.has('term')")
    page.tap("[data-param=model] .label")
    expect(page.locator("#term")).to_contain_text("how unsure it is")
    browsing.open_view(page, "td?focus=mechanism")
    page.wait_for_function("() => [...CSS.highlights.get('term')].some((r) => !r.collapsed)")
    page.tap("[data-param=derivation] .label")
    expect(page.locator("#term")).to_contain_text("squared error")
    assert "derivation" not in browsing.link(page)

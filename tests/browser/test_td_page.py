import numpy as np
import pytest
from playwright.sync_api import expect

from dopascope import td
from tests.support import browsing
from tests.support.browsing import full_link, set_value, settle, traces, type_value, updating


def shown_delta(page):
    return [trace["y"] for trace in traces(page, "traces") if trace["name"] == "δ"][1]


def test_the_dashboard_opens_on_four_figures_and_nothing_to_upload_them_with(visit):
    page = visit("", draw=True)
    names = page.eval_on_selector_all("[data-figure]", "(all) => all.map((p) => p.dataset.figure)")
    assert names == ["surface", "traces", "dopamine", "analytic"]
    assert page.evaluate("document.documentElement.scrollHeight") <= browsing.LAPTOP[1]
    assert page.locator(".modebar-btn").count() == 0
    assert not page.evaluate("$$('.plot').some((plot) => plot._context.showSendToCloud)")
    np.testing.assert_allclose(
        traces(page, "surface")[0]["z"], td.simulate(td.Parameters()).delta, atol=1e-4
    )
    page.click("[data-action=details][data-value=analytic]")
    expect(page.locator("#details-text math").first).to_be_visible()


def test_typed_values_reach_the_figures_and_the_link_but_not_the_history(visit):
    page = visit("td?focus=traces")
    entries = page.evaluate("history.length")
    set_value(page, "learning_rate", "1e-3")
    set_value(page, "discount", 0)
    set_value(page, "reward_end", 240)
    expect(page.locator("[data-param=learning_rate] input").first).to_have_value("1e-3")
    run = td.simulate(td.Parameters(learning_rate=0.001, discount=0, reward_end=240))
    np.testing.assert_allclose(shown_delta(page), run.delta[-1], atol=1e-4)
    assert page.evaluate("history.length") == entries
    again = visit(page.url)
    expect(again.locator("[data-param=learning_rate] input").first).to_have_value("0.001")
    assert shown_delta(again) == shown_delta(page)


def test_a_bad_value_is_explained_and_the_figure_stays(visit):
    page = visit("td?focus=traces&discount=9&seed=4")
    expect(page.locator("[data-notice=link]")).to_contain_text("Discount γ")
    before = shown_delta(page)
    type_value(page, "learning_rate", "fast")
    expect(page.locator("[data-notice=refused]")).to_contain_text("Learning rate ε needs a number")
    settle(page)
    assert shown_delta(page) == before
    assert "learning_rate=0.4&" in full_link(page)
    assert "seed=4" in full_link(page)
    set_value(page, "learning_rate", 0.1)
    expect(page.locator("[data-notice=refused]")).to_have_count(0)


def test_a_time_returns_when_the_step_that_displaced_it_does(visit):
    page = visit("td?focus=traces")
    browsing.unfold(page)
    set_value(page, "time_step", 7)
    assert "stimulus_time=98&" in full_link(page)
    set_value(page, "time_step", 5)
    assert "stimulus_time=100&" in full_link(page)


def test_the_player_needs_no_request(visit):
    page = visit("td?trial=1")
    page.requested.clear()
    page.keyboard.press("Space")
    expect(page.locator("#player [type=number]")).not_to_have_value("1")
    page.keyboard.press("Space")
    page.locator("#player [type=range]").fill("29")
    page.click("#player .forward")
    settle(page)
    np.testing.assert_allclose(shown_delta(page), td.simulate(td.Parameters()).delta[29], atol=1e-4)
    assert "trial=30" in page.url
    assert page.requested == []


def test_a_drag_on_a_slow_network_repaints_and_ends_on_the_last_value(visit):
    page = visit("td?focus=heatmap")
    with browsing.replies_held(page), browsing.holding(page, "learning_rate") as move:
        for share in (0.1, 0.2, 0.3):
            move(share)
            browsing.idle(page)
        # The slider has left this reply's value behind, and the next reply is still on its way.
        before = page.get_attribute("html", "data-updates")
        browsing.pass_reply(page)
        expect(page.locator("html")).not_to_have_attribute("data-updates", before)
    settle(page)
    rate = float(page.locator("[data-param=learning_rate] input").first.input_value())
    assert rate > 0.7
    expected = td.simulate(td.Parameters(learning_rate=rate)).delta
    np.testing.assert_allclose(traces(page, "heatmap")[0]["z"], expected, atol=1e-4)


def test_a_run_too_slow_for_a_drag_updates_on_release(visit):
    page = visit("td?focus=traces&trials=10000")
    with browsing.latency(page, 700):
        set_value(page, "learning_rate", 0.3)
    page.requested.clear()
    with updating(page), browsing.replies_held(page):
        with browsing.holding(page, "learning_rate") as move:
            for share in (0.1, 0.2, 0.3):
                move(share)
                browsing.idle(page)
            assert page.requested == []
        expect(page.locator("#panels")).to_have_attribute("aria-busy", "true")
    rate = page.locator("[data-param=learning_rate] input").first.input_value()
    assert float(rate) > 0.6
    assert f"learning_rate={rate}&" in full_link(page)


@pytest.mark.parametrize("present", [0, 1])
def test_a_preset_brings_its_own_control_into_view(visit, present):
    page = visit(f"td?preset=traces&focus=traces&present={present}")
    set_value(page, "trace_decay", 0.5)
    assert "trace_decay=0.5&" in full_link(page)
    expect(page.locator("[data-param=seed]")).to_be_hidden()


def test_the_reward_window_is_one_slider_that_keys_can_move(visit):
    page = visit("td?focus=traces")
    with updating(page):
        page.get_by_role("slider", name="Reward start").press("ArrowLeft")
    assert "reward_start=175&reward_end=220" in full_link(page)


def test_phones_and_browsers_without_webgl_get_the_heat_map(visit, playwright):
    expect(visit("td", browsing.PHONE).locator("[data-figure=heatmap]")).to_be_visible()
    with browsing.launch(playwright, "--disable-3d-apis") as plain:
        page = visit("td?focus=surface", using=plain, draw=True)
        assert traces(page, "heatmap")[0]["type"] == "heatmap"


def test_copy_link_works_without_the_clipboard_api(visit):
    page = visit("td?focus=traces&seed=7")
    page.evaluate(
        """() => {
          Object.defineProperty(navigator, "clipboard", { value: undefined });
          addEventListener("copy", () => (window.copied = document.activeElement.value));
        }"""
    )
    # The button would soon take its own name back.
    browsing.stop_timers(page)
    page.click(".masthead [data-action=copy]")
    expect(page.locator(".masthead [data-action=copy]")).to_have_text("Copied")
    assert page.evaluate("window.copied") == page.url


COUNT_CONTEXTS = """
const made = (window.contexts = new Set());
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  const context = getContext.call(this, kind, ...rest);
  if (context && kind.includes("webgl")) made.add(context);
  return context;
};
"""


@pytest.mark.slow
def test_updates_and_view_changes_leak_no_webgl_context(visit):
    page = visit("td?focus=traces&trials=3&time_step=20")
    page.evaluate(f"() => {{ {COUNT_CONTEXTS} }}")
    page.evaluate(
        """async () => {
          const State = await load("page/state.js");
          const change = (values) => new Promise((drawn) => {
            new MutationObserver((_, self) => (self.disconnect(), drawn()))
              .observe(document.documentElement, { attributeFilter: ["data-updates"] });
            State.set(values);
          });
          for (let i = 0; i < 25; i++) {
            await change(i % 2 ? { focus: "traces" } : { focus: "surface", plot: "heatmap" });
            await change({ focus: "surface", plot: "surface" });
          }
          for (let i = 1; i <= 200; i++) await change({ learning_rate: String(i / 250) });
        }"""
    )
    assert page.evaluate("contexts.size") >= 25
    assert page.evaluate("[...contexts].filter((context) => !context.isContextLost()).length") == 1

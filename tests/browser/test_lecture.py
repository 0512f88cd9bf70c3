"""Comparing, sharing and exporting, on every lesson."""

import json
import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from dopascope_app import course, query
from tests.support import browsing, queries
from tests.support.browsing import export, figures, serious_findings, set_value, updating

LESSONS = course.load()
MARKUP = "<img src=x><b>bold</b>"


@browsing.each_lesson
def test_a_lesson_exports_travels_by_link_and_is_accessible(visit, open_offline, tmp_path, slug):
    """In one visit, since opening a page takes longer than any of these."""
    page = visit(slug, permissions=browsing.CLIPBOARD)
    check_the_exported_file_draws_and_plays_offline(page, open_offline, tmp_path)
    page.keyboard.press("Escape")
    check_accessible_in_both_themes(page)
    check_a_pinned_view_travels_by_link_and_by_qr_code(page, visit, slug)


def check_accessible_in_both_themes(page):
    browsing.unfold(page)
    assert serious_findings(page) == []
    page.click("[data-action=theme]")
    assert serious_findings(page) == []
    assert all(caption.strip() for caption in page.locator(".caption:visible").all_inner_texts())


def check_a_pinned_view_travels_by_link_and_by_qr_code(page, visit, slug):
    values = query.as_texts(LESSONS[slug].parameters())
    key = next(
        k for k in queries.main_sliders(LESSONS[slug], values) if re.search("rate|discount", k)
    )
    with updating(page):
        page.click("[data-action=pin]")
    set_value(page, key, float(values[key]) / 2)
    expect(page.locator("[data-notice=pin]")).to_contain_text(
        LESSONS[slug].parameters.model_fields[key].title
    )
    link = browsing.copied_link(page)
    page.click("[data-action=share]")
    expect(page.locator("#loopback")).to_be_visible()
    assert browsing.scanned(page) == link
    assert figures(visit(link)) == figures(page)


def check_the_exported_file_draws_and_plays_offline(page, open_offline, tmp_path):
    file = tmp_path / "view.html"
    file.write_bytes(export(page, "html,").read_bytes())
    offline = open_offline(file)
    offline.wait_for_selector(".js-plotly-plot")
    browsing.idle(offline)
    assert figures(offline) == figures(page)
    if page.locator("#player").is_visible():
        browsing.stop_the_clock(offline)
        offline.click("#player .play")
        browsing.advance(offline, seconds=1)
        assert figures(offline) != figures(page)
    offline.close()


def test_exports_follow_the_view(visit, client):
    page = visit("td?focus=surface&learning_rate=0.25")
    assert Image.open(export(page, "png,surface")).size == (2560, 1440)
    expect(page.locator("[data-value='svg,surface']")).to_be_disabled()
    page.keyboard.press("Escape")
    for key, label in (("plot", "Map"), ("quantity", "v")):
        with updating(page):
            page.locator(f"[data-param={key}]").get_by_text(label, exact=True).click()
    assert "plot=heatmap" in page.url
    assert "quantity=value" in page.url
    picture = ElementTree.parse(export(page, "svg,surface"))
    assert not picture.findall(".//{*}image")
    assert len(picture.findall(".//{*}path")) > 50
    assert "v" in [text.text for text in picture.findall(".//{*}text")]
    assert (
        json.loads(export(page, "json,").read_text())
        == client.get("/api/td?learning_rate=0.25").json
    )
    assert export(page, "csv,").read_bytes() == client.get("/api/td.csv?learning_rate=0.25").data
    assert "learning_rate=0.25," in export(page, "py,").read_text()


def test_a_slide_embeds_in_a_course_page(visit, site, tmp_path):
    page = visit("td?focus=traces")
    course_page = tmp_path / "course.html"
    course_page.write_text(
        page.evaluate('load("page/share.js").then((share) => share.embedCode())')
    )
    page.goto(course_page.as_uri())
    page.requested.remove(course_page.as_uri())
    expect(page.frame_locator("iframe").locator(".present [data-figure=traces]")).to_be_visible()


@pytest.mark.parametrize("slug", ["conditioning", "dopamine"])
def test_markup_in_a_group_name_stays_text(visit, slug):
    page = visit(f"{slug}?{query.write({'design': '<b>x</b>: 5A+ | A? ; <i>y</i>: 5A- | A?'})}")
    assert page.locator("[data-notice]").count() == 0
    assert "<b>x</b>" in "".join(page.locator(".plot text").all_text_contents())
    assert page.locator("#panels :is(b, i, tspan[style*=bold]):text-is('x')").count() == 0


def test_markup_in_a_preset_stays_text(visit, serve, tmp_path):
    file = tmp_path / "presets.toml"
    texts = "".join(
        f"{key} = '</script>{MARKUP}'\n" for key in ("name", "question", "answer", "about")
    )
    file.write_text(f"[[preset]]\nlesson = 'td'\n{texts}")
    with serve(workers=1, presets=file) as server:
        page = visit(f"{server.url}/td?focus=traces")
        page.click(".chooser input:visible")
        with updating(page):
            page.get_by_role("option", name=MARKUP).click()
        page.click("[data-action=reveal]")
        for part in ("#about", "#question", "#answer"):
            expect(page.locator(part)).to_have_text(f"</script>{MARKUP}")
        assert page.locator("#page img").count() == 0

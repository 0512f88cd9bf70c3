"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from docs import make_reference
from dopascope_app import course
from dopascope_app.cli import main
from dopascope_app.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.stem for page in pages])


@pages_with("python")
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": __name__}
    for code in blocks(page, "python"):
        exec(compile(code, str(page), "exec"), names)


@pages_with("toml")
def test_preset_examples_load(page, tmp_path):
    (tmp_path / "presets.toml").write_text("".join(blocks(page, "toml")), encoding="utf-8")
    assert course.load(tmp_path / "presets.toml") != course.load()


def test_run_and_api_examples_work(client):
    text = "".join(block for page in PAGES for block in blocks(page, "sh"))
    commands = re.findall(r"^dopascope ((?:run|sweep) .*?)(?: > .*)?$", text, re.MULTILINE)
    addresses = re.findall(r"^curl .*localhost:8050(/[^']*)", text, re.MULTILINE)
    assert commands
    assert addresses
    for command in commands:
        assert CliRunner().invoke(main, shlex.split(command, comments=True)).exit_code == 0, command
    for address in addresses:
        assert client.get(address).status_code == 200, address


def links(page):
    """The file and the heading of each link within the repository."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / (name or page.name)).resolve(), heading) for name, heading in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_resolve():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for target, heading in links(page):
            assert target.exists(), f"{page.name} links to {target}"
            assert not heading or heading in anchors(target), f"{page.name} links to #{heading}"


def test_every_page_is_within_two_links_of_the_readme():
    near = {PAGES[0].resolve(), *(target for target, _ in links(PAGES[0]))}
    reached = {target for page in near if page.suffix == ".md" for target, _ in links(page)}
    assert {page.resolve() for page in PAGES} <= near | reached


def test_the_parameter_reference_is_current():
    assert make_reference.TARGET.read_text(encoding="utf-8") == make_reference.reference()


def test_every_setting_is_documented():
    text = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert all(f"`DOPASCOPE_{name.upper()}`" in text for name in Settings.model_fields)

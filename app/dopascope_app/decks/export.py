"""A deck as one HTML file that needs no server: to present, or to print."""

import base64
import re
from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import quote

import orjson

from dopascope_app import live, prose, query, words
from dopascope_app.decks.deck import Deck
from dopascope_app.decks.slide import WORDS, Slide
from dopascope_app.exports import embedded_json
from dopascope_app.figures import palette
from dopascope_app.release import ASSETS, style_sheet, whole_plotly

# Each form's script, and the words that its file holds.
FORMS = {
    "offline": ("offline.js", WORDS),
    "handout": ("handout.js", ("text", "question")),
    "answers": ("handout.js", ("text", "question", "answer", "about")),
}
# From a file, such a link leads nowhere.
_LINK_TO_SERVER = re.compile(r'<a href="(?![a-zA-Z]+:)[^"]*"')
_PAGE = """<!DOCTYPE html>
<html lang="en" data-theme="light">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<noscript>This file needs JavaScript to draw its figures.</noscript>
<script id="deck" type="application/json">{deck}</script>
<script>{plotly}</script>
<script type="importmap">{modules}</script>
<script type="module">import "{script}";</script>
</body>
</html>
"""


def page(deck: Deck, form: str) -> str:
    """`form` is `offline`, `handout`, or `answers` for a handout with them."""
    script, shown = FORMS[form]
    saved = {
        "title": deck.title,
        "answers": "answer" in shown,
        "look": palette.LOOK,
        "slides": [_slide(each, shown, solid=form == "offline") for each in deck.slides],
    }
    return _PAGE.format(
        title=escape(deck.title),
        style=style_sheet().decode(),
        deck=embedded_json(saved).decode(),
        plotly=whole_plotly().decode().replace("</script", "<\\/script"),
        modules=_import_map(),
        script=script,
    )


def _slide(slide: Slide, shown: tuple[str, ...], *, solid: bool) -> dict[str, Any]:
    saved: dict[str, Any] = {"name": slide.entry.name, "trial": slide.values.get("trial")}
    numbers: dict[str, str] = {}
    html = {}
    if lesson := slide.lesson:
        request = query.read(lesson, slide.values)
        run = lesson.simulate(request.params)
        numbers = words.numbers(run)
        inherited = words.of_preset(lesson.preset(request.view.preset), run)
        html = {key: escape(getattr(inherited, key, "")) for key in shown}
        panel = lesson.panel_in_focus(request.view.focus, run)
        # The map is for paper, and for a computer without WebGL.
        plots = {"flat": "heatmap"}
        if solid and panel.flat_name and not request.view.flat:
            plots["solid"] = "surface"
        for name, plot in plots.items():
            view = request.view.replace(focus=panel.name, plot=plot, preset="")
            body = live.render(lesson, replace(request, view=view), {}, hints=False)
            saved[name] = base64.b64encode(body).decode()
        if lesson.editor:
            saved["design"] = slide.values[lesson.editor.name]
        saved["settings"] = [
            worded
            for key, worded in words.not_default(lesson, run.params).items()
            if not (lesson.editor and key == lesson.editor.name)
        ]
    html |= {key: prose.render(text, numbers) for key, text in slide.texts.items() if key in shown}
    if "answer" in shown and (solution := _solution(slide)):
        html["answer"] = solution
    return saved | {"html": {key: _LINK_TO_SERVER.sub("<a", text) for key, text in html.items()}}


def _solution(slide: Slide) -> str:
    """A goal's answer is true of the settings that reach it, and a file has no sliders."""
    lesson, exercise = slide.lesson, slide.exercise
    if not (lesson and exercise and exercise.solution):
        return ""
    solved = exercise.solved(lesson, query.read_parameters(lesson, slide.values))
    settings = escape(words.listed(solved, exercise.solution))
    answer = prose.render(slide.texts["answer"], words.numbers(lesson.simulate(solved)))
    return f"<p>One solution: {settings}.</p>{answer}"


def _import_map() -> str:
    """A module in a data: address can only import by bare name."""
    paths = [*sorted(ASSETS.glob("js/view/*.js")), *(ASSETS / "js/deck/file").glob("*.js")]
    sources = {p.name: re.sub(r'from "[./a-z]*/', 'from "', p.read_text("utf-8")) for p in paths}
    imports = {
        name: f"data:text/javascript;charset=utf-8,{quote(s)}" for name, s in sources.items()
    }
    return orjson.dumps({"imports": imports}).decode()

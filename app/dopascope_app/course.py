"""The lessons as one server offers them: ours, with the host's own presets added."""

from functools import partial
from pathlib import Path
from typing import Any

from dopascope_app import decks, lessons
from dopascope_app.decks.slide import Slide
from dopascope_app.lesson import AnyLesson, Preset
from dopascope_app.settings import SetupError

Course = dict[str, AnyLesson]


def load(presets: Path | None = None) -> Course:
    """`presets` is a deck. Each of its views also joins its lesson's list of experiments."""
    course = {slug: lessons.load(slug) for slug in lessons.SLUGS}
    try:
        slides = decks.load(presets, unique_names=True).slides if presets else ()
    except decks.DeckError as error:
        raise SetupError(str(error)) from None
    for slide in slides:
        if slug := slide.entry.lesson:
            course[slug] = course[slug].with_presets(_preset(slide))
    return course


def _fixed(answer: str, run: object) -> str:
    return answer


def _preset(slide: Slide) -> Preset[Any]:
    entry, values = slide.entry, dict(slide.values)
    values.pop("preset", None)
    return Preset(
        entry.name,
        "\n\n".join(filter(None, (entry.text, entry.question))),
        partial(_fixed, entry.answer),
        values,
        entry.about,
        panel=values.pop("focus", "") if entry.panel else "",
        control=next(iter(entry.controls or ()), ""),
        free=slide.free,
        markdown=True,
    )

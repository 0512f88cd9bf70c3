"""A whole deck: read with all of its mistakes at once, and described for the page."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any

from dopascope.parameters import ParameterError
from dopascope_app import lessons, query, sweeps, words
from dopascope_app.decks import files, slide
from dopascope_app.decks.files import VERSION, DeckError, Document
from dopascope_app.decks.slide import Slide
from dopascope_app.lesson import AnyLesson, key_of

# However small a slide's run is, it takes this share of the largest light run's time.
_LEAST_WORK = 0.1


@dataclass(frozen=True)
class Deck:
    title: str
    slides: tuple[Slide, ...]

    def document(self) -> Document:
        return {"version": VERSION, "title": self.title, "preset": list(map(_table, self.slides))}

    def to_toml(self) -> str:
        return files.write(self.document())

    def link(self, address: str = "http://localhost:8050") -> str:
        """The whole deck as one link to the Dopascope at `address`."""
        return f"{address.rstrip('/')}/#slides={files.pack(self.to_toml())}"

    def doubts(self) -> list[str]:
        """What would not show as its author meant. This runs every slide."""
        return [
            _about(number, each.entry.name, doubt)
            for number, each in enumerate(self.slides, start=1)
            for doubt in each.doubts()
        ]

    def work(self) -> float:
        """Of running every slide, in the units of `query.weight`."""
        total = 0.0
        for each in self.slides:
            if lesson := each.lesson:
                request = query.read(lesson, each.values)
                runs = filter(None, (request.params, request.pinned))
                total += _LEAST_WORK + sum(query.weight(lesson, run) for run in runs)
                if each.exercise and each.exercise.solution:
                    total += query.weight(lesson, each.exercise.solved(lesson, request.params))
                total += sweeps.BUDGET * query.shows_heavy_panel(lesson, request)
        return total

    def describe(self) -> dict[str, Any]:
        """For the page's scripts."""
        slides = [
            {
                "name": each.entry.name,
                "lesson": each.entry.lesson,
                "values": each.values,
                "controls": each.entry.controls,
                "free": each.free,
                "exercise": each.entry.exercise,
                "html": {key: prose.html for key, prose in each.prose.items()},
            }
            for each in self.slides
        ]
        text = files.write(document := self.document())
        return {"slides": slides, "document": document, "file": text, "packed": files.pack(text)}


def load(path: str | Path, *, unique_names: bool = False) -> Deck:
    """The deck in a TOML file. `DeckError` lists all of its mistakes, by line or by entry.

    With `unique_names`, a slide may share no name with another experiment of its lesson.
    """
    try:
        deck = read(Path(path).read_bytes(), inf, inf, unique_names=unique_names)
        return replace(deck, title=deck.title or Path(path).stem)
    except OSError as error:
        raise DeckError(f"{path}: {error.strerror}") from None
    except DeckError as error:
        raise DeckError(*(f"{path}: {mistake}" for mistake in error.mistakes)) from None


def read(
    source: bytes | Document,
    most_slides: float = inf,
    most_work: float = 0,
    *,
    unique_names: bool = False,
) -> Deck:
    """A deck with mistakes has its doubts reported with them, if that is at most `most_work`."""
    document, mistakes = files.parse(source) if isinstance(source, bytes) else (source, [])
    version, title, tables = _head(document, mistakes)
    if len(tables) > most_slides:
        raise DeckError(f"This deck has {len(tables):,} slides, and the limit is {most_slides}.")
    slides, taken = {}, {(slug, "") for slug in lessons.SLUGS}
    for number, table in enumerate(tables, start=1):
        if table is not None:
            found, errors = slide.read(table, version)
            if found and found.lesson and unique_names:
                key = key_of(found.entry.name)
                if found.lesson.preset(key) or (found.entry.lesson, key) in taken:
                    errors.append(ParameterError("name", "should be a new name in this lesson"))
                taken.add((found.entry.lesson, key))
            mistakes += [_about(number, table.get("name", "unnamed"), each) for each in errors]
            if found:
                slides[number] = found
    deck = Deck(title, tuple(slides.values()))
    if not mistakes:
        return deck
    if deck.work() <= most_work:
        for number, each in slides.items():
            mistakes += [_about(number, each.entry.name, doubt) for doubt in each.doubts()]
    raise DeckError(*mistakes)


def _head(document: Document, mistakes: list[str]) -> tuple[int, str, list[Any]]:
    version, title = document.get("version", 1), document.get("title", "")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise DeckError(
            f"This deck is of version {str(version)[:20]!r}, and this Dopascope reads 1 to "
            f"{VERSION}. A later version needs a later Dopascope."
        )
    if not isinstance(title, str):
        mistakes.append("title: should be text in quotes")
    tables = document.get("preset", [])
    unknown = [key[:60] for key in document if key not in ("version", "title", "preset")]
    if not (isinstance(tables, list) and all(isinstance(each, dict | None) for each in tables)):
        tables, unknown = [], [*unknown, "preset in another form"]
    if unknown:
        mistakes.append(
            f"start each entry with the line [[preset]]; found {', '.join(unknown[:9])}"
        )
    return version, str(title), tables


def _about(number: int, name: object, error: Exception) -> str:
    return f"preset {number} ({str(name)[:60]}): {error}"


def _table(each: Slide) -> dict[str, Any]:
    """Its values are written as a short link's are, so that no later default can change them."""
    table = each.entry.model_dump(exclude_defaults=True, exclude={"values", "panel", "exercise"})
    if lesson := each.lesson:
        values = query.shortened(lesson, each.values)
        for key in _idle(lesson, each.values):
            del values[key]
        if panel := values.pop("focus", ""):
            table["panel"] = panel
        table["values"] = {key: _typed(value) for key, value in values.items()}
    else:
        table["text"] = each.entry.text
    return table | each.entry.model_dump(exclude_defaults=True, include={"exercise"})


def _idle(lesson: AnyLesson, values: Mapping[str, str]) -> list[str]:
    """The idle keys that were left untouched."""
    params, fields = query.read_parameters(lesson, values), lesson.parameters.model_fields
    idle = words.idle_keys(lesson, params)
    return [key for key in idle if key in values and getattr(params, key) == fields[key].default]


def _typed(value: str) -> object:
    """A number without quotes, where it reads back the same."""
    for kind in (int, float):
        with suppress(ValueError):
            if query.as_text(number := kind(value)) == value and abs(number) < 2**53:
                return number
    return value

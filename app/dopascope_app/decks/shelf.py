"""The decks that one server offers at short addresses: ours, and the host's."""

import logging
import re
from functools import cache
from pathlib import Path

from dopascope_app import lessons
from dopascope_app.decks.deck import Deck, load
from dopascope_app.decks.files import DeckError

Shelf = dict[str, Deck]

EXERCISES = "-exercises"
_SHIPPED = ("start", "dopamine-lecture", "td-solved", "is-dopamine-td")


@cache
def shipped() -> Shelf:
    here, of_lessons = Path(__file__).parent / "shipped", Path(lessons.__file__).parent
    paths = {name: here / f"{name}.toml" for name in _SHIPPED}
    paths |= {slug + EXERCISES: of_lessons / slug / "exercises.toml" for slug in lessons.SLUGS}
    return {name: load(path) for name, path in paths.items() if path.exists()}


def paths_in(place: Path | None) -> list[Path]:
    """A file, or those in a folder."""
    if place and place.is_dir():
        found = sorted(path for path in place.iterdir() if path.suffix.lower() == ".toml")
        return [path for path in found if not path.name.startswith(".")]
    return [place] if place else []


def mount(paths: list[Path]) -> Shelf:
    """The host's come first, and keep their addresses if a later release ships the same name."""
    own: Shelf = {}
    mistakes = []
    for path in dict.fromkeys(paths):
        name = re.sub(r"[\W_]+", "-", path.stem.lower()).strip("-") or "deck"
        if name in own:
            mistakes.append(f"{path}: another file already has the address deck/{name}")
        try:
            own[name] = load(path)
        except DeckError as error:
            mistakes += error.mistakes
            continue
        for doubt in own[name].doubts():
            logging.getLogger(__name__).warning("%s: %s", path, doubt)
    if mistakes:
        raise DeckError(*mistakes)
    offered = {name: deck for name, deck in own.items() if deck.slides}
    return offered | {name: deck for name, deck in shipped().items() if name not in offered}

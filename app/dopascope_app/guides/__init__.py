"""What a page offers a student who is alone: its lesson's guide, and the glossary."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from dopascope.parameters import ParameterSet, declaration, label
from dopascope_app import lessons, prose
from dopascope_app.lesson import PAGE_KEYS, AnyLesson


class Term(ParameterSet):
    """The name and `words` match in any letter case and in the plural; `symbols` as written."""

    name: str
    text: str
    symbols: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    # Other names that a student may look up. Only the search knows them.
    aliases: tuple[str, ...] = ()
    # If empty, the term belongs to every lesson.
    only: tuple[str, ...] = ()


@cache
def glossary() -> list[Term]:
    tables = tomllib.loads(files(__name__).joinpath("glossary.toml").read_text("utf-8"))
    return [Term(name=name, **table) for name, table in tables.items()]


def terms(lesson: AnyLesson) -> list[Term]:
    """Where two share a word or a symbol, the later one is meant: a lesson's own comes last."""
    own = [term for term in glossary() if lesson.slug in term.only]
    return [*(term for term in glossary() if not term.only), *own]


def guide(lesson: AnyLesson) -> str:
    """The lesson's `guide.md` as HTML, if it has one."""
    path = files(f"{lessons.__name__}.{lesson.slug}") / "guide.md"
    return _html(path.read_text("utf-8")) if path.is_file() else ""


def describe(lesson: AnyLesson) -> dict[str, Any]:
    """For the page's scripts. A setting explains itself from its own declaration."""
    settings = {
        key: {
            "name": label(field),
            "symbol": declaration(field)["symbol"],
            "options": declaration(field)["options"] or {},
            "html": prose.render(field.description or ""),
        }
        for key, field in lesson.fields.items()
        if key not in PAGE_KEYS
    }
    own = terms(lesson)
    return {
        "guide": guide(lesson),
        "terms": list(map(_described, own)),
        "elsewhere": [_described(term) for term in glossary() if term not in own],
        "settings": settings,
    }


def _described(term: Term) -> dict[str, Any]:
    return term.model_dump(exclude={"text"}) | {"html": _html(term.text)}


@cache
def _html(text: str) -> str:
    """These files wrap their lines, whereas a line break on a slide is meant."""
    return prose.render(re.sub(r"(?<=\S)\n *(?=[^\s-])", " ", text))

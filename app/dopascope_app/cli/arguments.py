"""Arguments that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from dopascope_app.cli.errors import BadInput

if TYPE_CHECKING:
    from dopascope_app.lesson import AnyLesson

# One's own machine may do this many times the work that the web allows.
ALLOWANCE = 20


def key_value_pairs(settings: Iterable[str]) -> list[tuple[str, str]]:
    pairs = []
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"write each setting as key=value, got {setting!r}")
        pairs.append((key, value))
    return pairs


def key_values(settings: Iterable[str]) -> dict[str, str]:
    return dict(key_value_pairs(settings))


def lesson_and_query(target: str) -> tuple["AnyLesson", dict[str, str]]:
    """From a lesson's name, or from a link."""
    from dopascope_app import lessons, query

    link = urlsplit(target)
    # Its slides are on the server or after the `#`, so the query says nothing of them.
    if not link.query and (link.fragment.startswith(("slides=", "deck=")) or "/deck/" in link.path):
        raise BadInput("this is a deck's link. Open it, and copy the address of one of its slides")
    slug = lessons.slug_of(link.path).rpartition("/")[2].removesuffix(".csv")
    # The home page ends in a slash, perhaps after a host's path prefix.
    if not slug or (slug not in lessons.SLUGS and link.path.endswith("/")):
        slug = lessons.HOME
    if slug not in lessons.SLUGS:
        raise BadInput(f"there is no lesson {slug!r}; use {', '.join(lessons.SLUGS)}")
    return lessons.load(slug), query.split(link.query)


def _load_theories(_: click.Context, __: click.Parameter, path: Path | None) -> None:
    if path:
        from dopascope_app import own_theories
        from dopascope_app.settings import SetupError

        try:
            own_theories.load(path)
        except SetupError as error:
            raise BadInput(str(error)) from None


theories_option = click.option(
    "--theories",
    type=click.Path(path_type=Path),
    envvar="DOPASCOPE_THEORIES",
    callback=_load_theories,
    is_eager=True,
    expose_value=False,
    help="A Python file of your own theories.",
)

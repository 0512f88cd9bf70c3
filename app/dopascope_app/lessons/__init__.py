"""The course, in teaching order. Each lesson is a package here that exports `LESSON`."""

from functools import cache
from importlib import import_module

from dopascope_app.lesson import AnyLesson
from dopascope_app.lessons.sweep import with_sweep

CHAPTERS: dict[str, tuple[str, ...]] = {
    "Predicting": ("conditioning", "td"),
    "Dopamine": ("dopamine", "rivals", "striatum"),
    "Choosing": ("bees", "maze", "navigation"),
    "Your data": ("recordings",),
}
SLUGS = tuple(slug for chapter in CHAPTERS.values() for slug in chapter)
HOME = "td"


def slug_of(path: str) -> str:
    """Students copy addresses from a board, so `/TD/` finds its lesson too."""
    return path.strip("/").lower()


@cache
def load(slug: str) -> AnyLesson:
    """Imported on demand, so that the CLI pays for one lesson only."""
    return with_sweep(import_module(f"{__name__}.{slug}").LESSON)

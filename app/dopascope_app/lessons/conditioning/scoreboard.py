"""Which theory does what animals do. Each cell is judged from a run, and links to it."""

from functools import lru_cache

from dopascope.conditioning import Parameters, Run, scoreboard
from dopascope.conditioning.paradigm import Verdict
from dopascope.theories import Theory
from dopascope_app import query
from dopascope_app.figures.blocks import Entry, Table, number
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.conditioning.presets import KEYS
from dopascope_app.lessons.conditioning.view import ConditioningView


def draw(run: Run, view: ConditioningView) -> Drawing:
    """The paradigms have their own settings, so no slider changes a verdict."""
    return _drawing(*Parameters.offered().values())


@lru_cache(1)
def _drawing(*theories: type[Theory]) -> Drawing:
    board = scoreboard()
    rows: list[list[Entry | str]] = [
        [name, *(_entry(name, key, verdict) for key, verdict in cells.items())]
        for name, cells in board.items()
    ]
    most = max(sum(bool(cells[each.key].shown) for cells in board.values()) for each in theories)
    caption = (
        f"No rule shows more than {most} of these {len(rows)} findings "
        "(a dash means that the rule cannot run it, and each mark opens its run)."
    )
    header = ["Does what animals do?", *(theory.title for theory in theories)]
    return Drawing(None, caption, [Table(header, rows)])


def _entry(paradigm: str, model: str, verdict: Verdict) -> Entry:
    if verdict.shown is None:
        return Entry("–", hint=verdict.reason)
    told = ", ".join(f"{name} {number(round(r, 3))}" for name, r in verdict.responses.items())
    link = query.write({"preset": KEYS[paradigm], "model": model, "compare": "none"})
    return Entry("✓", link, "good", told) if verdict.shown else Entry("✗", link, "bad", told)

"""What a lesson needs to take a typed design: the editor, and the timeline that follows it."""

from functools import lru_cache
from typing import Any

from dopascope import conditioning, dopamine
from dopascope.design import Design, expand, in_words, parse
from dopascope_app.figures.design import timeline, timeline_caption
from dopascope_app.lesson import Drawing, Editor, Panel, View


@lru_cache(128)
def _read_back(text: str) -> list[tuple[str, str]]:
    groups = parse(text).groups
    return [(group.name if len(groups) > 1 else "", in_words(group)) for group in groups]


EDITOR = Editor(
    "design",
    (
        ("10AB+", "10 rewarded trials of A with B"),
        ("tone & (CS1)", "named cues"),
        ("A-", "no reward"),
        ("B?", "probe"),
        ("B>A", "B, then A"),
        ("|", "next phase"),
        ("/", "interleave"),
        ("!", "shuffle the phase"),
        ("Name:", "a group"),
        (";", "or new line: next group"),
        ("+2", "amount"),
        ("+-1", "punishment"),
        ("+~0.5", "probability"),
        ("+@1.5", "time (s)"),
    ),
    _read_back,
)

TIMED_EDITOR = Editor(
    "design",
    (
        *EDITOR.key,
        ("+@1..3", "drawn"),
        ("+@1 +@3", "two rewards"),
        ("A@1[for 2]", "onset, duration"),
        ("[laser +1]", "add"),
        ("[laser =0]", "clamp"),
        (", gap 30", "or 20..40, or exp 30"),
        (", background every 6", "free rewards"),
    ),
    _read_back,
)


def _draw(run: conditioning.Run | dopamine.Run, view: View) -> Drawing:
    design = Design(tuple(group.schedule.group for group in run.groups))
    # A pinned run is drawn into the figure, which then cannot be kept.
    return (_drawing.__wrapped__ if view.pin else _drawing)(design, run.params.seed)


@lru_cache(32)
def _drawing(design: Design, seed: int) -> Drawing:
    """Of the first animal, which meets the same trials in any company."""
    schedules = expand(design, seed)
    return Drawing(timeline(schedules), timeline_caption(schedules))


TIMELINE: Panel[Any, Any] = Panel("design", "Timeline", _draw, width=12, height=0)

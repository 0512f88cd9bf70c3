"""Draw the panels that are on screen, and pack them for the browser."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from dopascope.parameters import ParameterError
from dopascope_app import query, wire, words
from dopascope_app.figures.compare import compare
from dopascope_app.lesson import AnyLesson, Panel, Run, View


def read(lesson: AnyLesson, values: Mapping[str, str]) -> tuple[query.Request, dict[str, str]]:
    """The request of a live page, after its `click=PANEL,X,Y`, and what that click changed."""
    kept = dict(values)
    click = kept.pop("click", None)
    request = query.read_with_repairs(lesson, kept, drop=False)
    if click is None:
        return request, {}
    changes = query.as_texts(_clicked(lesson, request, click))
    return query.read_with_repairs(lesson, kept | request.snapped | changes, drop=False), changes


def _clicked(lesson: AnyLesson, request: query.Request, click: str) -> Mapping[str, object]:
    mistake = ParameterError("click", f"should be PANEL,X,Y, got {click[:60]!r}")
    name, *point = click.split(",")
    try:
        x, y = map(float, point)
    except ValueError:
        raise mistake from None
    panel = lesson.panel(name)
    if not (panel and panel.click and math.hypot(x, y) < 1e12):
        raise mistake
    return panel.click(request.params, request.view, x, y)


class OtherData(NamedTuple):
    """For a pinned run on other data than the current one: how to run it, and both names."""

    simulate: Callable[[Any], Run]
    now: str
    pinned: str


def render(
    lesson: AnyLesson,
    request: query.Request,
    clicked: Mapping[str, str],
    other: OtherData | None = None,
    *,
    hints: bool = True,
) -> bytes:
    run, view = lesson.simulate(request.params), request.view
    pinned = None if request.pinned is None else (other or lesson).simulate(request.pinned)
    editor = lesson.editor
    available = [panel for panel in lesson.panels if panel.applies(run)]
    if view.focus:
        shown = [lesson.panel_in_focus(view.focus, run)]
    else:
        shown = [panel for panel in available if panel.on_dashboard]
    return wire.encode(
        {
            "panels": {panel.name: _draw(panel, run, pinned, view, hints) for panel in shown},
            "available": [panel.name for panel in available],
            "timeline": lesson.timeline_of(shown, run, view),
            **vars(words.of_preset(lesson.preset(view.preset), run)),
            "forSlide": view.slide and {"number": view.slide, **words.for_slide(run)},
            "settings": words.not_default(lesson, run.params),
            "readBack": editor.read_back(getattr(run.params, editor.name)) if editor else [],
            "warning": lesson.warning(run),
            "comparison": None
            if pinned is None
            else _comparison(lesson, pinned, run, shown, view, other),
            "notices": request.notices,
            "snapped": request.snapped,
            "clicked": clicked,
            "heavy": query.is_heavy(lesson, request),
        }
    )


def _draw(
    panel: Panel[Any, Any], run: Run, pinned: Run | None, view: View, hints: bool
) -> dict[str, Any]:
    drawing = panel.draw(run, view)
    before = panel.draw(pinned, view) if pinned is not None and panel.applies(pinned) else None
    twin = None
    if drawing.figure and before and before.figure:
        twin = compare(drawing.figure, before.figure)
    return {
        "name": panel.flat_name if panel.flat_name and view.flat else panel.name,
        "figure": drawing.figure and drawing.figure.to_dict(),
        "twin": twin and twin.to_dict(),
        "title": drawing.title or panel.title,
        "choices": drawing.choices,
        "caption": drawing.caption,
        "conclusion": drawing.conclusion,
        "hint": drawing.hint if hints else "",
        "pinnedCaption": before and before.caption,
        "blocks": drawing.blocks,
    }


def _comparison(
    lesson: AnyLesson,
    pinned: Run,
    run: Run,
    shown: Sequence[Panel[Any, Any]],
    view: View,
    data: OtherData | None,
) -> dict[str, object]:
    """`now` and `pinned` name each run by the settings that set it apart from the other."""
    now, before = (
        words.listed(one.params, words.differences(other.params, one.params))
        for one, other in ((run, pinned), (pinned, run))
    )
    if data:
        now, before = (
            ", ".join(filter(None, each)) for each in ((data.now, now), (data.pinned, before))
        )
    drawn = any(panel.applies(pinned) for panel in shown)
    where = "dotted or alongside" if drawn else "which has none of these figures"
    summary = f"Pinned, {where}: {before}. Now: {now}."
    return {
        "summary": summary if now else "This run is pinned. Change something to compare.",
        "now": now,
        "pinned": before,
        "timeline": lesson.timeline_of(shown, pinned, view),
    }

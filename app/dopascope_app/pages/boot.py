"""What a page's scripts are told about its lesson. They know no lesson themselves."""

from typing import Any

from dopascope.parameters import declaration
from dopascope_app import lessons, query
from dopascope_app.course import Course
from dopascope_app.figures import palette
from dopascope_app.lesson import AnyLesson, Panel, Preset
from dopascope_app.pages.dialogs import typeset


def describe(lesson: AnyLesson, course: Course) -> dict[str, Any]:
    # The lecture ends where the lessons that need a visitor's own data begin.
    lecture = [slug for slug in course if slug not in lessons.CHAPTERS["Your data"]]
    order = lecture if lesson.slug in lecture else [lesson.slug]
    place = order.index(lesson.slug)
    return {
        "slug": lesson.slug,
        "title": lesson.title,
        "parameters": list(lesson.parameters.model_fields),
        "defaults": query.read(lesson, {}).spelled(),
        "fields": {key: declaration(field) for key, field in lesson.fields.items()},
        "panels": [_panel(panel) for panel in lesson.panels],
        "editor": lesson.editor and lesson.editor.name,
        "mainPanel": next(panel.name for panel in lesson.panels if panel.height),
        "presets": [_preset(lesson, preset) for preset in lesson.presets],
        "before": _doorway(course[order[place - 1]], -1) if place else None,
        "after": _doorway(course[order[place + 1]], 0) if place + 1 < len(order) else None,
        "look": {"template": palette.TEMPLATE, "dark": palette.DARK},
    }


def opening_state(lesson: AnyLesson, values: dict[str, str]) -> dict[str, Any]:
    """The valid part of a link. One without parameters opens a preset, its view included."""
    preset = lesson.preset(values["preset"]) if "preset" in values else lesson.presets[0]
    if preset and not values.keys() & lesson.parameters.model_fields.keys():
        values = query.preset_values(lesson, preset) | values
    request = query.read_gently(lesson, values, drop=True)
    return {"values": request.spelled(), "notices": request.notices}


def _panel(panel: Panel[Any, Any]) -> dict[str, Any]:
    details = panel.details and {"title": panel.details.title, "html": typeset(panel.details.text)}
    return {
        "name": panel.name,
        "clickable": panel.click is not None,
        "details": details,
    }


def _preset(lesson: AnyLesson, preset: Preset[Any]) -> dict[str, Any]:
    return {
        "key": preset.key,
        "panel": preset.panel,
        "control": preset.control,
        "values": query.preset_values(lesson, preset),
    }


def _doorway(lesson: AnyLesson, index: int) -> str:
    return f"{lesson.slug}?{query.write(query.preset_values(lesson, lesson.presets[index]))}"

"""What a page's scripts are told about its lesson. They know no lesson themselves."""

import re
from typing import Any

from latex2mathml.converter import convert
from pydantic.fields import FieldInfo

from dopascope.parameters import declaration
from dopascope_app import lessons, links, query
from dopascope_app.course import Course
from dopascope_app.figures import palette
from dopascope_app.lesson import AnyLesson, Panel, Preset
from dopascope_app.routes import files


def describe(lesson: AnyLesson, course: Course) -> dict[str, Any]:
    # The lecture passes by the lessons for a visitor's own data, unless the host has slides there.
    passed = [slug for slug in lessons.CHAPTERS["Your data"] if course[slug] is lessons.load(slug)]
    lecture = [slug for slug in course if slug not in passed]
    order = lecture if lesson.slug in lecture else [lesson.slug]
    place = order.index(lesson.slug)
    return {
        "slug": lesson.slug,
        "title": lesson.title,
        "parameters": list(lesson.parameters.model_fields),
        "defaults": query.read(lesson, {}).values(),
        "understood": links.understood(lesson),
        "fields": {key: _field(field) for key, field in lesson.fields.items()},
        "panels": [_panel(panel) for panel in lesson.panels],
        "editor": lesson.editor and lesson.editor.name,
        "mainPanel": lesson.main_panel.name,
        "presets": [_preset(lesson, preset) for preset in lesson.presets],
        "before": _slide(course[order[place - 1]], -1) if place else None,
        "after": _slide(course[order[place + 1]], 0) if place + 1 < len(order) else None,
        "look": palette.LOOK,
        "viewModules": [name.rpartition("/")[2] for name in files.modules("view")],
    }


def opening_state(lesson: AnyLesson, values: dict[str, str]) -> dict[str, Any]:
    """The valid part of a link. One without parameters opens a preset, its view included."""
    values = query.in_full(lesson, values)
    preset = lesson.preset(values["preset"]) if "preset" in values else lesson.presets[0]
    if preset and not values.keys() & lesson.parameters.model_fields.keys():
        values = query.preset_values(lesson, preset) | values
    request = query.read_with_repairs(lesson, values, drop=True)
    return {"values": request.values(), "notices": request.notices}


def _panel(panel: Panel[Any, Any]) -> dict[str, Any]:
    details = panel.details and {"title": panel.details.title, "html": _typeset(panel.details.text)}
    return {
        "name": panel.name,
        "solid": bool(panel.flat_name),
        "onDashboard": panel.on_dashboard,
        "ownTimeline": bool(panel.timeline),
        "details": details,
    }


def _field(field: FieldInfo) -> dict[str, Any]:
    declared = declaration(field)
    told = ("slider", "applies_when", "if_blank")
    return {"label": field.title} | {key: declared.get(key) for key in told}


def _preset(lesson: AnyLesson, preset: Preset[Any]) -> dict[str, Any]:
    return {
        "name": preset.name,
        "key": preset.key,
        "panel": preset.panel,
        "control": preset.control,
        "extra": preset.extra,
        "values": query.preset_values(lesson, preset),
    }


def _slide(lesson: AnyLesson, index: int) -> str:
    preset = [each for each in lesson.presets if not each.extra][index]
    return f"{lesson.slug}?{query.write(query.preset_values(lesson, preset))}"


def _typeset(text: str) -> str:
    """LaTeX to MathML, which browsers draw without a script."""
    return re.sub(
        r"(\$\$?)(.+?)\1",
        lambda found: convert(found[2], display="block" if found[1] == "$$" else "inline"),
        text,
        flags=re.DOTALL,
    )

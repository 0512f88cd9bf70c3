"""A control for each parameter, from its declaration. The page's scripts keep their values."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dopascope.parameters import declaration
from dopascope_app.lesson import AnyLesson, Editor, Window
from dopascope_app.pages.widgets import attributes

_SLIDER = {
    "updatemode": "drag",
    "size": "sm",
    "thumbSize": 18,
    "className": "slider",
    "label": None,
}
_LONGEST_SEGMENTS = 26
_menu = partial(dmc.Select, allowDeselect=False)


def control(lesson: AnyLesson, item: str | Window, *, in_panel: bool = False) -> Component:
    if isinstance(item, Window):
        return _window(lesson, item)
    field = lesson.fields[item]
    declared, name = declaration(field), str(field.title)
    label = _label(name, declared, field.description)
    if field.annotation is bool:
        # A tap on its name flips a switch, so another mark has to explain it.
        mark = html.Span("?", className="label", title=field.description)
        kind, parts = "switch", [dmc.Switch(id=_id("switch", item), label=name, size="sm"), mark]
    elif declared["options"]:
        kind, parts = "choice", [label, _choice(item, name, declared["options"])]
    elif declared["slider"]:
        slider = dmc.Slider(id=_id("slider", item), thumbLabel=name, **_SLIDER)
        kind, parts = "number", [label, _typed(item, name), slider]
    elif declared["options"] == {} or (field.annotation is int and in_panel):
        menu = _menu(id=_id("list", item), size="xs", **attributes(aria_label=name))
        kind, parts = "choice list", [label, menu]
    else:
        kind, parts = "text", [label, _typed(item, name)]
    return html.Div(parts, className=f"control {kind}", **attributes(data_param=item))


def editor(lesson: AnyLesson, spec: Editor) -> Component:
    name = str(lesson.fields[spec.name].title)
    mistake = html.Pre(id="editor-error", role="alert")
    key = html.Dl([html.Div([html.Dt(mark), html.Dd(meaning)]) for mark, meaning in spec.key])
    parts = [html.Span(name, className="label"), _typed(spec.name, name), mistake]
    typing = html.Div(parts, className="typing", **attributes(data_param=spec.name))
    words = html.Div(id="editor-words", tabIndex=0)
    return html.Section([typing, key, words], className="editor card")


def chooser(lesson: AnyLesson) -> Component:
    main, extra = (
        [{"value": each.key, "label": each.name} for each in lesson.presets if each.extra == group]
        for group in (False, True)
    )
    menu: Component = _menu(
        id=_id("choice", "preset"),
        data=[*main, {"group": "More experiments", "items": extra}] if extra else main,
        placeholder="Experiments",
        maxDropdownHeight=440,
        size="xs",
        **attributes(aria_label="Experiment"),
    )
    return menu


def _id(kind: str, key: str) -> dict[str, str]:
    # A switch reports through `checked`, every other control through `value`.
    return {"prop": "checked" if kind == "switch" else "value", "kind": kind, "key": key}


def _label(name: str, declared: dict[str, Any], about: str | None) -> Component:
    symbol = [html.I(declared["symbol"])] if declared["symbol"] else []
    unit = [html.Small(f"({declared['unit']})")] if declared["unit"] else []
    return html.Span([name, *symbol, *unit], className="label", title=about)


def _typed(key: str, name: str) -> Component:
    """`fields.js` puts a field here. Dash would report its text too late for a link to have it."""
    return html.Div(**attributes(data_field=key, data_label=name))


def _choice(key: str, name: str, options: dict[str, str]) -> Component:
    data = [{"value": value, "label": label} for value, label in options.items()]
    short = len("".join(options.values())) + 3 * len(options) <= _LONGEST_SEGMENTS
    widget = dmc.SegmentedControl if short else _menu
    chosen: Component = widget(
        id=_id("choice", key), data=data, size="xs", **attributes(aria_label=name)
    )
    return chosen


def _window(lesson: AnyLesson, window: Window) -> Component:
    start, end = (lesson.fields[key] for key in (window.start, window.end))
    slider = dmc.RangeSlider(
        id=_id("window", f"{window.start},{window.end}"),
        minRange=0,
        thumbFromLabel=start.title,
        thumbToLabel=end.title,
        **_SLIDER,
    )
    rest = [_typed(window.end, str(end.title)), slider]
    return html.Div(
        [
            _label(window.label, declaration(start), None),
            _typed(window.start, str(start.title)),
            html.Div(rest, className="window-end", **attributes(data_param=window.end)),
        ],
        className="control window",
        **attributes(data_param=window.start),
    )

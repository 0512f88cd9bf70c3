"""A layout as plain HTML, so that a figure can be drawn before React and Dash have loaded.

Each component that needs them leaves a place in the HTML, and Dash fills it through a portal.
"""

from html import escape
from typing import Any

from dash.development.base_component import Component

_VOID = {"br", "hr", "img"}
_RENAMED = {"className": "class", "htmlFor": "for"}


class Markup:
    """`name` keeps the ids of this page's widgets apart from those of the page that it replaces."""

    def __init__(self, name: str, layout: list[Component]) -> None:
        self._name = name
        self.widgets: list[dict[str, Any]] = []
        self.html = self._write(layout)

    def _write(self, node: object) -> str:
        if isinstance(node, list | tuple):
            return "".join(map(self._write, node))
        if not isinstance(node, Component):
            return "" if node is None else escape(str(node))
        component = node.to_plotly_json()
        props = component["props"]
        if component["namespace"] != "dash_html_components":
            place = f"{self._name}-{len(self.widgets)}"
            look = {"class": props.pop("className", None), "data-widget": component["type"]}
            props["id"] = {**props["id"], "at": place}
            self.widgets.append(component)
            return f"<div{_attributes({'id': place, **look})}></div>"
        tag, content = component["type"].lower(), self._write(props.pop("children", None))
        return f"<{tag}{_attributes(props)}>" + ("" if tag in _VOID else f"{content}</{tag}>")


def _attributes(props: dict[str, Any]) -> str:
    written = []
    for name, value in props.items():
        if isinstance(value, dict):
            value = ";".join(f"{key}:{each}" for key, each in value.items())
        if value is not None and value is not False:
            text = "" if value is True else escape(str(value))
            written.append(f' {_RENAMED.get(name, name)}="{text}"')
    return "".join(written)

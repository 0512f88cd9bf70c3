"""HTML attributes, and buttons that each name an action of `actions.js`."""

from typing import Any

from dash import html
from dash.development.base_component import Component


def attributes(**named: object) -> dict[str, Any]:
    """HTML attributes with hyphens, as keyword arguments."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def button(text: str, action: str, hint: str | None = None, **more: Any) -> Component:
    return html.Button(text, title=hint, **attributes(data_action=action), **more)


def icon_button(action: str, name: str, **more: Any) -> Component:
    """The style sheet draws the icon of each action."""
    return button("", action, name, className="icon", **attributes(aria_label=name), **more)

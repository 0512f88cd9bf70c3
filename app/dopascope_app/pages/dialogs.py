"""What opens over a page: sharing, export, the keys, and a panel's details."""

from dash import html
from dash.development.base_component import Component

from dopascope_app.lesson import AnyLesson
from dopascope_app.pages.widgets import attributes, button, icon_button

_KEYS = (
    ("Space", "Play or pause"),
    ("← →", "Step back or forward"),
    ("Page Down, Page Up", "On a slide: question, play, answer, next slide; or back"),
    ("A, B or .", "Show or hide the answer"),
    ("V", "Next panel"),
    ("C", "Pin this run to compare, or unpin it"),
    ("D", "Decks: build one, or open one"),
    ("N", "On a deck's slide: the speaker's notes"),
    ("Q", "Show the QR code"),
    ("P", "Present, or stop"),
    ("F11, or ⌃⌘F", "The browser's full screen"),
    ("Esc", "Stop presenting, or return to the dashboard"),
    ("?", "This list"),
)


def build(lesson: AnyLesson) -> list[Component]:
    keys = html.Dl([html.Div([html.Dt(html.Kbd(key)), html.Dd(does)]) for key, does in _KEYS])
    return [
        _dialog("share", "Open this view on your phone", _share()),
        _dialog("export", "Export this view", _export(lesson)),
        _dialog("keys", "Keys", [keys]),
        _dialog("details", "Details", [html.Div(id="details-text")]),
    ]


def _dialog(name: str, title: str, content: list[Component]) -> Component:
    header = html.Header([html.H2(title, id=f"{name}-title"), icon_button("close", "Close")])
    labelled = attributes(aria_labelledby=f"{name}-title")
    return html.Dialog([header, *content], id=f"{name}-dialog", **labelled)


def _share() -> list[Component]:
    loopback: list[Component | str] = [
        html.Strong("Phones cannot open this address, "),
        "because it means “this computer”. To serve the room, start ",
        html.Code("dopascope serve --host 0.0.0.0"),
        " and open the page by this computer's network name or address.",
    ]
    copies = [button("Copy link", "copy"), button("Copy code to embed", "embed")]
    return [
        html.P(loopback, id="loopback", className="notice"),
        html.P(id="share-caveat", className="notice", role="status"),
        html.Div(id="qr"),
        html.P(id="link"),
        html.Div(copies, className="row"),
    ]


def _export(lesson: AnyLesson) -> list[Component]:
    def row(title: str, *buttons: Component, **more: str) -> Component:
        return html.Div([html.Span(title), *buttons], className="row", **attributes(**more))

    def save(form: str, label: str, panel: str = "") -> Component:
        return button(label, "save", **attributes(data_value=f"{form},{panel}"))

    pictures = [
        row(p.title, save("png", "PNG", p.name), save("svg", "SVG", p.name), data_picture=p.name)
        for p in lesson.panels
    ]
    return [
        html.P(id="export-caveat", className="notice", role="status"),
        *pictures,
        row("Every number, with its parameters", save("csv", "CSV"), save("json", "JSON")),
        row("Code that reproduces the run", save("py", "Python")),
        row("One file that rotates and plays offline", save("html", "HTML")),
        html.P(id="export-status", role="status"),
    ]

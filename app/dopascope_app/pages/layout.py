"""The components of a lesson's page. Scripts fill in the figures and act on `data-action`."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from dopascope_app import lessons
from dopascope_app.course import Course
from dopascope_app.lesson import AnyLesson, Panel, View
from dopascope_app.pages import dialogs
from dopascope_app.pages.controls import chooser, control, editor
from dopascope_app.pages.widgets import attributes, button, icon_button


def page(lesson: AnyLesson, course: Course, workbench: Component | None) -> list[Component]:
    """`workbench` stands above the panels, for a page that takes files."""
    above = [editor(lesson, lesson.editor)] if lesson.editor else []
    main = [
        _toolbar(lesson),
        *above,
        *([workbench] if workbench else []),
        html.Div([_panel(lesson, panel) for panel in lesson.panels], id="panels"),
        html.P(lesson.footnote, className="footnote"),
    ]
    side = html.Aside([_experiment(lesson), _controls(lesson)], className="side")
    return [
        _masthead(lesson, course),
        side,
        html.Main(main),
        *dialogs.build(lesson),
    ]


def _masthead(lesson: AnyLesson, course: Course) -> Component:
    def link(slug: str) -> Component:
        current = attributes(aria_current="page") if slug == lesson.slug else {}
        return html.A(course[slug].title, href=slug, **current)

    chapters = [
        html.Div([html.Span(name), html.Div([link(slug) for slug in slugs if slug in course])])
        for name, slugs in lessons.CHAPTERS.items()
    ]
    actions = [
        button("Pin", "pin", "Pin this run, to compare it with the next"),
        button("Copy link", "copy"),
        button("Share", "share", "Share by QR code, or embed"),
        button("Export", "export"),
        button("Decks", "decks", "Build a lecture from any views, or open one"),
        button("Present", "present", className="primary"),
        icon_button("theme", "Dark theme"),
        icon_button("keys", "Keyboard shortcuts"),
    ]
    return html.Header(
        [
            html.A("Dopascope", href="./", className="brand"),
            button("Menu", "menu", className="menu", **attributes(aria_expanded="false")),
            html.Nav(chapters, **attributes(aria_label="Lessons")),
            html.Div(actions, className="actions"),
        ],
        className="masthead",
    )


def _experiment(lesson: AnyLesson) -> Component:
    stepper = [
        icon_button("previous", "Previous experiment"),
        chooser(lesson),
        icon_button("next", "Next experiment"),
    ]
    return html.Section(
        [
            html.H1(lesson.question),
            html.Div(stepper, className="chooser"),
            html.P(id="question"),
            html.P(id="departure"),
            button("Show answer", "reveal", hidden=True),
            button("Reset", "reset", "Back to the experiment's own settings", hidden=True),
            html.P(id="answer", **attributes(aria_live="polite")),
            html.P(id="about"),
        ],
        className="experiment",
    )


def _controls(lesson: AnyLesson) -> Component:
    placed = {*View.model_fields, *(key for panel in lesson.panels for key in panel.options)}
    placed.update(lesson.control_keys)
    if lesson.editor:
        placed.add(lesson.editor.name)
    folded = [control(lesson, key) for key in lesson.fields if key not in placed]
    return html.Section(
        [
            html.Div(id="player"),
            html.Div([control(lesson, item) for item in lesson.controls], className="main"),
            html.P(id="folded"),
            button("More parameters", "unfold", **attributes(aria_expanded="false")),
            html.Div(folded, className="more"),
            html.Div(id="notices", role="status"),
        ],
        className="controls",
        **attributes(aria_label="Parameters"),
    )


def _toolbar(lesson: AnyLesson) -> Component:
    tabs = [("", "Dashboard"), *((panel.name, panel.title) for panel in lesson.panels)]
    buttons = [button(title, "focus", **attributes(data_value=name)) for name, title in tabs]
    if lesson.slug == lessons.HOME:
        invitation: list[Component | str] = ["New here?", html.Span(" Start in five minutes")]
        buttons.append(html.A(invitation, href="deck/start", className="newcomer"))
    hint = "This lesson's explanation and exercises, and the glossary"
    buttons.append(button("Learn", "learn", hint, **attributes(data_module="learn/terms.js")))
    return html.Nav(buttons, className="tabs", **attributes(aria_label="Panels"))


def _panel(lesson: AnyLesson, panel: Panel[Any, Any]) -> Component:
    keys = (*panel.options, *(["plot"] if panel.flat_name else []))
    previews = lesson.editor and lesson.editor.name == panel.name
    tools = [control(lesson, key, in_panel=True) for key in keys]
    if panel.details:
        tools.append(button(panel.details.title, "details", **attributes(data_value=panel.name)))
    enlarge = icon_button("enlarge", f"Enlarge: {panel.title}", **attributes(data_value=panel.name))
    return html.Section(
        [
            html.Header([html.H2(panel.title), html.Div(tools, className="tools"), enlarge]),
            html.Div(className="plots"),
            html.Div(className="blocks"),
            html.P(className="caption"),
        ],
        className="panel card" + " preview" * bool(previews) + " clickable" * bool(panel.click),
        style={"--width": panel.width, "--height": panel.height},
        **attributes(data_panel=panel.name),
    )

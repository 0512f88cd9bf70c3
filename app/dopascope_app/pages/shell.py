"""The Dash app, and the HTML that starts it on one lesson."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output
from dash.development.base_component import Component
from flask import Flask, Response, abort, redirect
from werkzeug import Response as WerkzeugResponse

from dopascope_app import lessons, query
from dopascope_app.course import Course
from dopascope_app.exports import embedded_json
from dopascope_app.figures import palette
from dopascope_app.lesson import AnyLesson
from dopascope_app.pages import boot, layout
from dopascope_app.pages.markup import Markup
from dopascope_app.release import ASSETS
from dopascope_app.routes import files
from dopascope_app.routes.data import query_values
from dopascope_app.routes.responses import compress, send

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Dopascope</title>
<link rel="icon" href="{icon}">
<link rel="stylesheet" href="{static}style.css">
<link rel="preload" as="script" href="{plotly}" media="(max-width: 760px), (max-height: 500px)">
<script type="module" src="{static}js/page/main.js"></script>
{modules}
</head>
<body>
<noscript>Dopascope needs JavaScript to draw its figures.</noscript>
<div id="page">{page}</div>
<div id="react-entry-point"></div>
{config}
<script id="lesson" type="application/json">{lesson}</script>
"""
_NOT_FOUND = """<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width">
<title>Dopascope</title><p>There is no such page. The lessons are {}.</p></html>"""
# Inline, since Chromium asks for a linked icon again whenever the address changes.
_ICON = "data:image/svg+xml," + quote((ASSETS / "icon.svg").read_bytes())
_OPENING = b'<script id="opening" type="application/json">%b</script>\n</body>\n</html>\n'
# These of Dash's own scripts serve components and browsers that these pages do not use.
_UNUSED_SCRIPTS = re.compile(r"/(dcc|html|dash_table)/|/polyfill@")


class _Dash(Dash):
    """Keeps the parts of Dash's own index page, for ours to use."""

    parts: dict[str, str]

    def interpolate_index(self, *args: Any, **parts: Any) -> str:
        self.parts = parts
        return str(super().interpolate_index(*args, **parts))  # type: ignore[no-untyped-call]


def install(
    server: Flask, course: Course, release: str, prefix: str, workbenches: Mapping[str, Component]
) -> None:
    """Serve each lesson's page. No callback runs on the server, so no worker holds any state."""
    dash = _dash(server, prefix)
    with server.test_request_context():
        dash.index()
        server.register_blueprint(files.blueprint(release, _dash_scripts(dash)))
    heads = {
        slug: _head(lesson, course, release, dash.parts["config"], workbenches.get(slug))
        for slug, lesson in course.items()
    }

    def page(path: str = lessons.HOME) -> WerkzeugResponse:
        if path not in course:
            return _wrong_address(course, path, prefix)
        opening = boot.opening_state(course[path], query_values())
        return send(compress([heads[path], _OPENING % embedded_json(opening)]), "text/html")

    # Dash answers every address with its own index, and has routes that these pages never use.
    for endpoint in server.view_functions:
        if endpoint in ("/", "/<path:path>"):
            server.view_functions[endpoint] = page
        elif endpoint.startswith(("/_dash-update", "/_dash-component", "_dash_assets")):
            server.view_functions[endpoint] = lambda **_: abort(404)


def _head(
    lesson: AnyLesson, course: Course, release: str, config: str, workbench: Component | None
) -> bytes:
    """All of a lesson's page that is the same for every link."""
    static = files.address("", release)
    page = Markup(lesson.slug, layout.page(lesson, course, workbench))
    plotly = {kind: static + name for kind, name in files.plotly_bundles().items()}
    described = boot.describe(lesson, course) | {
        "release": release,
        "plotly": plotly,
        "takesFiles": workbench is not None,
        "widgets": page.widgets,
    }
    # Naming every module saves a round trip for each level of imports.
    modules = (*files.modules("view"), *files.modules("page"))
    return _PAGE.format(
        title=escape(lesson.title),
        icon=_ICON,
        static=static,
        plotly=plotly["flat"],
        modules="\n".join(f'<link rel="modulepreload" href="{static}{name}">' for name in modules),
        page=page.html,
        config=config,
        lesson=embedded_json(described).decode(),
    ).encode()


def _wrong_address(course: Course, path: str, prefix: str) -> WerkzeugResponse:
    if (slug := lessons.slug_of(path)) in course:
        return redirect(f"{prefix}{slug}?{query.write(query_values())}")
    links = ", ".join(f'<a href="{prefix}{slug}">{slug}</a>' for slug in course)
    return Response(_NOT_FOUND.format(links), 404)


def _dash(server: Flask, prefix: str) -> _Dash:
    dash = _Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        requests_pathname_prefix=prefix,
        routes_pathname_prefix="/",
        include_assets_files=False,
        suppress_callback_exceptions=True,
        update_title=None,
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
    )
    theme = {"fontFamily": palette.FONT, "defaultRadius": "md", "respectReducedMotion": True}
    dash.layout = dmc.MantineProvider(dmc.Box(id="widgets"), id="provider", theme=theme)
    dash.clientside_callback(
        ClientsideFunction("page", "mount"), Output("widgets", "children"), Input("widgets", "id")
    )
    for prop in ("value", "checked"):
        controls = Input({"prop": prop, "kind": ALL, "key": ALL, "at": ALL}, prop)
        dash.clientside_callback(
            ClientsideFunction("page", "changed"), controls, prevent_initial_call=True
        )
    return dash


def _dash_scripts(dash: _Dash) -> bytes:
    """React, the components and the renderer as one file, which ends by starting Dash."""
    sources = re.findall(r'src="[^"]*?_dash-component-suites/([^"]+)"', dash.parts["scripts"])
    backend: Any = dash.backend
    bodies = [
        backend.serve_component_suites(dash, *source.split("/", 1)).get_data()
        for source in sources
        if not _UNUSED_SCRIPTS.search(source)
    ]
    joined = b"\n;".join([*bodies, dash.renderer.encode()])
    return re.sub(rb"//# sourceMappingURL=\S+", b"", joined)

"""The controls for opening and fitting a recording. `js/upload/` brings them to life."""

from dash import html
from dash.development.base_component import Component

from dopascope.files import SUFFIXES, Recipe
from dopascope.files.recipe import LISTS, ROLES
from dopascope.parameters import declaration
from dopascope_app.exports import to_json
from dopascope_app.pages.widgets import attributes
from dopascope_app.uploads import jobs, study_bench
from dopascope_app.uploads.admission import TOO_LARGE


def build() -> Component:
    fields = Recipe.model_fields
    settings = {
        "accept": ",".join(SUFFIXES),
        "mostBytes": jobs.MOST_BYTES,
        "tooLarge": TOO_LARGE,
        "exampleKeys": jobs.EXAMPLE_KEYS,
        "fittedKeys": jobs.FITTED_KEYS,
        "roles": ROLES,
        "lists": LISTS,
        "options": [
            {"key": key, "label": field.title, "about": field.description, **declaration(field)}
            for key, field in fields.items()
        ],
    }
    invitation = (
        "Showing synthetic data. Drop a CSV, xlsx, MATLAB, NumPy, Doric, pyPhotometry or NWB file, "
        f"up to {jobs.MOST_BYTES / 1e6:g} MB. The server never saves it, and forgets it when you "
        "close it."
    )
    bar = [
        _button("Open a recording…", "file", className="primary"),
        html.Div(id="upload-files"),
        _button("Add event times…", "events", hidden=True),
        html.P(invitation, id="upload-status", role="status"),
        html.Progress(id="upload-progress", hidden=True, **attributes(aria_label="Progress")),
        _button("Cancel", "cancel", hidden=True),
        _button("Close file", "close", hidden=True),
        _button("Fit every subject", "fit", className="primary"),
    ]
    results = [
        html.Div(id="fit-table"),
        html.Ul(id="fit-notes"),
        html.Div(id="fit-ranking"),
        html.Div(
            [_button("Rank the rival theories", "rank"), html.Div(id="fit-files", className="row")],
            className="row",
        ),
    ]
    return html.Section(
        [
            html.Div(bar, className="row"),
            html.Div(id="upload-recipe", **attributes(data_name="upload")),
            html.P(id="upload-understood"),
            html.Details([html.Summary("Fit"), *results], id="fit-results", hidden=True),
            html.Div(
                id="upload-subjects",
                className="row",
                role="group",
                hidden=True,
                **attributes(aria_label="Subject"),
            ),
            study_bench.build(),
        ],
        id="upload",
        className="card",
        **attributes(
            data_module="upload/main.js",
            data_settings=to_json(settings).decode(),
            aria_label="Your recording",
        ),
    )


def _button(text: str, name: str, **more: object) -> Component:
    return html.Button(text, **attributes(id=f"upload-{name}", **more))

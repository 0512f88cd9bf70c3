"""The place of a study on the Recordings page. `js/study/` fills it."""

from dash import html
from dash.development.base_component import Component

from dopascope.parameters import declaration
from dopascope.recordings.fitting.contenders import rivals
from dopascope.study.settings import PARTS
from dopascope_app.exports import to_json
from dopascope_app.pages.widgets import attributes
from dopascope_app.uploads.study import MOST_FILES

# The options that are in view, under their headings. The recipe's form has all of its own too.
_GROUPS = {
    "Trials": ("event", "after", "window_start", "window_end"),
    "Preparation": ("control_fit", "baseline_start", "baseline_end", "z_score"),
    "Response": ("response_start", "response_end", "include", "normalise", "within_days"),
    "Theories": ("time_step", "cues"),
    "Paths": ("pattern", "recordings", "event_files"),
}


def build() -> Component:
    fields = {key: field for part in PARTS.values() for key, field in part.model_fields.items()}
    groups = {
        title: [
            {
                "key": key,
                "label": fields[key].title,
                "about": fields[key].description,
                "initial": fields[key].default,
                "ofRecipe": key in PARTS["recipe"].model_fields,
                **declaration(fields[key]),
            }
            for key in keys
        ]
        for title, keys in _GROUPS.items()
    }
    settings = {
        "groups": groups,
        "against": fields["against"].default,
        "theories": {theory.key: theory.title for theory in rivals()},
        "mostFiles": MOST_FILES,
    }
    described = attributes(data_module="study/main.js", data_settings=to_json(settings).decode())
    return html.Div(id="study", hidden=True, **described)

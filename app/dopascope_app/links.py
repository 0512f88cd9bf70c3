"""Short links. With `v=2`, what a link leaves out has the value in `links.json`.

Defaults and presets may change between releases, and a link must not. So that file only ever grows.
"""

import json
from functools import cache
from importlib.resources import files

from dopascope_app.lesson import AnyLesson

KEY, VERSION = "v", "2"


@cache
def _table() -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = json.loads((files(__package__) / "links.json").read_bytes())
    return table


def understood(lesson: AnyLesson) -> dict[str, str]:
    """The values that a short link need not spell."""
    frozen, fields = _table().get(lesson.slug, {}), lesson.parameters.model_fields
    return {key: value for key, value in frozen.items() if key in fields}

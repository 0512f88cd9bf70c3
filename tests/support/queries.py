"""Parameters for any lesson, drawn from its own declarations."""

import re

from dopascope.parameters import ParameterError, declaration
from dopascope_app import query, words
from dopascope_app.lesson import Window


def valid(lesson, values):
    """`values` snapped to what the lesson accepts, or None."""
    try:
        return query.as_texts(query.read_with_repairs(lesson, values, drop=False).params)
    except ParameterError:
        return None


def main_sliders(lesson, values):
    """The keys of the sliders that a visitor sees without unfolding anything."""
    keys = [item.start if isinstance(item, Window) else item for item in lesson.controls]
    fields = lesson.parameters.model_fields
    params = query.read_parameters(lesson, values)
    return [
        key
        for key in keys
        if key in fields
        and declaration(fields[key])["slider"]
        and words.applies(fields[key], params)
    ]


def slide(lesson, values, key, rng, on_notches=False):
    """A random place on a slider. No cache has seen one between the notches."""
    field = lesson.parameters.model_fields[key]
    low, high, step = (float(values.get(end, end)) for end in field.json_schema_extra["slider"])
    place = rng.uniform(low, high)
    if on_notches:
        place = round(low + step * round((place - low) / step), 9)
    return query.as_text(round(place) if field.annotation is int else place)


def random_values(lesson, rng):
    """A preset with about half of all its sliders moved."""
    while True:
        values = query.as_texts(
            query.read(lesson, query.preset_values(lesson, rng.choice(lesson.presets))).params
        )
        for key, field in lesson.parameters.model_fields.items():
            if field.json_schema_extra["slider"] and rng.random() < 0.5:
                values[key] = slide(lesson, values, key, rng)
        if found := valid(lesson, values):
            return found


def grown(lesson, values, key, factor):
    """`values` with the size that `key` stands for multiplied."""
    if lesson.editor and key == lesson.editor.name:
        counts = r"(?<![\w.@~+-])\d+(?=[A-Z])"
        return values | {key: re.sub(counts, lambda n: str(int(int(n[0]) * factor)), values[key])}
    field = lesson.parameters.model_fields[key]
    if field.annotation not in (int, float):
        return values
    size = float(values[key]) / factor if key == "time_step" else float(values[key]) * factor
    return values | {key: query.as_text(round(size) if field.annotation is int else size)}


def largest(lesson, key=None, values=None):
    """A run just inside the limits, reached by raising one key."""
    key = key or lesson.limits[0].keys[0]
    values = valid(lesson, values or {})
    for factor in (10, 2, 1.25, 1.05):
        while (bigger := valid(lesson, grown(lesson, values, key, factor))) not in (None, values):
            values = bigger
    return values

"""What a slide shows before it is played must not depend on what is then learned."""

import numpy as np
import pytest

from dopascope_app import course, query
from dopascope_app.figures.frames import at_frame

LESSONS = course.load()


def set_up(figure):
    """The given marks, without the side on which some of them merely cross an axis."""
    figure = at_frame(figure, 0)
    given, layout = figure["layout"]["meta"]["given"], figure["layout"]
    marks = []
    for trace in (figure["data"][index] for index in given["traces"]):
        span = layout.get(f"yaxis{trace.get('yaxis', 'y')[1:]}", {}).get("range")
        crosses = isinstance(span, list) and set(np.ravel(trace["y"])) <= set(span)
        marks += [point for side in ("x" if crosses else "xy") for point in np.ravel(trace[side])]
    labels = [layout["annotations"][int(at)] | first for at, first in given["labels"].items()]
    return np.array(marks, float), sorted(label["text"] for label in labels)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_the_set_up_is_the_same_at_another_learning_rate(live, lesson):
    rates = [key for key in lesson.parameters.model_fields if key.endswith("learning_rate")]
    compared = 0
    for preset in lesson.presets:
        values = query.preset_values(lesson, preset) | {"plot": "heatmap"}
        slower = values | {key: query.as_text(float(values[key]) / 3) for key in rates}
        own, other = (
            live(f"{lesson.slug}?{query.write(each)}")["panels"] for each in (values, slower)
        )
        for name in own.keys() & other.keys():
            if own[name]["figure"]:
                marks, labels = zip(
                    *(set_up(each[name]["figure"]) for each in (own, other)), strict=True
                )
                np.testing.assert_allclose(*marks, atol=1e-3, err_msg=preset.key)
                assert labels[0] == labels[1], preset.key
                compared += 1
    assert rates
    assert compared

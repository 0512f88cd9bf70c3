from importlib import import_module

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dopascope
from dopascope import conditioning, rivals, td
from dopascope.parameters import ParameterError
from dopascope_app import course, query
from dopascope_app.figures.arrangement import domains
from dopascope_app.figures.grid import Figure

LESSONS = course.load()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_panel_is_a_finished_figure(lesson):
    seen = {"sweep"}
    for preset in lesson.presets:
        params = query.read(lesson, query.preset_values(lesson, preset)).params
        run = import_module(f"dopascope.{lesson.slug}").simulate(params)
        for panel in lesson.panels:
            if panel.name in seen or not panel.applies(lesson.for_panels(run)):
                continue
            seen.add(panel.name)
            figure = dopascope.plot(run, panel.name)
            assert figure.data
            assert figure.layout.title.text
            assert '"$"' not in figure.to_json()
            axes = [*figure.select_xaxes(), *figure.select_yaxes()]
            assert all(axis.domain for axis in axes if axis.anchor)
    assert len(seen) > 2


def test_a_figure_shows_the_trial_that_is_asked_for_at_full_precision():
    run = td.simulate(td.Parameters())
    figure = dopascope.plot(run, "traces", trial=30)
    curves = [trace.y for trace in figure.data if len(trace.y) == run.params.steps]
    assert any(np.array_equal(curve, run.value[29]) for curve in curves)
    assert "Trial 30" in [label.text for label in figure.layout.annotations]


def test_view_keys_choose_what_is_drawn():
    run = td.simulate(td.Parameters())
    assert dopascope.plot(run).data[0].type == "surface"
    assert dopascope.plot(run, "heatmap").data[0].type == "heatmap"
    assert dopascope.plot(run, "sweep", sweep_by="discount", width=500).layout.width == 500


def test_a_run_displays_itself_in_a_notebook(monkeypatch):
    monkeypatch.setattr("plotly.io.renderers.default", "plotly_mimetype")
    run = conditioning.simulate(conditioning.Parameters(design="<b>x</b>: 5 tone+ ; B: A+"))
    shown = go.Figure(run._repr_mimebundle_(include=None)["application/vnd.plotly.v1+json"]["data"])
    assert len(shown.data) == len(dopascope.plot(run).data)
    assert all("<b>x" not in label.text for label in dopascope.plot(run).layout.annotations)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"panel": "trace"}, "one of surface, heatmap, traces"),
        ({"trial": 0}, "from 1 to 100"),
        ({"trial": 1.5}, "whole number"),
        ({"theme": "dark"}, "belongs to the page"),
        ({"quantty": "value"}, "did you mean quantity"),
    ],
)
def test_a_mistake_names_its_cause(options, cause):
    with pytest.raises(ParameterError, match=cause):
        dopascope.plot(td.simulate(td.Parameters()), **options)


def test_a_typed_design_is_labelled_and_its_sum_is_subtracted_whole():
    params = conditioning.Parameters(design="12 tone+ | 8 tone & light+ | light?", compare="kalman")
    notes = dopascope.plot(conditioning.simulate(params), "weights").layout.annotations
    assert "− (w(light) + w(tone))" in notes[-1].text
    assert sum(note.text in ("8 light&amp;tone+", "phase 2") for note in notes) == 2


def test_a_figure_shows_what_an_enlarged_panel_does():
    run = rivals.simulate(rivals.Parameters(design="9A+ | 9B+ | 9C+"))
    (table,) = dopascope.plot(run, "disagreement").data
    assert len(table.cells.values[0]) == len(run.disagreements) > 4


def test_exported_code_ends_with_the_figure_on_show(client):
    code, names = client.get("/api/td.py?focus=traces&trial=7&theme=dark&time=150").text, {}
    assert code.endswith("figure.show()\n")
    exec(code.removesuffix("figure.show()\n"), names)
    expected = dopascope.plot(names["run"], "traces", 7, time=150)
    assert names["figure"].to_json() == expected.to_json()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.2, 5), min_size=2, max_size=5), st.integers(500, 2000))
def test_rows_keep_their_proportions_and_their_gap_in_pixels(sizes, height):
    figure = Figure(sizes, gap=(0, 30), margin=(10, 0, 20, 0))
    for row in range(len(sizes)):
        figure.cell(row, x={}, y={})
    found = domains(figure.to_dict()["layout"], 900, height)
    bottom, top = np.array([ends for name, ends in found.items() if "y" in name]).T * (height - 30)
    np.testing.assert_allclose(bottom[:-1] - top[1:], 30)
    np.testing.assert_allclose((top - bottom) / sizes, (top - bottom)[0] / sizes[0])
    np.testing.assert_allclose([bottom[-1], top[0]], [0, height - 30], atol=1e-9)

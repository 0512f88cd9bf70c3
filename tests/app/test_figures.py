import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from dopascope_app import wire
from dopascope_app.figures import thinning
from dopascope_app.figures.axes import extent
from dopascope_app.figures.frames import at_frame
from tests.support.live import decode

tables = arrays(
    float, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.floats(-1e6, 1e6)
)


@given(tables, st.integers(1, 5), st.integers(1, 5))
def test_pooling_keeps_the_extreme_of_each_block(table, rows, columns):
    for (i, j), kept in np.ndenumerate(thinning.pool(table, rows, columns)):
        block = table[i * rows : (i + 1) * rows, j * columns : (j + 1) * columns]
        assert kept in block
        assert abs(kept) == np.abs(block).max()


@given(tables)
def test_a_table_survives_the_wire_to_its_stated_precision(table):
    sent = decode(wire.encode({"table": table}))["table"]
    assert_allclose(sent, table, rtol=0, atol=np.abs(table).max() / 65_000 + 1e-300)


def test_gaps_and_huge_numbers_survive_the_wire():
    message = {
        "gaps": np.where(np.eye(4), np.nan, 1.0),
        "huge": np.full(9, 1e99),
        "n": np.arange(9) << 20,
    }
    for key, sent in decode(wire.encode(message)).items():
        assert_array_equal(sent, message[key])


@given(tables)
def test_an_extent_holds_every_value(table):
    low, high = extent(table)
    slack = 2e-9 * (high - low) + 1e-300
    assert low < high
    assert low - slack <= table.min() <= table.max() <= high + slack


def test_pinned_surfaces_share_their_scales(live):
    panel = live("td?reward_total=1&pin=reward_total%3D-3&focus=surface")["panels"]["surface"]
    for figure in (panel["figure"], panel["twin"]):
        low, high = figure["layout"]["scene"]["zaxis"]["range"]
        assert low <= -3 < 1 <= high
        assert figure["data"][0]["cmax"] == 3


def test_a_longer_pinned_run_is_drawn_to_its_end(live):
    panel = live("conditioning?design=5A%2B&pin=design%3D20A%252B")["panels"]["weights"]
    [pinned] = [trace for trace in panel["figure"]["data"] if trace.get("name") == "pinned A"]
    assert at_frame(pinned, 19)["y"][-1] == pytest.approx(1 - 0.95**20, rel=1e-6)


def test_ticks_bands_and_cursors_span_a_pinned_run_too(live):
    for panel in live("td?discount=0.9&pin=discount%3D1&plot=heatmap")["panels"].values():
        figure = at_frame(panel["figure"], 99)
        axes = {name: each for name, each in figure["layout"].items() if name.startswith("yaxis")}
        for each in axes.values():
            (low, high), ticks = each["range"], each.get("tickvals", [])
            assert min(np.abs(np.diff(ticks)), default=np.inf) > (high - low) / 4
        for index in figure["layout"]["meta"]["given"]["traces"]:
            mark = figure["data"][index]
            if "name" not in mark:
                span = axes[f"yaxis{mark['yaxis'][1:]}"]["range"]
                assert [min(mark["y"]), max(mark["y"])] == span


def test_the_line_on_a_thinned_surface_is_its_own_trial(live):
    figure = live("td?trials=200&omit=150&focus=surface")["panels"]["surface"]["figure"]
    before, omitted = (at_frame(figure["data"][-1], frame) for frame in (148, 149))
    assert (set(before["y"]), set(omitted["y"])) == ({149}, {150})
    assert min(before["z"]) == 0
    assert min(omitted["z"]) == pytest.approx(-0.565, abs=0.01)


def test_the_pause_at_an_omitted_reward_is_a_plain_share_of_its_axis(live):
    figure = at_frame(live("td?focus=dopamine")["panels"]["dopamine"]["figure"], 99)
    *_, firing = (trace for trace in figure["data"] if trace.get("name") == "spikes/s")
    time, rate = np.asarray(firing["x"]), np.asarray(firing["y"])
    top = figure["layout"][f"yaxis{firing['yaxis'][1:]}"]["range"][1]
    assert rate[time < 90].mean() - rate[(time > 200) & (time < 215)].mean() > top / 6

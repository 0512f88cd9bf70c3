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

import pytest
from numpy.testing import assert_allclose

from dopascope import striatum
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.striatum import LESSON


def test_each_experiment_has_its_own_panels_and_length(live):
    pain, drugs = live("striatum"), live("striatum?experiment=drugs")
    assert list(pain["panels"]) == ["errors", "bold", "session", "values"]
    assert list(drugs["panels"]) == ["gains", "losses", "outcomes", "money"]
    assert (pain["timeline"]["frames"], drugs["timeline"]["frames"]) == (110, 30)


def test_the_bars_follow_the_player(live):
    delta = striatum.simulate(striatum.Parameters()).delta.mean
    bars = live("striatum?focus=errors")["panels"]["errors"]["figure"]["data"][0]
    for frame in (0, 4, 109):
        assert_allclose(at_frame(bars, frame)["y"][1::4], delta[frame].ravel(), atol=1e-4)


@pytest.mark.parametrize(
    ("scaled", "names"), [("false", {"any drug"}), ("true", {"L-DOPA", "placebo", "haloperidol"})]
)
def test_curves_that_coincide_are_drawn_as_one(live, scaled, names):
    figure = live(f"striatum?experiment=drugs&scale_losses={scaled}")["panels"]["losses"]["figure"]
    assert {trace["name"] for trace in figure["data"] if "name" in trace} == names


@pytest.mark.parametrize("preset", LESSON.presets, ids=lambda preset: preset.key)
def test_a_presets_words_are_withdrawn_in_the_other_experiment(live, preset):
    other = "pain" if "experiment" in preset.values else "drugs"
    response = live(f"striatum?preset={preset.key}&experiment={other}")
    assert response["question"] == response["answer"] == response["about"] == ""
    assert response["departure"].startswith(f"Changed from “{preset.name}”: Experiment ")

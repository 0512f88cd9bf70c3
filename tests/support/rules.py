"""Hold a rule of conditioning against its literal loop, on any design."""

from hypothesis import settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dopascope.conditioning import Parameters, simulate

SALIENCE = {"A": 1.5, "B": 0.5, "C": 1}
quick = settings(max_examples=30, derandomize=True, deadline=None)
shares = st.floats(0, 1)


def designs(*outcomes):
    """Designs with shuffled probes, chance and trials without a cue. All have A, B and C."""
    cues = st.sampled_from(["A", "B", "AB", "B>A", "ABC", "AC"])
    trials = st.builds("{}{}".format, cues, st.sampled_from(["+", "-", "?", "+~0.5", *outcomes]))
    blocks = st.builds("{}{}".format, st.integers(1, 6), trials | st.just("+"))
    mixed = st.lists(blocks, min_size=1, max_size=3).map("/".join)
    phases = st.builds("{}{}".format, st.sampled_from(["", "!"]), mixed)
    return st.lists(phases, min_size=1, max_size=3).map(_joined)


def _joined(phases):
    return "|".join([*phases, "ABC?"])


def trained(design, **values):
    """The first group, at ε = 0.2 unless told otherwise."""
    return simulate(Parameters(design=design, **{"learning_rate": 0.2, **values})).groups[0]


def responses(design, **values):
    return trained(design, **values).response.mean


def rates(learning_rate):
    return {cue: learning_rate * level for cue, level in SALIENCE.items()}


def trials_of(schedule, animal):
    met = zip(schedule.order[animal], schedule.reward[animal].tolist(), strict=True)
    return [(schedule.types[kind].cues, r, not schedule.types[kind].probe) for kind, r in met]


def assert_literal(loop, design, **values):
    group = trained(design, salience=SALIENCE, runs=3, **values)
    for animal in range(group.runs):
        responses, alone = loop(trials_of(group.schedule, animal))
        assert_allclose(group.course.response[:, animal], responses, atol=1e-12)
        weights = [[each[cue] for cue in group.cues] for each in alone]
        assert_allclose(group.course.weights[..., animal], weights, atol=1e-12)

"""A verdict is about the science: not the trial's length, the step, or how a design is written."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope import dopamine, theories
from dopascope.design import Design, Group, Phase, parse
from dopascope_app import query
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.dopamine import LESSON

PRESETS = {
    preset.key: query.read(LESSON, query.preset_values(LESSON, preset)).params
    for preset in LESSON.presets
}
PRESETS |= {
    f"{key}, microstimuli": PRESETS[key].replace(representation="microstimuli")
    for key in ("schultz-1997", "hollerman-delay-line")
}
each_preset = pytest.mark.parametrize("params", PRESETS.values(), ids=PRESETS)


def marks(params):
    found = dopamine.simulate(params).verdict.findings
    assert found
    return [each.reproduced for each in found]


def page(live, **values):
    return live(f"dopamine?{query.write(values)}")


@each_preset
@settings(max_examples=3, deadline=None)
@given(extra=st.integers(1, 12))
def test_a_verdict_survives_a_longer_trial(params, extra):
    assert marks(params.replace(trial_length=params.trial_length + extra)) == marks(params)


@each_preset
@pytest.mark.parametrize("parts", [2, 4])
def test_a_verdict_survives_a_finer_step(params, parts):
    """Rates per step are rescaled. Without traces, a delay line needs a trial for each step."""
    values = {key: getattr(params, key) ** (1 / parts) for key in ("discount", "memory_decay")}
    values |= {
        "time_step": params.time_step / parts,
        "trace_decay": params.trace_decay ** (1 / parts),
    }
    if params.trace_decay and params.representation != "delay-line":
        values["learning_rate"] = params.learning_rate / parts
    if not params.trace_decay and params.representation != "presence":
        design = parse(params.design)
        values["design"] = rewritten(
            design, lambda b: [x._replace(repeats=x.repeats * parts) for x in b]
        )
    assert marks(params.replace(**values)) == marks(params)


def rewritten(design, change):
    def phases(group):
        return tuple(Phase(tuple(change(each.blocks)), each.shuffled) for each in group.phases)

    return str(Design(tuple(Group(each.name, phases(each)) for each in design.groups)))


@each_preset
@settings(max_examples=3, deadline=None)
@given(seed=st.integers(0, 99))
def test_a_verdict_survives_reordering_and_renaming(params, seed):
    rng = random.Random(seed)
    design = rewritten(parse(params.design), lambda blocks: rng.sample(blocks, len(blocks)))
    renamed = design.translate(str.maketrans("ABXY", "".join(rng.sample("ABXY", 4))))
    assert marks(params.replace(design=renamed)) == marks(params)


def test_the_cut_off_last_step_is_no_dip(live):
    shown = page(live, preset="schultz-1997", representation="microstimuli")
    bars = [each for each in shown["panels"]["summary"]["figure"]["data"] if each["type"] == "bar"]
    assert bars[-1]["text"][-1] == "−0.024"
    assert "misses it: δ = −0.024 (it needs ≤ −0.05)" in shown["answer"]
    assert marks(PRESETS["hollerman-delay-line, microstimuli"])[-1]


@pytest.mark.parametrize("training", ["!10B+@2.5 / 90B+", "!90B+ / 10B+@2.5"])
def test_a_reward_is_due_when_it_mostly_came(training):
    run = dopamine.simulate(dopamine.Parameters(design=f"+? | {training} | B?"))
    paired, omitted = dopamine.roles.omission(run.responses)
    assert (str(paired.trial), omitted.timing.reward_step) == ("B+", 20)


def test_an_overshoot_is_not_scored_as_the_theorys_failure(live):
    shown = page(live, preset="kobayashi-exponential", representation="presence")
    assert "Lower ε below 0.19" in shown["warning"]
    assert not shown["panels"]["findings"]["blocks"]


@pytest.mark.parametrize("recording", ["spikes", "photometry"])
def test_the_burst_after_a_reward_on_the_last_step_is_on_the_axis(live, recording):
    shown = page(live, design="100B+ | B+@3?", recording=recording)
    figure = at_frame(shown["panels"]["recording"]["figure"], 100)
    late = [each for each in figure["data"] if each.get("name") in ("signal", "expected spikes/s")][
        -1
    ]
    after = late["x"] > 3.05
    assert late["y"][after].max() > 3
    assert (
        late["x"][after][late["y"][after].argmax()] + 0.15 < figure["layout"]["xaxis4"]["range"][1]
    )


def test_groups_are_named_and_no_paper_is_scored_across_them(live):
    shown = page(live, design="Sure: +? | 100A+ ; Unsure: 100A+~0.5 | A?")["panels"]
    labels = [each["text"] for each in shown["summary"]["figure"]["layout"]["annotations"]]
    assert labels == ["<b>Sure: A+</b>", "<b>Unsure: A?</b>"]
    assert "no paper is scored" in shown["findings"]["caption"]


@pytest.mark.parametrize(
    ("experiment", "design"),
    [
        ("waelti-2001", "100B- | 100AX+ / 100BY+ | X? / Y?"),
        ("tobler-2003", "200A+ / 200X- / 200Y- | A? / X? / Y?"),
        ("fiorillo-2003", "100A+ / 100A- / 100A+~0.5"),
    ],
)
def test_a_paper_that_was_not_run_is_not_scored(experiment, design):
    verdict = dopamine.simulate(dopamine.Parameters(experiment=experiment, design=design)).verdict
    assert not verdict.findings
    assert "the design needs" in verdict.summary


def test_every_trial_type_is_on_some_page(live):
    design = "|".join("/".join(f"2{cue}+" for cue in cues) for cues in ("ABCDEFGHIJ", "KLMNO"))

    def names(number):
        panel = page(live, design=design, types=number, focus="recording")["panels"]["recording"]
        assert panel["choices"]["types"] == ["last 5 of 15", "1 to 12 of 15", "13 to 15 of 15"]
        labels = [each["text"] for each in panel["figure"]["layout"]["annotations"]]
        return {label[3] for label in labels if label.endswith("+</b>")}

    assert names(1) == set("KLMNO")
    assert names(2) | names(3) == set("ABCDEFGHIJKLMNO")


@pytest.fixture
def own_theories():
    class Delta(theories.TrialRule):
        rate: float = 0.5

        def learn(self, state, x, r, v):
            state.w += self.rate * x * (r - v)

    class Stepping(theories.Context):
        pass

    yield
    theories.unregister("delta")
    theories.unregister("stepping")


@pytest.mark.usefixtures("own_theories")
def test_a_users_theory_is_held_against_the_papers():
    run = dopamine.simulate(
        dopamine.Parameters(design="+? | 2A+ | A?", theory="delta", delta_rate=0.2)
    )
    assert run.groups[0].delta[:, [9, 20]].round(12).tolist() == [
        [0, 1],
        [0, 1],
        [0.2, 0.8],
        [0.36, -0.36],
    ]
    assert np.count_nonzero(run.groups[0].delta) == 6
    assert marks(dopamine.Parameters(theory="delta")) == [True] * 4
    stepping = dopamine.Parameters(
        theory="stepping", stepping_learning_rate=0.5, stepping_context_salience=0
    )
    _, paired, omitted = dopamine.simulate(stepping).responses
    assert (paired.at_cue, omitted.at_reward) == pytest.approx((math.exp(-1 / 2.565), -1))
    for theory in ("delta", "stepping"):
        run = dopamine.simulate(dopamine.Parameters(theory=theory))
        for panel in LESSON.panels:
            if panel.applies(run) and not panel.heavy:
                assert panel.draw(run, LESSON.view()).caption

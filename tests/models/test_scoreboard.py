import pytest

from dopascope.conditioning import Parameters, scoreboard, simulate
from dopascope.conditioning.paradigms import PARADIGMS

MODELS = [
    "separate",
    "shared",
    "kalman",
    "td",
    "pearce-hall",
    "mackintosh",
    "configural",
    "latent-cause",
    "chain",
]
# Computed apart from this package. A dash needs amounts that the theory cannot take.
EXPECTED = {
    "Acquisition": "✓✓✓✓✓✓✓✓✓",
    "Extinction": "✓✓✓✓✓✓✓✓✓",
    "Partial reinforcement": "✓✓✓✓✓✓✓✓✓",
    "Overshadowing": "·✓✓✓✓✓✓✓✓",
    "Blocking": "·✓✓✓✓✓✓·✓",
    "Unblocking": "·✓✓✓✓✓✓-✓",
    "Inhibition": "·✓✓✓✓·✓·✓",
    "Overexpectation": "·✓✓✓✓···✓",
    "Second order": "···✓·····",
    "Backward blocking": "··✓······",
    "Latent inhibition": "··✓·✓··✓·",
    "Negative patterning": "······✓✓·",
    "External inhibition": "······✓✓·",
    "Sensory preconditioning": "········✓",
    "Renewal": "·✓✓✓✓✓✓✓✓",
    "Negative transfer": "··✓·✓··-·",
    "Learned predictiveness": "·····✓···",
    "Relative validity": "····✓✓···",
    "Superconditioning": "·✓✓✓✓·✓··",
}
each_paradigm = pytest.mark.parametrize("paradigm", PARADIGMS, ids=lambda paradigm: paradigm.name)


def test_the_scoreboard_tells_the_theories_apart():
    marks = {True: "✓", False: "·", None: "-"}
    found = {
        name: "".join(marks[row[model].shown] for model in MODELS)
        for name, row in scoreboard().items()
    }
    assert found == EXPECTED


def test_the_kalman_filter_gives_sensory_preconditioning_the_wrong_sign():
    assert scoreboard()["Sensory preconditioning"]["kalman"].responses["Paired"] < -0.05


@each_paradigm
def test_a_verdict_follows_the_run(paradigm):
    frozen = {"model": "shared", "learning_rate": 0}
    for amount, changes, shown in [(-2, {}, True), (0, {}, False), (1, frozen, False)]:
        run = simulate(paradigm.parameters(reward_amount=amount, compare="none", **changes))
        assert paradigm.judge(run.groups, amount).shown is shown


@each_paradigm
def test_a_verdict_ignores_the_order_of_the_groups(paradigm):
    backwards = "\n".join(reversed(paradigm.values["design"].splitlines()))
    for model in Parameters.offered():
        verdict = scoreboard()[paradigm.name][model]
        if verdict.shown is not None:
            run = simulate(paradigm.parameters(design=backwards, model=model, compare="none"))
            assert paradigm.is_tested_in(run.groups)
            assert paradigm.judge(run.groups).shown is verdict.shown, model

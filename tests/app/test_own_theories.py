"""A user's own theory, as the guide writes it, through Python, the command line and the server."""

import json
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from dopascope import conditioning, theories
from dopascope.conditioning import Parameters, simulate
from dopascope.parameters import ParameterError
from dopascope.theories import TrialRule, own
from dopascope_app import exports, lessons, own_theories, release
from dopascope_app.cli import main
from dopascope_app.decks import deck
from dopascope_app.settings import SetupError

GUIDE = Path(__file__).parents[2] / "docs" / "your-own-theory.md"
RULE = re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
DESIGN = "10AB+ | 10A+ | B?"
# B gains half of 1 − 0.6¹⁰, then loses half of what A goes on to gain.
TRAINED = (1 - 0.6**10) / 2
BACKWARD_BLOCKED = TRAINED - 0.5 * (1 - TRAINED) * (1 - 0.8**10)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(RULE, encoding="utf-8")
    return tmp_path / "mine.py"


def response_to_b(params):
    return simulate(params).groups[0].response_to("B")


def test_the_guides_rule_runs_with_its_own_defaults(file):
    (rule,) = theories.load(file)
    for model in ("van-hamme", rule, rule()):
        assert response_to_b(Parameters(design=DESIGN, model=model)) == pytest.approx(
            BACKWARD_BLOCKED
        )
    assert response_to_b(Parameters(design=DESIGN, model=rule(absent_share=0))) == pytest.approx(
        TRAINED
    )
    assert Parameters().learning_rate == 0.05


@pytest.mark.parametrize("model", ["van-hamme", "kalman"])
def test_exported_code_runs_away_from_the_server_that_has_the_theory(file, monkeypatch, model):
    theories.load(file)
    own.hide_folders()
    params, lesson = Parameters(design=DESIGN, model=model), lessons.load("conditioning")
    code, expected = exports.python_code(lesson, params, lesson.view()), response_to_b(params)
    assert ("mine.py" in code, str(file.parent) in code) == (model == "van-hamme", False)
    own.forget(own.module_name(file))
    monkeypatch.chdir(file.parent)
    exec(code.removesuffix("figure.show()\n"), names := {})
    assert names["run"].groups[0].response_to("B") == expected


def test_a_deck_names_a_hosts_theory_only_on_the_slides_that_use_it(file):
    theories.load(file)
    chosen = ({}, {"model": "van-hamme"}, {"compare": "van-hamme"}, {"absent_share": 0.2})
    slides = [{"name": "A slide", "lesson": "conditioning", "values": each} for each in chosen]
    saved = deck.read({"version": 2, "preset": slides}).document()["preset"]
    assert [each["values"].get("absent_share") for each in saved] == [None, 0.5, 0.5, 0.2]


def test_parameters_that_differ_only_in_a_theorys_value_hash_apart(file):
    theories.load(file)
    for key in ("learning_rate", "absent_share"):
        assert len({hash(Parameters(**{key: tenths / 10})) for tenths in range(10)}) == 10
    assert hash(Parameters(absent_share=0.5)) == hash(Parameters())


def test_a_theory_can_be_chosen_by_its_title():
    params = Parameters(model="Kalman filter", compare="rescorla-wagner")
    assert list(params.models) == ["kalman", "shared"]


def test_showing_what_the_state_lacks_names_it(file):
    (rule,) = theories.load(file)
    rule.shown = {"alpha": "Attention"}
    with pytest.raises(ValueError, match="VanHamme shows alpha, which start does not set"):
        simulate(Parameters(model=rule))


def test_it_is_a_column_of_the_scoreboard_until_it_is_dropped(file):
    before = Parameters()
    theories.load(file)
    assert list(conditioning.scoreboard()["Blocking"])[-1] == "van-hamme"
    assert before.replace(model="van-hamme").absent_share == before.absent_share == 0.5
    theories.unregister("van-hamme")
    assert len(conditioning.scoreboard()["Blocking"]) == 9
    with pytest.raises(ParameterError, match="absent_share: is not a parameter"):
        Parameters(absent_share=1)


def test_it_travels_to_a_fresh_process_as_it_was_read(file):
    theories.load(file)
    params = Parameters(design=DESIGN, model="van-hamme")
    file.write_text("raise SystemExit")
    assert pickle.loads(pickle.dumps(params)) == params
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        run = pool.submit(simulate, params).result()
    assert run.groups[0].response_to("B") == pytest.approx(BACKWARD_BLOCKED)


def test_an_edit_changes_the_release_and_the_verdicts(file):
    seen = [release.fingerprint(None)]
    for share, shown in [("0.5", True), ("0.0", False)]:
        file.write_text(RULE.replace("0.5", share), encoding="utf-8")
        theories.load(file)
        seen.append(release.fingerprint(None))
        assert conditioning.scoreboard()["Backward blocking"]["van-hamme"].shown is shown
    assert len(set(seen)) == 3


def test_the_command_line_takes_the_file(file):
    command = [
        "run",
        "conditioning",
        f"design={DESIGN}",
        "model=van-hamme",
        "--theories",
        str(file),
    ]
    (test,) = json.loads(CliRunner().invoke(main, command).stdout)["groups"][0]["tests"]
    assert test["mean"] == pytest.approx(BACKWARD_BLOCKED)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("class VanHamme(TrialRule):", "class VanHamme(TrialRule)", "line 6"),
        ("state.partners * x", "state.partner * x", r"line 16: AttributeError.*partner"),
        ("(r - v)", "(r - (state.w * x).sum())", "one animal's trials change what another"),
        ("state.w +=", "return state.w +", "should change state"),
        ("        missed =", "        r -= v\n        missed =", "line 16.*read-only"),
        ("def learn", "def step", "defines no theory"),
        ("VanHamme", "Kalman", "built-in theory"),
        ("float = 0.5", "float", "needs a default for absent_share"),
        ("absent_share", "theme", "parameter theme"),
        ("absent_share", "timing", "parameter named timing"),
    ],
)
def test_a_mistake_in_the_file_is_named_and_leaves_nothing_behind(file, old, new, told):
    fields = list(Parameters.model_fields)
    file.write_text(RULE.replace(old, new), encoding="utf-8")
    with pytest.raises(SetupError, match=told):
        own_theories.load(file)
    assert list(Parameters.model_fields) == fields
    assert not any(theory.is_own() for theory in theories.registered().values())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"none\.py"):
        own_theories.load(tmp_path / "none.py")


def test_a_rule_with_its_own_response_and_state_is_drawn(live):
    class Squashed(TrialRule):
        title = "Squashed {0} <b>"
        shape: Literal["tanh", "linear"] = "tanh"
        shown = {"total": "Total"}  # noqa: RUF012

        def start(self, experience):
            return theories.State(total=np.zeros((len(experience.cues), experience.animals)))

        def predict(self, state, x):
            return np.tanh((state.total * x).sum(axis=0))

        def learn(self, state, x, r, v):
            state.total = state.total + x * r

    group = simulate(Parameters(design="!2A+/3A?/B-", model=Squashed, runs=5)).groups[0]
    assert_allclose(group.course.weights[-1], [[np.tanh(2)] * 5, [0] * 5])
    panels = live("conditioning?model=squashed&compare=kalman&preset=blocking")["panels"]
    assert "Squashed {0} <b>" in panels["scoreboard"]["blocks"][0]["header"]
    curves = [each["name"] for each in panels["inside"]["figure"]["data"] if each.get("name")]
    assert curves[:8] == [*"ABABC", "A", "A with B", "B"]


def test_a_rule_that_runs_away_is_stopped_and_said_to():
    class Doubling(TrialRule):
        def learn(self, state, x, r, v):
            state.w = 1e10 * state.w + r

    run = simulate(Parameters(design="50A+ | A?", model=Doubling))
    assert (
        run.warning
        == "Learning diverges (Doubling): The run stops after trial 10, before it passes 1e100."
    )
    assert conditioning.scoreboard()["Acquisition"]["doubling"].shown is None


def test_a_changed_rule_does_not_claim_its_parents_closed_form():
    class Leaky(theories.RescorlaWagner):
        def learn(self, state, x, r, v):
            super().learn(state, x, r, v)
            state.w *= 0.9

    assert simulate(Parameters(model=Leaky)).groups[0].analytic is None
    assert not Leaky.equation

"""What a page says follows its settings, or is withdrawn."""

import random

import pytest

from dopascope.parameters import ParameterError
from dopascope_app import course, query, words
from dopascope_app.figures.frames import at_frame
from tests.support import queries
from tests.support.live import caption

LESSONS = course.load()


@pytest.mark.parametrize(
    ("address", "part", "says", "never"),
    [
        ("td?preset=discounting&discount=0.8", "question", "costs 20%", "5%"),
        ("td?preset=partial-reward&reward_probability=0.9", "question", "90% of trials", "half"),
        ("td?preset=figure-9-2&trials=40", "question", "after 40 trials", "100"),
        ("td?preset=discounting&learning_rate=0", "answer", "correct prediction", "limit"),
        ("bees?preset=risk-linear-utility&inverse_temperature=0", "answer", "no effect", "fewer"),
        ("navigation?preset=first-reward&learning_rate=0", "answer", "None does", "Only the last"),
        ("navigation?preset=the-goal-moves&learning_rate=0", "answer", "on trial 1", "habits"),
        ("dopamine?preset=amo-2022&trace_decay=0.5", "departure", "λ 0.5", "no traces"),
        ("striatum?preset=quick-cues&cue_interval=9.3", "answer", "100% of what A", "cancel"),
        ("striatum?preset=second-order-pain&experiment=drugs", "departure", "Drugs", "Seymour"),
        ("bees?preset=indirect-actor&swap_after=0", "question", "always pays twice", "swap"),
    ],
)
def test_words_are_true_of_the_settings(live, address, part, says, never):
    response = live(address)
    assert says in response[part]
    assert never not in " ".join(response[each] for each in ("question", "answer", "about"))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_change_keeps_the_words_only_where_the_preset_allows_it(lesson):
    rng = random.Random(0)
    for preset in lesson.presets:
        assert {*preset.free, preset.control} <= {"", *lesson.parameters.model_fields}
        own = query.read(lesson, query.preset_values(lesson, preset)).params
        others = query.as_texts(queries.random_values(lesson, rng))
        for key in rng.sample(sorted(others), 3):
            values = query.as_texts(own) | {key: others[key]}
            try:
                request = query.read(lesson, values)
            except ParameterError:
                continue  # It does not fit the preset's other values.
            params = request.params
            if words.differences(own, params) and not query.is_heavy(lesson, request):
                run = lesson.simulate(params)
                said = words.of_preset(preset, run)
                holds = key in preset.free and (
                    not callable(preset.question) or preset.question(run)
                )
                assert bool(said.question and said.answer) == bool(holds)
                assert bool(said.departure) == (not holds)
                assert not said.about


def test_a_swap_after_visit_0_never_comes(client):
    never, late = (client.get(f"/api/bees?swap_after={visit}").json for visit in (0, 200))
    assert never["m_yellow"] == late["m_yellow"]
    assert never["m_yellow"][-1] > never["m_blue"][-1]


def test_second_order_opens_on_the_weight_that_its_answer_gives(live):
    lesson = LESSONS["conditioning"]
    values = query.preset_values(lesson, lesson.preset("second-order"))
    response = live(f"conditioning?{query.write(values)}")
    assert "0.584" in response["answer"]
    shown = at_frame(response["panels"]["weights"]["caption"], int(values["trial"]) - 1)
    assert "B = 0.584" in shown


def test_a_caption_reads_the_players_trial(live):
    response = live("conditioning?design=10A%2B&learning_rate=0.5&focus=weights")
    assert "After trial 2" in (early := at_frame(response["panels"]["weights"]["caption"], 1))
    assert "A = 0.75" in early
    assert "A = 0.999" in caption(response, "weights")


def test_settings_off_their_defaults_are_named_if_they_apply(live):
    assert live("bees?actor=direct&reward_baseline=2&satiety=5")["settings"] == {
        "actor": "Actor Direct",
        "reward_baseline": "Reward baseline r̄ 2",
    }


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("learning_rate=", "Learning rate ε needs a number."),
        ("learning_rate=fast", "Learning rate ε needs a number, not 'fast'."),
        ("trials=2.5", "Trials needs a whole number, not '2.5'."),
        ("discount=2", "Discount γ should be at most 1, not '2'."),
        ("reward_total=1,000", "needs a number, not '1,000'."),
        ("trials=40000", "change “Trials” or “Trial length” or “Time step”"),
    ],
)
def test_the_page_names_a_bad_value_by_its_label(client, values, message):
    assert message in client.get(f"/live/td?{values}").json["error"]


def test_a_link_is_read_as_it_was_meant(client, live):
    meant = client.get("/api/td?discount=0.9&reward_total=-1").json
    assert client.get("/api/td?discount=0,9&amp;reward_total=−1").json == meant
    response = live("td?discount=0,9&amp;amp;time=999")
    assert response["snapped"] == {"discount": "0.9", "time": "250"}
    assert response["notices"] == []


def test_many_unknown_keys_make_one_notice():
    values = {f"key{number}": "" for number in range(2700)} | {"discount": "0.9"}
    request = query.read_with_repairs(LESSONS["td"], values, drop=True)
    assert request.params.discount == 0.9
    assert len(request.notices) == 1


def test_a_new_goal_that_was_built_over_moves_aside(live):
    assert live("navigation?walls=d1&move_after=5")["snapped"] == {"new_goal": "c1"}

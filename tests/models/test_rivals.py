"""Designs on a continuous clock, the responses taken from them, and the scoreboard."""

import math
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from dopascope import rivals, theories
from dopascope.design import Design, parse, parse_seconds
from dopascope.parameters import ParameterError
from dopascope.rivals.findings import FINDINGS


def run_of(design, **values):
    return rivals.simulate(
        rivals.Parameters(design=design, **{"animals": 2, "rival": "anccr", **values})
    )


def events_of(design, **values):
    table = pd.DataFrame(run_of(design, animals=1, theory="anccr", **values).to_table())
    table["since_start"] = (table.time - table.groupby("trial").time.transform("min")).round(6)
    return table


def test_a_trial_has_the_times_that_the_design_gives():
    with pytest.warns(UserWarning, match="end is not seen by any theory here: its duration only"):
        events = events_of("2X@0[for 4] A@1+@2 +3@2.5, gap 10 | B>A-, gap 5")
    assert events.event.tolist() == [*["X", "A", "reward", "reward"] * 2, "B", "A", "omission"]
    assert events["size"].tolist()[:4] == [0, 0, 1, 3]
    # The trial lasts while X is on, and a reward is due as long after A as in training.
    assert_allclose(events.time - 0.1, [10, 11, 12, 12.5, 24, 25, 26, 26.5, 33, 34, 35])


@pytest.mark.filterwarnings("ignore:A cue's end")
@pytest.mark.parametrize(
    ("trial", "time"),
    [("A[for 8]+", 9), ("A[for 2] B[for 5]+", 6), ("X[for 20] A@5+", 6), ("A[for 8]+@3", 3)],
)
def test_a_reward_waits_for_the_last_cue_to_end(trial, time):
    events = events_of(f"2{trial} | A-")
    assert set(events[events.event == "reward"].since_start) == {time}


def test_a_cues_end_is_seen_once_it_is_written_as_the_warning_says():
    run = run_of("50A>(off)@2+@3")
    assert [each.event for each in run.responses] == ["A", "off", "reward"]
    assert run.warning is None


def test_a_cap_shortens_long_waits_and_leaves_the_rest():
    capped, free = parse_seconds("3 + exp 30 cap 90"), stats.expon(3, 30)
    shares = (np.arange(100_000) + 0.5) / 100_000
    assert_allclose(capped.quantile(shares), np.minimum(free.ppf(shares), 93))
    assert capped.mean == pytest.approx(capped.quantile(shares).mean())
    assert parse_seconds(str(capped)) == capped


@pytest.mark.parametrize(
    ("gap", "distribution"),
    [
        ("gap 20..40", stats.uniform(20, 20)),
        ("gap exp 12", stats.expon(0, 12)),
        ("gap 3 + exp 30 max 90", stats.truncexpon(3, 3, 30)),
        ("", stats.truncexpon(3, 3, 30)),
    ],
)
def test_gaps_follow_their_distribution(gap, distribution):
    time = events_of(f"2000A+{gap and ', '}{gap}", time_step=0.01).time.to_numpy()
    assert stats.kstest(time[2::2] - time[1:-1:2], distribution.cdf).pvalue > 0.01


def test_a_fixed_delay_always_lasts_as_many_steps():
    experience = run_of("3000A+@1.25, gap exp 600").groups[0].timetables[0].experience
    assert set(np.diff(experience.step_of(0.2))[::2]) == {6}


def test_background_rewards_keep_their_rate_and_their_distance():
    events = events_of(
        "5A+ | 500A+, gap 59, background every exp 6 except 6 before and 12 after cues"
    )
    free, cues = events[events.trial_type == "background"], events[events.event == "A"].time
    lags = free.time.to_numpy()[:, None] - cues[5:].to_numpy()
    assert not ((lags > -6) & (lags < 12)).any()
    assert len(free) == pytest.approx(500 * (60 - 18) / 6, rel=0.05)
    assert set(free.phase) == {2}


def test_only_a_reward_that_was_due_is_omitted():
    events = events_of("!20A+~0.5 / 20B- / 20+~0.5 | 3A-")
    omitted = events[events.event == "omission"]
    assert set(omitted.trial_type) == {"A+~0.5", "A-"}
    assert set(omitted.since_start) == {1}


def test_uncued_rewards_matter_once_time_passes_between_trials():
    alone, diluted = (run_of(design).responses[0].late.mean for design in ("200A+", "!200A+/600+"))
    assert diluted[0] == pytest.approx(alone[0], abs=0.02)
    assert diluted[1] < alone[1] - 0.1


@settings(max_examples=8, deadline=None)
@given(st.integers(0, 99), st.integers(1, 30))
def test_responses_and_traces_are_the_means_of_the_table(seed, averaged):
    design = "!25A+~0.5 / 9B>A+2@3 +@4, background every exp 40 | 12A-\nOther: 70+"
    run = run_of(design, seed=seed, averaged_trials=averaged, animals=3, third="belief")
    table = pd.DataFrame(run.to_table())
    for response in (each for each in run.responses if not each.event[-1].isdigit()):
        condition = response.condition
        own = table[
            (table.group == condition.group_name)
            & (table.phase == condition.phase + 1)
            & (table.trial_type == condition.name)
            & (table.event == response.event)
        ]
        for index, theory in enumerate(run.theories):
            animals = own[own.model == theory.key].groupby("animal").dopamine
            late = animals.apply(lambda each: each.tail(averaged).mean())
            early = animals.apply(lambda each: each.head(averaged).mean())
            assert response.late.mean[index] == pytest.approx(late.mean())
            assert response.early.mean[index] == pytest.approx(early.mean())
            assert response.late.sd[index] == pytest.approx(late.std(), abs=1e-9)
    trace, (cue, *_) = run.traces[-2], (e for e in run.responses if e.condition.name == "A-")
    assert_allclose(trace.dopamine.mean[:, trace.time == 0][:, 0], cue.late.mean, atol=1e-12)


def test_disagreements_are_ranked_by_the_gap_over_the_spread():
    run = run_of("!150A+~0.7 / 150B-", animals=6, third="belief")
    for each in run.disagreements:
        values = each.tally.values
        gaps = [
            abs(values[a].mean() - values[b].mean())
            / max(math.sqrt((values[a].var(ddof=1) + values[b].var(ddof=1)) / 2), 0.01)
            for a, b in ((0, 1), (0, 2), (1, 2))
        ]
        assert each.separation == pytest.approx(max(gaps))
    ranked = [each.separation for each in run.disagreements]
    assert ranked == sorted(ranked, reverse=True)


def test_more_animals_groups_or_theories_leave_the_first_as_it_was():
    alone = run_of("!30A+~0.5/30B-", animals=1).dopamine[0][0]
    among = run_of("9C+ ; !30A+~0.5/30B-", animals=3, third="belief").dopamine[1][0]
    assert_array_equal(among[:2], alone)


def test_each_theory_keeps_its_own_parameters():
    params = rivals.Parameters(
        theory=theories.SerialCompound(learning_rate=0.3),
        rival="anccr",
        anccr_threshold=0.2,
        time_step=0.1,
    )
    compound, anccr = params.chosen().values()
    assert (compound.learning_rate, anccr.learning_rate, anccr.threshold) == (0.3, 0.02, 0.2)
    assert compound.time_step == anccr.time_step == 0.1
    with pytest.raises(ParameterError, match="anccr_baseline_ratio: times learning_rate"):
        rivals.Parameters(rival="anccr", anccr_baseline_ratio=60)


def test_a_diverging_theory_is_named_and_not_judged():
    run = run_of(FINDINGS[0].design, context_learning_rate=5)
    assert "TD, context diverges" in run.warning
    assert run.verdicts[FINDINGS[0]][0].means == [None]


@pytest.fixture
def own_theory():
    class Echo(theories.Theory):
        loudness: float = 1.0

        def run(self, experience):
            return theories.Signals(at_events=self.loudness * experience.size[: self.most])

        most: int | None = None

    yield Echo
    theories.unregister("echo")


@pytest.mark.usefixtures("own_theory")
def test_a_users_theory_joins_the_others_and_the_scoreboard():
    run = run_of("40A+2", third="echo", echo_loudness=0.5)
    assert [each.late.mean[2] for each in run.responses] == [0, 1]
    column = {name: cells["echo"].verdict for name, cells in rivals.scoreboard().items()}
    assert [name for name, verdict in column.items() if verdict.outcome != "no"] == ["No bump"]
    with pytest.raises(ParameterError, match="one number for each of the 80 events"):
        run_of("40A+", third="echo", echo_most=3)


# Means of five animals from a separate implementation, under compound, context, microstimuli,
# belief, ANCCR 2022 and ANCCR 2026. + is met by all five, ~ by some, and x by none.
SEPARATELY = {
    "Omission": ("++++~~", [-0.95, -0.89, -0.24, -0.89, 0.0, -0.02]),
    "Hidden state": ("++x+xx", [-0.12, -0.17, -0.04, -0.07, 0.10, 0.06]),
    "Growth": ("+xxx++", [0.08, 0.0, -0.06, -0.01, 1.65, 0.64]),
    "Interval": ("+x+x+x", [0.11, 0.01, 0.14, 0.0, 0.51, 0.0]),
    "Longer delay": ("xxxx+x", [0.21, 0.09, 0.55, 0.51, 0.84, 0.75]),
    "Extinction": ("xxxx++", [0.2, 0.2, 0.2, 0.0, 0.53, 0.59]),
    "Background rewards": ("++~+~+", [-1.51, -4.69, -0.19, -1.31, 0.01, -0.29]),
    "Trial-less": ("xxxx++", [-0.87, -1.27, -0.27, -0.32, 0.76, 1.0]),
    "Travelling bump": ("++x+xx", [0.42, 0.32, 0.01, 0.52, 0.0, 0.0]),
    "Contingency": ("x+xxxx", [0.62, 0.92, 0.43, 0.87, 1.31, 0.36]),
    "Spacing": ("xxxxx+", [0.96, 1.0, 0.92, 1.04, 1.32, 7.47]),
    "Ramp": ("xxxx++", [0.0, 0.0, 0.0, 0.0, 0.06, 0.03]),
    "Teleport": ("++x+x+", [0.09, 0.08, 0.0, 0.09, -0.03, 0.07]),
    "Unblocking": ("++++++", [0.37, 0.32, 0.39, 0.37, 0.25, 0.59]),
    "Reward inhibited": ("++++++", [-0.37, -0.32, -0.40, -0.49, -0.99, -0.80]),
    "Cue inhibited": ("++++xx", [-0.27, -0.25, -0.47, -0.11, 0.0, 0.0]),
}
KEYS = ("compound", "context", "microstimuli", "belief", "anccr", "anccr-2026")


@pytest.mark.parametrize("name", SEPARATELY)
def test_the_scoreboard_agrees_with_a_separate_implementation(name):
    cells = rivals.scoreboard()[name]
    for key, mark, expected in zip(KEYS, *SEPARATELY[name], strict=True):
        verdict = cells[key].verdict
        values = verdict.values[:, 0]
        # The 99% interval of the difference between two such means, and their rounding.
        allowed = stats.t.ppf(0.995, 4) * values.std(ddof=1) * math.sqrt(2 / 5) + 0.006
        # Eight trials of X more or fewer move these by 0.03, and our design fixes their number.
        allowed += 0.03 * (name == "Cue inhibited")
        assert abs(values.mean() - expected) <= allowed, key
        assert {mark, verdict.outcome} not in ({"+", "no"}, {"x", "yes"}), key


def test_the_cells_that_are_known_to_hang_on_one_setting_are_marked():
    board = rivals.scoreboard()
    assert board["Contingency"]["belief"].flip[:2] == ("discount_time", 2.565)
    assert board["Contingency"]["belief"].flip.verdict.outcome == "yes"
    assert board["Trial-less"]["context"].flip.verdict.means[0] == pytest.approx(1.01, abs=0.05)
    assert board["Interval"]["anccr"].flip.verdict.outcome == "no"


QUICK = [
    each
    for each in FINDINGS
    if each.name in ("Omission", "Interval", "Trial-less", "Cue inhibited")
]


@settings(max_examples=6, deadline=None)
@given(st.sampled_from(QUICK), st.sampled_from([0.1, 0.05]), st.integers(0, 9))
def test_a_verdict_survives_a_finer_step_and_reordering(finding, step, seed):
    rng = random.Random(seed)

    def shuffled(items):
        return tuple(rng.sample(items, len(items)))

    groups = (
        replace(
            each,
            name=f"G{at}",
            phases=tuple(replace(p, blocks=shuffled(p.blocks)) for p in each.phases),
        )
        for at, each in enumerate(parse(finding.design).groups)
    )
    usual = {"theory": "belief", "anccr_2026_threshold": 0.4, "rival": "anccr-2026"}
    before = run_of(finding.design, **usual).verdicts[finding]
    after = run_of(
        str(Design(shuffled(list(groups)))),
        time_step=step,
        belief_learning_rate=0.02 / step,
        **usual,
    )
    for one, other in zip(before, after.verdicts[finding], strict=True):
        assert {one.outcome, other.outcome} != {"yes", "no"}


def test_no_finding_is_scored_on_another_experiment():
    assert not run_of("2000+, gap 0.2 + exp 20").verdicts
    assert not run_of("100+, gap 0.2 + exp 12").verdicts
    assert [each.name for each in run_of("Mine: 4000+, gap 0.2 + exp 12").verdicts] == [
        "Growth",
        "Interval",
    ]

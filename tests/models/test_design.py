import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope.design import (
    Background,
    Block,
    CueMarks,
    Design,
    DesignError,
    Group,
    Laser,
    Outcome,
    Phase,
    Seconds,
    TrialType,
    expand,
    parse,
)
from dopascope.design.names import in_order
from tests.support.effort import little_work

A = (("A",),)
PIECES = "10 x A tone CS US (CS1) ( ) & > + + - ? @ .. ,gap exp [for [laser ] Phase : | / ;"
BLOCKING = "Blocking: 10A+ | 10AB+ | B? ; Control: 10C+ | 10AB+ | B?"


def trials_of(text, **options):
    (schedule,) = expand(parse(text), **options)
    return [str(schedule.types[kind]) for kind in schedule.order[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AB-", TrialType((("A", "B"),))),
        ("B>XA+", TrialType((("B",), ("A", "X")), (Outcome(1),))),
        ("A+2~0.5@1.5", TrialType(A, (Outcome(2, 0.5, Seconds(1.5)),))),
        ("A+-.5", TrialType(A, (Outcome(-0.5),))),
        ("A+0~0@0", TrialType(A, (Outcome(0, 0, Seconds(0)),))),
        ("A?", TrialType(A, probe=True)),
        ("A+@1.5?", TrialType(A, (Outcome(1, time=Seconds(1.5)),), probe=True)),
        ("+?", TrialType((), (Outcome(1),), probe=True)),
        ("tone Light>(CS 1)-", TrialType((("Light", "tone"), ("CS 1",)))),
        ("A+@1 +2@3", TrialType(A, (Outcome(1, time=Seconds(1)), Outcome(2, time=Seconds(3))))),
        ("A+@1..3", TrialType(A, (Outcome(1, time=Seconds(0, "uniform", low=1, high=3)),))),
        ("A-@3[laser -0.5]", TrialType(A, (Outcome(None, 1, Seconds(3), Laser(-0.5)),))),
        ("A@1[for 2 s, laser =0]-", TrialType(A, marks=(CueMarks("A", 1, 2, Laser(0, True)),))),
    ],
)
def test_each_mark_has_its_meaning(text, expected):
    assert parse(text).groups[0].types == (expected,)


@pytest.mark.parametrize(
    "text",
    [
        "Blocking:10a+|10ba+|b?;Control:10c+|10ab+|b?;",
        "\n Blocking : 10 A + | 10 A B + | B ?\r\n\r\nControl:\t10C+1 | 10AB+~1 | 1B−?\n",
        "Blocking:\n  10A+ | 10AB+ | B?\nControl: \r\n\r\n10C+ | 10AB+ | B?",
    ],
)
def test_spelling_does_not_matter(text):
    assert str(parse(text)) == BLOCKING


def test_groups_get_default_names_and_may_skip_a_phase():
    design = parse("2A+ | 3B- ; | 3B- | ; <b>x</b>: A+")
    assert [group.name for group in design.groups] == ["Group 1", "Group 2", "<b>x</b>"]
    assert expand(design)[1].phase_bounds == (0, 0, 3, 3)
    assert expand(design)[1].phase.tolist() == [1, 1, 1]
    assert parse("2A+ | 3B-\n| 3B-") == parse("2A+ | 3B- ; | 3B-")


@pytest.mark.parametrize(
    ("text", "position", "advice"),
    [
        ("10A#", 3, "+ (reward), - (none) or ? (probe)"),
        ("10A(US", 3, "close the name"),
        ("(<b>)+", 0, "letters, digits"),
        ("(=1)+", 0, "starting with a letter"),
        ("reward>A+", 0, "a reward is +"),
        ("(AB)+/A+/B+", 9, "rename (AB)"),
        ("10 BELL+", 6, "write bell"),
        ("20 TONE+", 3, "write tone; for a compound, ENOT"),
        ("20RED+", 2, "write red; for a compound, DER"),
        ("10 go+/10 nogo-", 3, "write (go); for a compound, GO"),
        ("10 light on+", 9, "write (on)"),
        ("A+ | 5 LIGHT-", 7, "write light"),
        ("10 tone alone-", 8, "“alone” is not a cue"),
        ("10A+ 10B+", 5, "put / between"),
        ("A++", 2, "give each its time"),
        ("B@2>A@1+", 4, "later onset"),
        ("A+[laser 1]", 9, "[laser +1] adds"),
        ("A+ gap 30", 3, "put a comma"),
        ("A+, gap 20-40", 10, "20..40"),
        ("A+, gap 2 min", 10, "in seconds"),
        ("A+, gap 3, every 4", 11, "one gap or every"),
        ("A+, gap exp 0", 8, "above 0"),
        ("A+, gap exp 6 min 9 max 4", 8, "min below max"),
        ("A+, background every 0", 21, "above 0"),
        ("0A+", 0, "from 1 up"),
        ("2.5A+", 0, "whole number"),
        ("999999999A+", 0, "at most 1,000,000"),
        ("600000A+ ; 600000B+", 11, "at most 1,000,000"),
        ("9" * 5000 + "A+", 0, "at most 1,000,000"),
        ("10A ", 3, "%2B"),
        ("10A |10AB ", 3, "%2B"),
        ("10A ~0.5", 3, "%2B"),
        ("10A-2", 4, "A+-1"),
        ("10A+-", 5, "A+-1"),
        ("A+~50", 3, "from 0 to 1"),
        ("A+@1~0.5", 4, "in that order"),
        ("10 A+, 10 AB+", 5, "put / between"),
        ("10A+,10AB+", 4, "put / between"),
        ("10A+ B-", 5, "put / between"),
        ("10A+ Control: 10B+", 4, "put ; between"),
        ("10A+ | Control: 10B+", 14, "name goes first"),
        ("A>BA+", 3, "only once"),
        ("B>+", 2, "B>A+"),
        ("x: A+ ; x: B+", 8, "no other group"),
        ("x: ; A+", 2, "this group's trials"),
        ("A+ | !", 6, "to shuffle"),
        ("A+;" * 13, 36, "at most 12 groups"),
        ("10A+ |\n10AB+ | B?", 7, "join this line"),
        ("x: A+ | B+\n| B?", 13, "join this line"),
        (" | ", 0, "at least one trial"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_pointed_at_with_advice(text, position, advice):
    parse("A+")
    with little_work(), pytest.raises(DesignError) as caught:
        parse(text)
    assert caught.value.position == position
    assert advice in caught.value.advice


def test_the_caret_sits_under_the_mistake_of_a_long_line():
    with pytest.raises(DesignError) as caught:
        parse("A+\n" + "10A+ | " * 20 + "10A# | " + "10A+ | " * 20)
    headline, excerpt, caret = str(caught.value).split("\n")
    assert "line 2, character 144" in headline
    assert excerpt[caret.index("^")] == "#"
    assert len(excerpt) < 50


def test_trial_types_are_interleaved_evenly_in_the_order_written():
    assert trials_of("2B-/2A+") == ["B-", "A+", "B-", "A+"]
    assert trials_of("4A+/2B- | C?") == ["A+", "B-", "A+", "A+", "B-", "A+", "C?"]


def test_a_shuffle_is_fair_and_stays_within_its_phase():
    (schedule,) = expand(parse("2C+ | !3A+/9B- | 2C+"), runs=4000)
    middle = schedule.order[:, 2:-2]
    assert (schedule.order[:, [0, 1, -2, -1]] == 0).all()
    assert ((middle == 1).sum(axis=1) == 3).all()
    np.testing.assert_allclose((middle == 1).mean(axis=0), 0.25, atol=0.03)
    assert (schedule.rewarded == (schedule.order != 2)).all()


def test_rewards_come_at_their_probability():
    (schedule,) = expand(parse("100A+-2~0.25/100B-/100C+~0"), runs=200)
    assert schedule.reward[schedule.order == 0].mean() == pytest.approx(-0.5, abs=0.03)
    assert not schedule.reward[schedule.order > 0].any()


def test_draws_depend_on_the_seed_but_not_on_what_is_added_later():
    text = "!20A+~0.5/20B-"
    (few,) = expand(parse(text), seed=7, runs=2)
    many, twin = expand(parse(f"{text} | 5A- ; {text}"), seed=7, runs=20)
    (other,) = expand(parse(text), seed=8, runs=2)
    assert (many.outcome_order[:2, :40] == few.outcome_order).all()
    assert (twin.order[:2] != few.order).any()
    assert (other.order != few.order).any()


def maybe(strategy):
    return st.none() | strategy


sizes = st.floats(-1e6, 1e6).map(lambda number: number + 0.0)
times = st.floats(0.001, 1e3)
later = st.floats(2e3, 1e6)
offsets = st.just(0.0) | times
seconds = (
    st.builds(Seconds, times)
    | st.builds(Seconds, offsets, st.just("uniform"), low=offsets, high=later)
    | st.builds(Seconds, offsets, st.just("exp"), times, low=offsets, high=later | st.just(np.inf))
    | st.builds(Seconds, offsets, st.just("normal"), times, times, high=later)
)
lasers = maybe(st.builds(Laser, sizes, st.booleans()))
outcomes = (
    st.tuples(st.builds(Outcome, time=maybe(seconds), laser=lasers))
    | st.tuples(st.builds(Outcome, sizes, st.floats(0, 1), maybe(seconds), lasers))
    | st.tuples(*[st.builds(Outcome, sizes, st.floats(0, 1), seconds, lasers)] * 2)
)


@st.composite
def trial_types(draw):
    names = st.sampled_from([*"ACESUX", "tone", "xAB", "Licht", "CS1", "CS+", "test", "2 kHz"])
    cues = draw(st.lists(names, unique=True, max_size=4))
    cut = draw(st.integers(0, 4))
    stages = tuple(in_order(part) for part in (cues[:cut], cues[cut:]) if part)
    marks = [
        CueMarks(cue, draw(maybe(st.just(place))), draw(maybe(times)), draw(lasers))
        for place, stage in enumerate(stages)
        for cue in stage
    ]
    marked = tuple(each for each in marks if each != CueMarks(each.cue) and draw(st.booleans()))
    return TrialType(stages, draw(outcomes), draw(st.booleans()), marked)


blocks = st.builds(Block, st.integers(1, 999), trial_types())
block_lists = st.lists(blocks, min_size=1, max_size=3).map(tuple)
backgrounds = maybe(st.builds(Background, seconds, sizes, offsets, offsets))
full_phases = st.builds(
    Phase, block_lists, st.booleans(), gap=maybe(seconds), background=backgrounds
) | st.builds(Phase, block_lists, every=seconds)
phase_lists = st.lists(full_phases | st.just(Phase(())), min_size=1, max_size=3)
groups = st.builds(
    Group,
    st.sampled_from(["Group 1", "Group 2", "A+", "<i>é</i> & co", "2 µl"]),
    phase_lists.filter(lambda phases: any(phase.blocks for phase in phases)).map(tuple),
)
designs = st.lists(groups, min_size=1, max_size=3, unique_by=lambda group: group.name)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(designs.map(tuple).map(Design))
def test_printing_then_parsing_returns_the_design(design):
    assert parse(str(design)) == design


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(
    st.text(max_size=20)
    | st.text("01.AAb++--−?~@>!/|;: \n\r", max_size=12)
    | st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=8).map("".join)
)
def test_any_text_parses_or_gets_a_pointer(text):
    try:
        design = parse(text)
    except DesignError as error:
        position, lines = error.position, str(error).split("\n")
    else:
        assert parse(str(design)) == design
        return
    assert 0 <= position <= len(text)
    assert len(lines) == 3
    assert lines[2].strip() == "^"

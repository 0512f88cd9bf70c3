import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from dopascope import conditioning, dopamine
from dopascope.design import DesignError, in_words, parse, parse_seconds
from dopascope.parameters import ParameterError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("20 tone+ | Tone? / light?", "20 tone+ | tone?/light?"),
        ("5 tone light+/5tone&light-", "5 light & tone+/5 light & tone-"),
        ("10ab+/10Ab-/10ABC+", "10AB+/10AB-/10ABC+"),
        ("(CS1)+/(cs1) A-/(b)?", "(CS1)+/A & (CS1)-/B?"),
        ("10x A+/10 x tone+/10xAB+/10×A-/3 trials of B+", "10A+/10 tone+/10AB+/10A-/3B+"),
        ("10TLA+/10DER-", "10ALT+/10DER-"),
        ("10x+/10xa+/10X A+", "10X+/10AX+/10AX+"),
        ("10A+ 2/T+10", "10A+2/T+10"),
        ("A+, ITI 3 s + Exponential 30 s", "A+, gap 3 + exp 30"),
        ("10A+/1-", "10A+/1-"),
        (
            "A+, background 6 except 12 s after",
            "A+, background every 6 except 0 before and 12 after cues",
        ),
    ],
)
def test_a_design_is_read_as_it_was_meant(typed, meant):
    assert str(parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("20CS+/20CS-", "20(CS+)+/20(CS-)-"),
        ("10CS+ | 10CS-", "10(CS)+"),
        ("10 CS-US", "10(CS)+"),
        ("10A(US)", "10A+"),
        ("10A>US+", "10A+"),
        ("5US", "5+"),
        ("20 tone->food", "20 tone+"),
        ("10 tone no shock / 10 light shock", "10 tone-/10 light+"),
        ("10 tone -> no reward", "10 tone-"),
        ("10A, no-US", "10A-"),
        ("10 tone without food+", "10 tone-"),
        ("10 CS-noUS", "10(CS)-"),
        ("10 tone>nothing", "10 tone-"),
        ("10 casino reward", "10 casino+"),
        ("10A+/-", "10A+~0.5"),
        ("10A± / 10B-", "10A+~0.5/10B-"),
        ("10 A+@500ms", "10A+@0.5"),
        ("10 A+@1..3 s", "10A+@1..3"),
        ("10 B>A@2s+@1 min", "10B>A@2+@60"),
        ("T+ 10", "10T+"),
        ("tone+ x10/light- x5", "10 tone+/5 light-"),
        ("10T+L+", "10LT+"),
        ("10 tone + light+", "10 light & tone+"),
        ("10C+S+", "10C&S+"),
        ("10 tone and light+", "10 light & tone+"),
        ("10B->A+", "10B>A+"),
        ("10CS1+/10CS2-", "10(CS1)+/10(CS2)-"),
        ("10A+ 50%", "10A+~0.5"),
        ("Exp 10T+", "Exp: 10T+"),
        ("Group 1 10 tone+", "Group 1: 10 tone+"),
        ("Control A+", "Control: A+"),
        ("Exp: Phase 1: 10T+", "Exp: 10T+"),
        ("Exp:\nPhase 1: 10T+\nPhase 2: 10TL+", "Exp: 10T+"),
        ("Phase 1: 10A+\nPhase 2: 10AB+", "10A+ | 10AB+"),
        ("10A+ | test A?", "| A?"),
        ("Training: 10A+ ; Test: A?", "10A+ | A?"),
    ],
)
def test_the_text_that_advice_quotes_is_the_experiment_that_was_meant(typed, meant):
    with pytest.raises(DesignError) as caught:
        parse(typed)
    assert parse(re.search("“(.*?)”", caught.value.advice)[1]) == parse(meant)


def test_named_cues_learn_as_lettered_ones_do():
    def responses(**values):
        (group,) = conditioning.simulate(conditioning.Parameters(**values)).groups
        return [test.mean for test in group.tests]

    assert responses(design="20 tone+ | tone? / light?") == pytest.approx([1 - 0.95**20, 0])
    named = responses(design="9 tone (CS1)+ | tone?/(CS1)?", salience="Tone:2, (CS1):0.5")
    assert named == pytest.approx(responses(design="9AB+ | A?/B?", salience="A:2,B:0.5"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "!5B>A+2~0.25/5AXY+-1 | | +?",
            "5 trials of B then A, rewarded with 2 on 25% of them; 5 trials of A, X and Y "
            "together, punished with 1; shuffled. Then 0 trials. "
            "Then 1 probe with no cue, rewarded.",
        ),
        (
            "9 tone@1[for 2]+@3..4[laser +1], gap 3 + exp 30, background 6 except 2 before",
            "9 trials of tone (at 1 s, for 2 s), rewarded at 3 to 4 s (uniform) (a laser raises "
            "dopamine by 1); 33 s on average (exponential, at least 3 s) between trials; a free "
            "reward every 6 s, but none from 2 s before a cue to 0 s after it.",
        ),
    ],
)
def test_a_design_is_read_back_in_words(text, words):
    assert in_words(parse(text).groups[0]) == words


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("48..72", stats.uniform(48, 24)),
        ("exp 12", stats.expon(0, 12)),
        ("3 + exp 6 min 4 max 10", stats.truncexpon(1, 7, 6)),
        ("normal 2 sd 0.5 min 1.2 max 2.5", stats.truncnorm(-1.6, 1, 2, 0.5)),
        ("1 + normal 1 sd 2", stats.truncnorm(-0.5, np.inf, 2, 2)),
    ],
)
def test_times_follow_their_distribution(text, reference):
    seconds = parse_seconds(text)
    shares = np.random.default_rng(1).random(50)
    drawn = seconds.draw(np.random.default_rng(1), 50)
    np.testing.assert_allclose(drawn, reference.ppf(shares), rtol=1e-10)
    assert seconds.mean == pytest.approx(reference.mean(), rel=1e-12)
    assert (seconds.shortest, seconds.longest) == pytest.approx(reference.support())


@pytest.mark.parametrize("lesson", [conditioning, dopamine])
@pytest.mark.parametrize(
    "mark",
    [
        "A@1",
        "A[for 2]",
        "A[laser =0]",
        "A+[laser +1]",
        "A+@1 +@2",
        "A+@1..2",
        "A-@2",
        "gap 30",
        "every 30",
        "background every 6",
    ],
)
def test_isolated_trials_refuse_each_mark_that_they_cannot_follow(lesson, mark):
    text = f"9A+, {mark}" if mark[0] != "A" else f"9{mark}" + "+" * (not re.search("[-+]", mark))
    with pytest.raises(ParameterError, match=f"“{re.escape(mark)}” sets .* Rivals"):
        lesson.Parameters(design=text)


def test_each_experiment_in_the_manual_parses():
    manual = (Path(__file__).parents[2] / "docs/design-notation.md").read_text(encoding="utf-8")
    table = manual.partition("| Experiment | Design |")[2].partition("\n\n")[0]
    designs = [parse(text.replace("\\|", "|")) for text in re.findall("`(.*)`", table)]
    assert len(designs) == 10
    assert all(parse(str(design)) == design for design in designs)

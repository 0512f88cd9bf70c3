"""What animals showed, as designs and criteria. Every criterion is our own reading of its paper."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.design import Design, Group, Phase, TrialType, parse
from dopascope.rivals import signatures
from dopascope.rivals.animal import Animal

Outcome = Literal["yes", "some", "no"]
# The share of a phase's trials that a design needs, to count as the same experiment.
SHORTEST = 0.25


class Criterion(NamedTuple):
    measure: str
    sign: Literal["<", ">"]
    threshold: float

    @property
    def bound(self) -> str:
        return f"{self.sign} {self.threshold:g}".replace("-", "−")

    def is_met(self, values: Floats) -> Bools:
        return values > self.threshold if self.sign == ">" else values < self.threshold


class Relation(NamedTuple):
    """The responses that a finding's number sums up, against some time in seconds."""

    against: str
    points: Callable[[Animal], tuple[Floats, Floats]]
    bin_edges: Sequence[float]


@dataclass(frozen=True, eq=False)
class Finding:
    """`measure` takes an animal of each group, and gives a number for each of the `criteria`."""

    name: str
    source: str
    claim: str
    design: str
    measure: Callable[..., list[float]]
    criteria: tuple[Criterion, ...]
    # What a reader should know before weighing the verdicts.
    caveat: str = ""
    relation: Relation | None = None

    def groups_in(self, design: Design) -> list[int] | None:
        """Where the design has this experiment's groups, if it is this experiment.

        Names and the order of writing do not matter. A phase may be longer, or somewhat shorter.
        """
        if len(design.groups) != len(self._groups):
            return None
        places = []
        for own in self._groups:
            alike = (index for index, each in enumerate(design.groups) if _repeats(each, own))
            if (place := next(alike, None)) is None:
                return None
            places.append(place)
        return places

    @cached_property
    def _groups(self) -> tuple[Group, ...]:
        return parse(self.design).groups


class Verdict(NamedTuple):
    """A finding's numbers under one theory, as [animal, criterion]. NaN meets no criterion."""

    finding: Finding
    values: Floats

    @property
    def outcome(self) -> Outcome:
        """Whether all, some or no animals meet every criterion."""
        pairs = zip(self.finding.criteria, self.values.T, strict=True)
        met = np.all([criterion.is_met(own) for criterion, own in pairs], axis=0)
        return "yes" if met.all() else "some" if met.any() else "no"

    @property
    def means(self) -> list[float | None]:
        """For each criterion, over the animals that have a number."""
        known = [each[np.isfinite(each)] for each in self.values.T]
        return [float(each.mean()) if each.size else None for each in known]


def _repeats(group: Group, original: Group) -> bool:
    return len(group.phases) == len(original.phases) and all(
        phase.trials >= SHORTEST * own.trials and _make_up(phase) == _make_up(own)
        for phase, own in zip(group.phases, original.phases, strict=True)
    )


def _make_up(phase: Phase) -> object:
    shares = Counter[TrialType]()
    for repeats, trial in phase.blocks:
        shares[trial] += repeats
    mix = {trial: repeats / phase.trials for trial, repeats in shares.items()}
    return mix, phase.shuffled and len(mix) > 1, phase.gap, phase.every, phase.background


_GAP = "gap 3 + exp 30 cap 90"
_FREE = "2000+, gap 0.2 + exp 12"
_VARIABLE = "@(normal 2 sd 0.5 min 1.1 max 2.9), gap 0.2 + exp 13"
_TRAINED = f"!2000A+@9 / 2000B-@9, {_GAP}"
_BUMP = f"!1000A+@3 / 1000B-@3, {_GAP}"
_ODOURS = "!1600A+~0.75@3.4 / 800B-@3.4 / 1600{}@3.4, gap 3 + exp 6 min 4 max 10"
_TRACK = (
    "2000A>B>C>D>E>F>G>H+@8, gap 3 + exp 6 cap 18 | !1940A>B>C>D>E>F>G>H+@8 / "
    "20A>C>D>E>F>G>H+@7 / 20A>B>C>E>F>G>H+@7 / 20A>B>C>D>E>G>H+@7, gap 3 + exp 6 cap 18"
)
_JEONG = "Jeong et al. 2022"
_MIDWAY = "largest mean of a 20-trial block, 1 to 2 s after the cue"
_BY_PROBE = "The study measured behaviour, for which the probe's dopamine stands in."
_TRACK_CAVEAT = "The track is a row of cues, as Jeong et al. model it."


def _with_laser(second: str, laser: str, probe: str) -> str:
    group = f"1000A+@1, {_GAP} | {second}, {_GAP} | {probe}?, gap 30"
    return f"Laser: {group.format(f'[laser {laser}]')}\nControl: {group.format('')}"


FINDINGS: tuple[Finding, ...] = (
    Finding(
        "Omission",
        "Schultz et al. 1997",
        "Dopamine dips when a predicted reward is omitted",
        "500A+@1, gap exp 30 cap 90 | 300A+~0.9@1, gap exp 30 cap 90",
        signatures.omission,
        (Criterion("sum within 0.4 s of the due time", "<", -0.05),),
    ),
    Finding(
        "Hidden state",
        "Starkweather et al. 2017",
        "Later rewards cause smaller bursts if reward is certain, and larger ones if it is not",
        f"Always: 5000A+{_VARIABLE}\nMostly: 5000A+~0.9{_VARIABLE}",
        signatures.hidden_state,
        (
            Criterion("slope per s, at 100%", "<", -0.05),
            Criterion("slope per s, at 90%", ">", 0.05),
        ),
        relation=Relation("reward delay", signatures.by_delay, np.linspace(1.1, 2.9, 10).tolist()),
    ),
    Finding(
        "Growth",
        _JEONG,
        "The response to unpredicted rewards grows with experience",
        _FREE,
        signatures.growth,
        (Criterion("rewards 401 to 500, minus 1 to 20", ">", 0.05),),
    ),
    Finding(
        "Interval",
        _JEONG,
        "An unpredicted reward causes a larger response after a longer wait",
        _FREE,
        signatures.interval,
        (Criterion("after over 12 s, minus after 3 to 12 s", ">", 0.05),),
        "The compound's effect is unfinished learning, which more rewards remove.",
        Relation("time since the last reward", signatures.by_interval, range(0, 37, 3)),
    ),
    Finding(
        "Longer delay",
        _JEONG,
        "The cue's response holds when its delay grows from 3 s to 9 s",
        f"!2000A+@3 / 2000B-@3, {_GAP} | !2000A+@9 / 2000B-@9, {_GAP}",
        signatures.longer_delay,
        (Criterion("final cue response, as a share of the trained one", ">", 0.8),),
    ),
    Finding(
        "Extinction",
        _JEONG,
        "The cue still causes dopamine after behaviour has extinguished",
        f"{_TRAINED} | !1200A- / 1200B-@9, {_GAP}",
        signatures.extinction,
        (Criterion("share of the cue response left, once behaviour falls to a fifth,", ">", 0.3),),
        "For TD we read behaviour from the cue's value, so it fails by construction.",
    ),
    Finding(
        "Background rewards",
        _JEONG,
        "Rewards between trials lower the cue's response faster than extinction does",
        f"Extinction: {_TRAINED} | !200A- / 200B-@9, {_GAP}\n"
        f"Background: {_TRAINED} | !200A+@9 / 200B-@9, {_GAP}, "
        "background every exp 6 except 6 before and 12 after cues",
        signatures.background,
        (Criterion("share of the cue response left, minus extinction's", "<", -0.1),),
    ),
    Finding(
        "Trial-less",
        _JEONG,
        "A cue that comes while an earlier one's reward is awaited still causes a burst",
        "1000A+@3, every exp 33 min 0.25 max 99",
        signatures.trial_less,
        (Criterion("second cue's response, as a share of the first's", ">", 0.1),),
        "TD fails because a repeated cue restarts its clock, which is a choice.",
    ),
    Finding(
        "Travelling bump",
        "Amo et al. 2022",
        "During learning, a bump of dopamine travels back from reward to cue",
        _BUMP,
        signatures.bump,
        (Criterion(_MIDWAY, ">", 0.05),),
        "The labs disagree: Jeong et al. saw no bump.",
    ),
    Finding(
        "No bump",
        _JEONG,
        "During learning, no bump of dopamine travels back from reward to cue",
        _BUMP,
        signatures.bump,
        (Criterion(_MIDWAY, "<", 0.05),),
        "The labs disagree: Amo et al. saw the bump.",
    ),
    Finding(
        "Contingency",
        "Qian et al. 2025",
        "Extra rewards lower a cue's response if uncued, but not if they have their own cue",
        f"Uncued: {_ODOURS.format('-')} | {_ODOURS.format('+~0.75')}\n"
        f"Cued: {_ODOURS.format('-')} | {_ODOURS.format('C+~0.75')}",
        signatures.contingency,
        (
            Criterion("share of A's response left, if cued", ">", 0.8),
            Criterion("that, minus the share if uncued", ">", 0.1),
        ),
    ),
    Finding(
        "Spacing",
        "Burke et al. 2026",
        "With ten times the gap between rewards, the cue's response needs far fewer trials",
        "Short: 400A+@1.25, gap 51..75\nLong: 400A+@1.25, gap 483..723",
        signatures.spacing,
        (Criterion("trials to half the final response, short over long", ">", 5),),
        "ANCCR 2026's learning rate is defined to grow with the gap.",
    ),
    Finding(
        "Ramp",
        "Kim et al. 2020",
        "Dopamine ramps up on the way to a reward",
        _TRACK,
        signatures.ramp,
        (Criterion("slope per s, over the second to the last cue", ">", 0.01),),
        f"{_TRACK_CAVEAT} That is unfair to TD, which ramps given the sight of its position "
        "(Mikhael et al. 2022).",
        Relation("time along the track", signatures.along_track, np.arange(0.5, 8).tolist()),
    ),
    Finding(
        "Teleport",
        "Kim et al. 2020",
        "A jump towards the reward causes a burst",
        _TRACK,
        signatures.teleport,
        (Criterion("extra response on landing", ">", 0.02),),
        f"{_TRACK_CAVEAT} They also shorten ANCCR's memory for the test, and we do not.",
    ),
    Finding(
        "Unblocking",
        "Steinberg et al. 2013",
        "Exciting dopamine at a predicted reward lets a blocked cue learn",
        _with_laser("200AX+@1{}", "+1", "X"),
        signatures.laser,
        (Criterion("response to X, laser minus control", ">", 0.05),),
        _BY_PROBE,
    ),
    Finding(
        "Reward inhibited",
        "after Chang et al. 2016",
        "Inhibiting dopamine at the reward weakens its cue",
        _with_laser("200A+@1{}", "-0.5", "A"),
        signatures.laser,
        (Criterion("response to A, laser minus control", "<", -0.05),),
        _BY_PROBE,
    ),
    Finding(
        "Cue inhibited",
        "Maes et al. 2020",
        "Silencing dopamine at a trained cue stops an earlier cue from learning",
        _with_laser("!100A+@1 / 100X>A{}-", "=0", "X"),
        signatures.laser,
        (Criterion("response to X, laser minus control", "<", -0.05),),
        _BY_PROBE,
    ),
)

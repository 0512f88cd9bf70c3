"""How often a fit is right, on seeded mice whose truth is known."""

import itertools
from collections import Counter, defaultdict

import numpy as np

from benchmarks.measure import Result
from dopascope import theories
from dopascope.recordings import fit
from tests.support import calibration
from tests.support.calibration import (
    DRIFTS,
    GENERATORS,
    PREPARATIONS,
    RIVALS,
    UNMARKED,
    delay_line_fit,
    prepared,
)

SEEDS, RIVAL_SEEDS, RECOVERY_SEEDS = range(60), range(24), range(20)


def measure():
    claimed, found, covered = defaultdict(list), defaultdict(list), defaultdict(list)
    for drift, seed in itertools.product(DRIFTS, SEEDS):
        how = PREPARATIONS[seed % len(PREPARATIONS)]
        null = delay_line_fit(prepared(calibration.without_learning(drift, seed), how))
        recording, truth = calibration.with_learning(drift, seed)
        fitted = delay_line_fit(prepared(recording, how))
        held = calibration.covered(fitted, truth) if fitted.finding == "better" else {}
        for group in (drift, how):
            claimed[group].append(null.finding == "better")
            found[group].append(fitted.finding == "better")
            covered[group] += held.values()
    yield _share("fit: learning claimed where there is none", claimed, at_most=5)
    yield _share("fit: real learning found", found, at_least=80)
    yield _share("fit: 95% intervals that hold the truth", covered, at_least=92, at_most=98)


def measure_rivals():
    claimed, hows = defaultdict(list), (*PREPARATIONS, *UNMARKED)
    for drift, seed in itertools.product(DRIFTS, RIVAL_SEEDS):
        how = hows[seed // 2 % len(hows)]  # Odd seeds have a slow sensor.
        recording = prepared(calibration.without_learning_on_a_clock(drift, seed), how)
        for key, claim in calibration.claims(recording, RIVALS).items():
            claimed[key].append(claim)
            claimed[how].append(claim)
    yield _share("fit: learning claimed by a rival where there is none", claimed, at_most=5)


def _share(what, outcomes, **target):
    detail = ", ".join(f"{name} {sum(each)}/{len(each)}" for name, each in outcomes.items())
    share = 100 * np.mean(np.concatenate(list(outcomes.values())))
    return Result(what, share, "%", detail=detail, **target)


def measure_recovery():
    for key, values in GENERATORS.items():
        theory = theories.named(key)(**values)
        mice = [calibration.made_by(theory, seed) for seed in RECOVERY_SEEDS]
        fits = [fit(each, calibration.SETUP, theories=GENERATORS).fits[0] for each in mice]
        leaders = [each.ranking.leaders for each in fits]
        firsts = Counter(each[0] for each in leaders)
        yield Result(
            f"fit: {theory.title} among the leaders on its own data",
            100 * np.mean([key in each for each in leaders]),
            "%",
            detail=f"alone in {leaders.count((key,))} of {len(fits)}; first: {dict(firsts)}",
        )

"""How often a fit is right, on seeded mice whose truth is known."""

from collections import Counter

import numpy as np

from benchmarks.measure import Result
from dopascope import theories
from dopascope.recordings import fit
from tests.support import calibration
from tests.support.calibration import DRIFTS, GENERATORS, RIVALS, delay_line_fit

SEEDS, RIVAL_SEEDS, RECOVERY_SEEDS = range(60), range(4), range(5)


def measure():
    claimed, found, covered = {}, {}, []
    for drift in DRIFTS:
        nulls = [delay_line_fit(calibration.without_learning(drift, seed)) for seed in SEEDS]
        claimed[drift] = [each.finding == "better" for each in nulls]
        mice = [calibration.with_learning(drift, seed) for seed in SEEDS]
        fits = [(delay_line_fit(recording), truth) for recording, truth in mice]
        found[drift] = [fitted.finding == "better" for fitted, _ in fits]
        covered += [calibration.covered(*each) for each in fits if each[0].finding == "better"]
    yield _share("fit: learning claimed where there is none", claimed, at_most=5)
    yield _share("fit: real learning found", found, at_least=80)
    by_parameter = {key: [each[key] for each in covered] for key in covered[0]}
    yield _share("fit: 95% intervals that hold the truth", by_parameter, at_least=92, at_most=98)
    yield from measure_rivals()


def measure_rivals():
    mice = [calibration.without_learning_on_a_clock(d, s) for d in DRIFTS for s in RIVAL_SEEDS]
    claims = [calibration.claims(each, RIVALS) for each in mice]
    by_theory = {key: [each[key] for each in claims] for key in RIVALS}
    yield _share("fit: learning claimed by a rival where there is none", by_theory, at_most=5)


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

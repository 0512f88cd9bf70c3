"""What each experiment found, and whether a run's δ shows it too."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dopascope.arrays import Floats
from dopascope.dopamine import measures, roles
from dopascope.dopamine.animal import Response
from dopascope.dopamine.parameters import Experiment
from dopascope.dopamine.roles import Responses

# As shares of the reward: less than FAINT is no response, and a burst is at least CLEAR.
FAINT = 0.05
CLEAR = 0.2
# Seconds for which a dip must stay below half its depth, to outlast a burst.
LASTING = 0.25


@dataclass(frozen=True)
class Finding:
    """What was seen in the animals, whether the run agrees, its numbers, and what they must be."""

    claim: str
    reproduced: bool
    evidence: str
    criterion: str


def _size(response: Response) -> float:
    return response.trial.amount or 1.0


def _numbers(values: float | Sequence[float] | Floats, digits: int = 2) -> str:
    rounded = np.round(np.atleast_1d(values), digits) + 0.0  # Adding 0 turns −0 into 0.
    return ", ".join(f"{each:.4g}".replace("-", "−") for each in rounded)


def _delta(value: float, size: float) -> str:
    """To two figures, and to no less than a thousandth of the reward."""
    value = round(value, 3 - math.floor(math.log10(abs(size))))
    return f"δ = {_numbers(float(f'{value:.2g}'), 12)}"


def _burst(claim: str, delta: float, size: float) -> Finding:
    return Finding(claim, delta >= CLEAR * size, _delta(delta, size), f"≥ {CLEAR * size:.3g}")


def _dip(claim: str, delta: float, size: float) -> Finding:
    return Finding(claim, delta <= -FAINT * size, _delta(delta, size), f"≤ −{FAINT * size:.3g}")


def _no_dip(claim: str, delta: float, size: float) -> Finding:
    return Finding(claim, delta > -FAINT * size, _delta(delta, size), f"> −{FAINT * size:.3g}")


def _silence(claim: str, delta: float, size: float, share: float) -> Finding:
    most = share * size
    return Finding(claim, abs(delta) < most, _delta(delta, size), f"within ±{most:.3g}")


def _trend(claim: str, deltas: Sequence[float], by: float) -> Finding:
    """At every point, and by at least `by` in all, which is negative for a fall."""
    steps = np.sign(by) * np.diff(deltas)
    holds = bool(np.all(steps > 0) and steps.sum() >= abs(by))
    criterion = f"always {'up' if by > 0 else 'down'}, by ≥ {abs(by):.3g} in all"
    return Finding(claim, holds, f"δ = {_numbers(deltas)}", criterion)


def _schultz(responses: Responses) -> list[Finding]:
    free, (paired, omitted) = roles.unpredicted(responses), roles.omission(responses)
    size = _size(paired)
    return [
        _burst("An unpredicted reward causes a burst", free.at_reward, _size(free)),
        _burst("The cue comes to cause a burst", paired.at_cue, size),
        _silence("A predicted reward causes no burst", paired.at_reward, size, CLEAR),
        _dip("An omitted reward causes a dip when it is due", measures.when_due(omitted), size),
    ]


def _fiorillo(responses: Responses) -> list[Finding]:
    series = roles.by_probability(responses)
    size = abs(_size(series[-1]))
    chances = np.array([each.trial.reward_chance for each in series])
    reward = [each.at_reward for each in series if each.trial.reward_chance]
    ramps = np.array([measures.ramp(each) for each in series])
    unsure = np.abs(chances - 0.5)
    return [
        _trend("The cue burst grows with probability", [e.at_cue for e in series], CLEAR * size),
        _trend("The reward burst shrinks", reward, -CLEAR * size),
        Finding(
            "Activity ramps up to the reward, most when it is least certain",
            bool(ramps.max() >= FAINT * size and unsure[ramps.argmax()] == unsure.min()),
            f"scaled δ sums to {_numbers(ramps)}",
            f"highest nearest p = ½, and ≥ {FAINT * size:.3g}",
        ),
    ]


def _hollerman(responses: Responses) -> list[Finding]:
    on_time, early, late = roles.timings(responses)
    size = _size(on_time)

    def surprises(claim: str, response: Response) -> Finding:
        return Finding(
            claim,
            response.at_reward - on_time.at_reward >= CLEAR * size,
            f"δ = {_numbers(response.at_reward)}, against {_numbers(on_time.at_reward)} on time",
            f"higher by ≥ {CLEAR * size:.3g}",
        )

    return [
        _dip("A late reward leaves a dip when it was due", measures.timing_dip(late), size),
        surprises("The late reward causes a burst", late),
        surprises("An early reward causes a burst", early),
        _no_dip("An early reward leaves no dip when it was due", measures.timing_dip(early), size),
    ]


def _ludvig(responses: Responses) -> list[Finding]:
    paired, omitted = roles.omission(responses)
    dip, size = measures.omission_dip(omitted), _size(paired)
    seconds = dip.width * omitted.animal.params.time_step
    there = dip.depth <= -FAINT * size
    return [
        Finding(
            "The dip at an omitted reward is shallow",
            there and dip.depth > -CLEAR * size,
            _delta(dip.depth, size),
            f"from −{FAINT * size:.3g} to −{CLEAR * size:.3g}",
        ),
        Finding(
            "The dip outlasts a burst",
            there and dip.width > 1 and seconds >= LASTING,
            f"{seconds:.3g} s at half its depth",
            f"a dip of ≥ {LASTING} s, and several steps",
        ),
    ]


def _waelti(responses: Responses) -> list[Finding]:
    blocked, control = roles.blocking(responses).values()
    size = _size(roles.trained(responses))
    claim = f"The blocked cue {blocked.trial.label} causes no burst"
    return [
        _silence(claim, blocked.at_cue, size, FAINT),
        _burst(f"The control cue {control.trial.label} causes a burst", control.at_cue, size),
    ]


def _inhibition(responses: Responses) -> list[Finding]:
    rewarded, inhibitor, neutral = roles.inhibition(responses).values()
    size = _size(roles.trained(responses))
    return [
        _burst(f"The rewarded cue {rewarded.trial.label} causes a burst", rewarded.at_cue, size),
        _dip(f"The inhibitor {inhibitor.trial.label} causes a dip", inhibitor.at_cue, size),
        _no_dip(f"The neutral cue {neutral.trial.label} causes no dip", neutral.at_cue, size),
    ]


def _adaptation(responses: Responses) -> list[Finding]:
    series = roles.by_amount(responses)
    cue, reward = [each.at_cue for each in series], [each.at_reward for each in series]
    least = FAINT * _size(series[0])
    return [
        _trend("The cue burst grows with expected value", cue, FAINT * _size(series[-1])),
        Finding(
            "The reward burst is about the same for every size",
            min(reward) >= least and max(reward) <= 1.5 * min(reward),
            f"δ = {_numbers(reward)}",
            f"all ≥ {least:.3g}, and within a factor of 1.5",
        ),
    ]


def _acquisition(responses: Responses) -> tuple[measures.ByTrial, float, Finding]:
    paired = roles.acquisition(responses)
    bursts, size = measures.by_trial(paired), _size(paired)
    return bursts, size, _burst("The cue comes to cause a burst", paired.at_cue, size)


def _pan(responses: Responses) -> list[Finding]:
    bursts, size, cue = _acquisition(responses)
    both = int(np.sum(np.minimum(bursts.cue, bursts.reward) >= CLEAR * size))
    ridge = float(bursts.between.max())
    return [
        cue,
        Finding(
            "For a while, cue and reward both cause bursts",
            both > 0,
            f"on {both} trials",
            f"both ≥ {CLEAR * size:.3g} on a trial",
        ),
        Finding(
            "No burst travels from reward to cue",
            ridge < FAINT * size,
            f"δ between them is at most {_numbers(ridge)}",
            f"< {FAINT * size:.3g}",
        ),
    ]


def _amo(responses: Responses) -> list[Finding]:
    bursts, size, cue = _acquisition(responses)
    en_route = bursts.between > np.maximum(bursts.cue, bursts.reward).clip(min=FAINT * size)
    steps = bursts.peak_step[en_route]
    return [
        cue,
        Finding(
            "The peak moves gradually from the reward back to the cue",
            bool(steps.size and steps[-1] < steps[0]),
            f"it lies between them on {steps.size} trials",
            f"a peak > {FAINT * size:.3g} that moves back",
        ),
    ]


def _kobayashi(responses: Responses) -> list[Finding]:
    series = roles.by_delay(responses)
    size = _size(series[0])
    delays = np.array([measures.delay(each) for each in series])
    cue, reward = [each.at_cue for each in series], [each.at_reward for each in series]
    fall = _trend("The cue burst falls with delay", cue, -FAINT * size)
    hyperbolic, evidence = False, "there is no fall to fit"
    if fall.reproduced:
        misses = [
            np.sqrt(np.mean((measures.fit_decay(shape, delays, np.array(cue))(delays) - cue) ** 2))
            for shape in (measures.hyperbola, measures.exponential)
        ]
        hyperbolic = bool(misses[0] < misses[1])
        evidence = "a hyperbola is off by {}, an exponential by {}".format(
            *(_numbers(miss, 3) for miss in misses)
        )
    return [
        fall,
        Finding("The cue burst falls along a hyperbola", hyperbolic, evidence, "the closer fit"),
        _trend("The reward burst grows with delay", reward, FAINT * size),
    ]


def _dabney(responses: Responses) -> list[Finding]:
    found = measures.reversals(roles.lottery(responses))
    points, faint = found.points, FAINT * float(np.ptp(found.sizes))
    diverse = bool(np.ptp(points) > faint)
    miss = float(np.abs(points - found.expectiles).max())
    return [
        Finding(
            "Neurons switch from dip to burst at different reward sizes",
            diverse,
            f"sizes from {_numbers(points.min())} to {_numbers(points.max())}",
            f"a range > {faint:.3g}",
        ),
        Finding(
            "Neurons that weigh good news more switch at larger rewards",
            diverse and bool(np.all(np.diff(points) * np.diff(found.optimism) > 0)),
            f"τ from {_numbers(found.optimism[0])} to {_numbers(found.optimism[-1])}",
            "that range, in the order of τ",
        ),
        Finding(
            "Together they map the distribution of rewards",
            diverse and miss < faint,
            f"each is within {_numbers(miss)} of its expectile",
            f"that range, and within {faint:.3g}",
        ),
    ]


_CHECKS: dict[Experiment, Callable[[Responses], list[Finding]]] = {
    "none": lambda _: [],
    "schultz-1997": _schultz,
    "fiorillo-2003": _fiorillo,
    "hollerman-1998": _hollerman,
    "ludvig-2008": _ludvig,
    "waelti-2001": _waelti,
    "tobler-2003": _inhibition,
    "tobler-2005": _adaptation,
    "pan-2005": _pan,
    "amo-2022": _amo,
    "kobayashi-2008": _kobayashi,
    "dabney-2020": _dabney,
}


def check(experiment: Experiment, responses: Responses) -> list[Finding]:
    """Raises `MissingTrialsError` if the design cannot put the experiment's question."""
    return _CHECKS[experiment](responses)

"""Microstimuli against the literal loop, and the cost of ten times the trials."""

import tracemalloc

from benchmarks.measure import Result, best_seconds, speed_up
from dopascope.design import expand, parse
from dopascope.dopamine import Parameters, simulate
from dopascope.representations import CODE_LABELS
from tests.literal.td import learn_step_by_step

SETTINGS = Parameters(
    design="500A+",
    representation="microstimuli",
    time_step=0.05,
    trial_length=14.95,
    learning_rate=0.01,
    trace_decay=0.95,
)
# Ten times, and a fifth more for arrays that outgrow the processor's cache.
ABOUT_TEN = 12


def peak_bytes(params: Parameters) -> int:
    tracemalloc.start()
    simulate(params)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth(representation: str) -> list[Result]:
    small = SETTINGS.replace(representation=representation)
    large = small.replace(design="5000A+")
    short, long = best_seconds(lambda: simulate(small), lambda: simulate(large))
    what = f"dopamine, {representation}: ten times the trials"
    return [
        Result(f"{what}, time", long / short, "×", at_most=ABOUT_TEN),
        Result(f"{what}, memory", peak_bytes(large) / peak_bytes(small), "×", at_most=ABOUT_TEN),
    ]


def measure() -> list[Result]:
    experience = SETTINGS.timing.experience(*expand(parse(SETTINGS.design)))
    episodes, _ = SETTINGS.learner.time_code.episodes(experience, SETTINGS.time_step)
    trials = [(episodes.features.matrix(1), episodes.reward[1], True)] * 500
    rule = SETTINGS.learning_rate, SETTINGS.discount, SETTINGS.trace_decay
    return [
        speed_up(
            "dopamine: 500 trials × 300 steps of microstimuli, against the literal loop",
            lambda: learn_step_by_step(trials, *rule),
            lambda: simulate(SETTINGS),
            at_least=50,
        ),
        *(result for code in CODE_LABELS for result in growth(code)),
    ]

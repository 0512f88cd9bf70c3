"""The theories of continuous time against literal loops, and the cost of ten times the trials."""

import math
import tracemalloc
from dataclasses import replace
from functools import partial

from benchmarks.measure import Result, best_seconds, speed_up
from dopascope import rivals
from dopascope.design import expand, parse
from tests.literal import rivals as literal

# Ten times, and a fifth more for arrays that outgrow the processor's cache.
ABOUT_TEN = 12
STEP, NAMES = 0.2, ["A", "reward"]


def experience_of(trials):
    (schedule,) = expand(parse(f"{trials}A+~0.9, gap exp 29"))
    return rivals.Parameters().clock.timetable(schedule).experience


def literal_loops(experience):
    """Each theory's, by key. Listing the steps' events is not timed."""
    steps = experience.steps(STEP)
    seen, rewards, is_open = [set() for _ in range(steps)], [0.0] * steps, [False] * steps
    events = []
    for time, step, kind, size in zip(
        experience.time, experience.step_of(STEP), experience.kind, experience.size, strict=True
    ):
        events.append((time, experience.names[kind], size, None))
        seen[step] |= {experience.names[kind]} - {"omission"}
        rewards[step] += size
        if size:
            is_open[step - 5 : step] = [True] * 5

    def belief():
        beliefs = literal.beliefs(seen, is_open, [0] * steps)
        return literal.td(literal.belief_features(seen, NAMES, 451, beliefs), rewards, 0.1, 0.98, 0)

    def microstimuli():
        features = literal.microstimuli(seen, NAMES, 20, 0.08, math.exp(-STEP / 19.9))
        return literal.td(features, rewards, 0.02, 0.98, 0.95)

    return {
        "anccr": lambda: literal.anccr(events, 40, 0.02, 0.02, 0.2, 0.5, 0.6, 1, 1e-3, STEP),
        "compound": lambda: literal.td(literal.compound(seen, NAMES, 451), rewards, 0.05, 0.95, 0),
        "context": lambda: literal.td(literal.context(seen, NAMES, 50), rewards, 0.1, 0.925, 0),
        "microstimuli": microstimuli,
        "belief": belief,
    }


def peak_bytes(job):
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def first_run(theory, experience):
    """On a copy, since a theory keeps the features of an experience that it meets again."""
    return theory.run(replace(experience))


def measure():
    small, large = experience_of(1000), experience_of(10_000)
    for key, loop in literal_loops(small).items():
        theory = rivals.Parameters.offered()[key]()
        short, long = partial(first_run, theory, small), partial(first_run, theory, large)
        what = f"rivals, {key}: 1,000 trials 30 s apart, against the literal loop"
        yield speed_up(what, loop, short, at_least=20 if key == "anccr" else 50)
        then, now = best_seconds(short, long)
        what = f"rivals, {key}: ten times the trials"
        yield Result(f"{what}, time", now / then, "×", at_most=ABOUT_TEN)
        yield Result(
            f"{what}, memory", peak_bytes(long) / peak_bytes(short), "×", at_most=ABOUT_TEN
        )

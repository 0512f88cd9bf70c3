"""How the cost of a whole fit grows with animals and trials."""

from dataclasses import replace

import numpy as np

from benchmarks.measure import Result, best_seconds
from dopascope.recordings import Setup, fit
from tests.literal.recordings import mouse

SETUP = Setup(time_step=0.05)


def measure() -> list[Result]:
    recording = mouse(0.15, 0.9, trials=200, time_step=SETUP.time_step)
    longer = mouse(0.03, 0.9, trials=2000, time_step=SETUP.time_step)
    four = recording.take(np.tile(np.arange(200), 4))
    four = replace(four, subject=np.repeat(list("abcd"), 200))
    jobs = [lambda each=each: fit(each, SETUP) for each in (recording, four, longer)]
    one, animals, trials = best_seconds(*jobs, rounds=2)
    return [
        Result("recordings: fit of four times the animals", animals / one, "×", at_most=4.6),
        Result("recordings: fit of ten times the trials", trials / one, "×"),
    ]

"""Many shuffled animals under each rule, against one animal at a time."""

import random
from functools import partial

from benchmarks.measure import Result, speed_up
from dopascope import conditioning
from tests.literal import associative
from tests.literal.conditioning import shuffled_runs

PARAMS = conditioning.Parameters(design="!50A+/50AB-/50CD+/50BC-")
TRIALS = 50 * [("A", 1.0, True), ("AB", 0.0, True), ("CD", 1.0, True), ("BC", 0.0, True)]
RATES = dict.fromkeys("ABCD", PARAMS.learning_rate)
LOOPS = {
    "pearce-hall": partial(associative.pearce_hall, rates=RATES),
    "mackintosh": partial(associative.mackintosh, rates=RATES),
    "configural": partial(associative.configural, salience=dict.fromkeys(RATES, 1), rate=0.05),
    "latent-cause": partial(associative.latent_cause, names="ABCD"),
    "chain": partial(associative.chain, rates=RATES),
}


def ten_animals(loop):
    rng = random.Random(0)
    return [loop(rng.sample(TRIALS, len(TRIALS))) for _ in range(10)]


def measure() -> list[Result]:
    return [
        speed_up(
            "conditioning: 1,000 shuffled runs of 200 trials and 4 cues, against a literal loop",
            partial(shuffled_runs, TRIALS, RATES, 1000, PARAMS.seed),
            partial(conditioning.simulate, PARAMS.replace(runs=1000)),
            at_least=30,
        ),
        *(
            speed_up(
                f"conditioning, {model}: 100 animals against 10 in a literal loop",
                partial(ten_animals, loop),
                partial(conditioning.simulate, PARAMS.replace(model=model)),
                at_least=1,
            )
            for model, loop in LOOPS.items()
        ),
    ]

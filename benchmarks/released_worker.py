"""Answer the questions of released.py, a line each, with whichever version is on the path."""

import itertools
import json
import sys
import time
import tracemalloc

from dopascope import recordings
from dopascope_app import lessons, live, query

try:
    from dopascope_app.processes import tune_process
except ImportError:  # The release that this is compared with.
    from dopascope_app.background import tune_process

SEEDS = itertools.count(1)


def presets():
    return {slug: [each.key for each in lessons.load(slug).presets] for slug in lessons.SLUGS}


def seconds(job):
    """Of a second turn, when the processor's caches are warm again."""
    job()
    start = time.process_time()
    job()
    return time.process_time() - start


def render(slug, link):
    lesson = lessons.load(slug)
    return live.render(lesson, query.read(lesson, query.split(link)), {})


def simulate(slug, values):
    """Each run has a new seed, so none finds its trials already drawn."""
    lesson = lessons.load(slug)
    runs = [lesson.parameters(**values, seed=next(SEEDS)) for _ in range(2)]
    return seconds(lambda: lesson.simulate(runs.pop()))


def fit(path):
    recording, setup = recordings.read(path), recordings.Setup(time_step=0.05)
    return seconds(lambda: recordings.fit(recording, setup))


def memory(slug, link):
    tracemalloc.start()
    render(slug, link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


ANSWERS = {
    "presets": presets,
    "live": lambda slug, link: seconds(lambda: render(slug, link)),
    "simulate": simulate,
    "fit": fit,
    "memory": memory,
}

if __name__ == "__main__":
    tune_process()
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(ANSWERS[name](*arguments)), flush=True)

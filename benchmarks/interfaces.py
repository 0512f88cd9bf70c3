"""Every lesson through every interface, and every preset against the default page."""

import random
import statistics
import subprocess
import time
from functools import partial
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

from benchmarks import browser
from benchmarks.measure import Result, best_seconds
from benchmarks.throughput import GZIP
from dopascope_app import course, query
from dopascope_app.server import create_app
from tests.support import browsing, queries, servers

# How many times the default page's cost a preset's live response may have.
ALLOWED = {"conditioning": 3, "dopamine": 10, "rivals": 10, "bees": 5, "maze": 5}


def measure_presets():
    client, lessons = create_app().test_client(), course.load()

    def live(lesson, preset):
        values = query.preset_values(lesson, preset)

        def get():
            # A new seed leaves nothing cached, and a trial number changes only the cache key.
            key = "seed" if "seed" in values else "trial"
            fresh = query.write(values | {key: random.randrange(10**9)})
            assert client.get(f"/live/{lesson.slug}?{fresh}", headers=GZIP).status_code == 200

        return get

    default = live(lessons["td"], lessons["td"].presets[0])
    for slug, lesson in lessons.items():
        base, *times = best_seconds(default, *(live(lesson, p) for p in lesson.presets), rounds=9)
        slowest = lesson.presets[times.index(max(times))].name
        detail = f"{min(times) * 1e3:.1f} to {max(times) * 1e3:.1f} ms ({slowest})"
        what = f"{slug}: slowest preset against the default page"
        yield Result(what, max(times) / base, "×", at_most=ALLOWED.get(slug), detail=detail)


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def through_each_interface(lesson, values, url, page):
    slug, text = lesson.slug, query.write(values)

    def get(path):
        with urlopen(Request(f"{url}/{path}?{text}", headers=GZIP)) as response:
            response.read()

    command = [servers.DOPASCOPE, "run", f"{slug}?{text}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return {
        "live": seconds(partial(get, f"live/{slug}")),
        "Python": seconds(lambda: lesson.simulate(lesson.parameters(**values))),
        "API": seconds(partial(get, f"api/{slug}")),
        "CSV": seconds(partial(get, f"api/{slug}.csv")),
        "CLI": seconds(partial(subprocess.run, command, check=True, **quiet)),
        "browser": browser.seconds_to_figures(page, f"{url}/{slug}?{text}"),
    }


def measure():
    rng = random.Random(1)
    with (
        servers.dopascope(workers=1) as server,
        sync_playwright() as driver,
        browsing.launch(driver) as chromium,
    ):
        page, lessons = browser.open_page(chromium), course.load()
        # Starts the background process, and fills the browser's cache of scripts.
        through_each_interface(lessons["td"], {"trials": "5000"}, server.url, page)
        for lesson in lessons.values():
            sets = {
                "default": [queries.valid(lesson, {})],
                "random": [queries.random_values(lesson, rng) for _ in range(3)],
                "largest": [queries.largest(lesson)],
            }
            for name, cases in sets.items():
                runs = [through_each_interface(lesson, each, server.url, page) for each in cases]
                times = {key: statistics.median(run[key] for run in runs) * 1e3 for key in runs[0]}
                live = times.pop("live")
                detail = ", ".join(f"{key} {ms:,.0f}" for key, ms in times.items()) + " ms"
                yield Result(f"{lesson.slug}, {name}: live figures", live, "ms", detail=detail)

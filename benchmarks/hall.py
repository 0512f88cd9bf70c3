"""600 students open a link each on their phones, then drag a slider every 2 s for a minute.

They spread evenly over the lessons, and at random over the presets. All the while one visitor
uploads a recording every 4 s, and another fits one again and again.
"""

import asyncio
import json
import random
import re
import time
from dataclasses import dataclass, field

import aiohttp
import numpy as np
from yarl import URL

from benchmarks.measure import Result
from benchmarks.throughput import GZIP, WORKERS
from dopascope.parameters import declaration
from dopascope_app import course, query
from dopascope_app.lesson import Preset
from tests.literal.recordings import mouse
from tests.support import queries, servers
from tests.support.recordings import as_csv

STUDENTS, RUNS, ARRIVAL_SECONDS, PAUSE, CHANGES, UPLOAD_PAUSE = 600, 5, 30, 2, 30, 4


@dataclass
class Log:
    waits: list[tuple[str, float]] = field(default_factory=list)
    openings: list[float] = field(default_factory=list)
    jobs: dict[str, list[float]] = field(default_factory=lambda: {"read": [], "fit": []})
    failures: list[object] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    def wait(self, percent, slug=None):
        waits = [wait for lesson, wait in self.waits if slug in (None, lesson)]
        return np.percentile(waits, percent) * 1e3


def phone_values(lesson, preset: Preset):
    """What `request` in assets/js/page/state.js asks for on a small screen."""
    values = query.preset_values(lesson, preset)
    panel = preset.panel or next(panel.name for panel in lesson.panels if panel.height)
    return values | {"plot": "heatmap", "focus": values.get("focus") or panel}


def plan(lesson, rng):
    """One student's addresses, made ahead so that the clients use little of the two cores.

    The slider is the preset's own. Where that is a switch, it is the first of the lesson's.
    """
    preset = rng.choice(lesson.presets)
    values = phone_values(lesson, preset)
    control = lesson.parameters.model_fields.get(preset.control)
    has_slider = control and declaration(control)["slider"]
    key = preset.control if has_slider else queries.main_sliders(lesson, values)[0]
    addresses = [f"{lesson.slug}?preset={preset.key}", f"live/{lesson.slug}?{query.write(values)}"]
    while len(addresses) < 2 + CHANGES:
        moved = values | {key: queries.slide(lesson, values, key, rng, on_notches=True)}
        if queries.valid(lesson, moved):
            addresses.append(f"live/{lesson.slug}?{query.write(moved)}")
    return lesson.slug, addresses


async def lecture(server, plans):
    log, recording = Log(), as_csv(mouse(0.2, trials=200))
    async with aiohttp.ClientSession() as http, http.get(server.url) as response:
        page = await response.text()
    files = re.findall(r'(?:src|href)="(static/[^"]+)"', page)
    release = files[0].split("/")[1]
    files += [f"static/{release}/dash.js", "_dash-layout", "_dash-dependencies"]
    start, end = time.perf_counter(), ARRIVAL_SECONDS + PAUSE * CHANGES

    def now():
        return time.perf_counter() - start

    async def get(http, address):
        suffix = f"&release={release}" if address.startswith("live") else ""
        try:
            async with http.get(URL(f"{server.url}/{address}{suffix}", encoded=True)) as response:
                response.raise_for_status()
                async for _ in response.content.iter_any():
                    pass
        except (aiohttp.ClientError, TimeoutError) as error:
            log.failures.append(error)

    async def student(number, plan):
        slug, (page, first, *changes) = plan
        options = {"headers": GZIP, "timeout": aiohttp.ClientTimeout(20)}
        async with aiohttp.ClientSession(auto_decompress=False, **options) as http:
            await asyncio.sleep(arrival := ARRIVAL_SECONDS * number / len(plans))
            for address in (page, first, *files):
                await get(http, address)
            log.openings.append(now() - arrival)
            offset = ARRIVAL_SECONDS + random.uniform(0, PAUSE)
            for change, address in enumerate(changes):
                due = offset + PAUSE * change
                await asyncio.sleep(due - now())
                await get(http, address)
                # Timed from when it was due, so that a slow server cannot thin out its own load.
                log.waits.append((slug, now() - due))

    async def visitor(job):
        async with aiohttp.ClientSession() as http:
            await asyncio.sleep(ARRIVAL_SECONDS)
            while (sent := now()) < end:
                form = aiohttp.FormData()
                form.add_field("file", recording, filename="mouse.csv")
                async with http.post(f"{server.url}/upload/{job}", data=form) as response:
                    last = json.loads((await response.read()).splitlines()[-1])
                if "result" not in last:
                    log.failures.append(last)
                log.jobs[job].append(now() - sent)
                await asyncio.sleep(sent + UPLOAD_PAUSE - now())

    async def watch_memory():
        for moment in (end - PAUSE * CHANGES / 2, end):
            await asyncio.sleep(moment - now())
            log.megabytes.append(await asyncio.to_thread(servers.megabytes, server))

    students = map(student, range(len(plans)), plans)
    await asyncio.gather(watch_memory(), *map(visitor, log.jobs), *students)
    return log


def run(seed, students=STUDENTS):
    """On a new server, whose caches are empty."""
    rng, lessons = random.Random(seed), list(course.load().values())
    seats = (lessons[number % len(lessons)] for number in range(students))
    plans = [plan(lesson, rng) for lesson in seats]
    with servers.dopascope(workers=WORKERS) as server:
        return asyncio.run(lecture(server, plans))


def describe(what, log, at_most=None):
    read, fit = (np.median(log.jobs[job]) for job in ("read", "fit"))
    slowest = max(dict(log.waits), key=lambda slug: log.wait(95, slug))
    detail = (
        f"median {log.wait(50):.0f} ms, p99 {log.wait(99):.0f} ms, worst {log.wait(100):.0f} ms; "
        f"p95 in {slowest} {log.wait(95, slowest):.0f} ms; "
        f"{len(log.failures)} failures; first visits {np.percentile(log.openings, 95):.1f} s; "
        f"an upload {read:.1f} s, a fit {fit:.1f} s; "
        f"{log.megabytes[0]:.0f} MB halfway and {log.megabytes[1]:.0f} MB at the end"
    )
    return Result(f"Hall: {what}, p95 of changes", log.wait(95), "ms", None, at_most, detail)


def measure():
    failures = 0
    for seed in range(RUNS):
        log = run(seed)
        failures += len(log.failures)
        yield describe(f"{STUDENTS} students, run {seed + 1}", log, at_most=250)
    yield Result("Hall: failed requests", failures, "", at_most=0)

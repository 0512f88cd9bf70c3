"""Uncached updates per second on 300 steps × 500 trials, against the textbook app."""

import asyncio
import random
import sys
import time
from pathlib import Path

import aiohttp

from benchmarks import textbook
from benchmarks.measure import Result
from tests.support import servers

TASK = "time_step=1&trial_length=299&trials=500"
CLIENTS, SECONDS, WORKERS = 50, 8, 3
GZIP = {"Accept-Encoding": "gzip"}


async def hammer(ask, seconds):
    """Updates per second, and the largest response in bytes."""
    sizes, start = [], time.perf_counter()

    async def client(session):
        while time.perf_counter() - start < seconds:
            async with ask(session, random.uniform(0.05, 0.95)) as response:
                response.raise_for_status()
                sizes.append(len(await response.read()))

    async with aiohttp.ClientSession(auto_decompress=False, headers=GZIP) as session:
        await asyncio.gather(*(client(session) for _ in range(CLIENTS)))
    return len(sizes) / (time.perf_counter() - start), max(sizes)


def rate_of(ask):
    asyncio.run(hammer(ask, 1))
    return asyncio.run(hammer(ask, SECONDS))


def measure():
    port = servers.free_port()
    gunicorn = [Path(sys.executable).with_name("gunicorn"), "--no-control-socket", "--preload"]
    options = ["--workers", WORKERS, "--bind", f"127.0.0.1:{port}", "--log-level", "error"]
    with servers.running([*gunicorn, *options, "benchmarks.textbook:server"], port) as server:
        url = f"{server.url}/_dash-update-component"
        baseline, size = rate_of(
            lambda http, rate: http.post(url, json=textbook.request_body(rate))
        )
    yield Result("Textbook Dash app", baseline, "updates/s", detail=f"{size / 1e3:,.0f} kB each")

    cases = (
        ("the surface", "focus=surface", 25),
        ("the surface, random reward", "focus=surface&reward_probability=0.5", None),
        ("every panel", "focus=", 10),
    )
    with servers.dopascope(workers=WORKERS) as server:
        for name, view, target in cases:
            url = f"{server.url}/live/td?{TASK}&{view}&learning_rate="
            updates, size = rate_of(lambda http, rate, url=url: http.get(f"{url}{rate}"))
            detail = f"{updates:.0f} updates/s, at most {size / 1e3:.0f} kB each"
            what = f"`/live/td` against it, {name}"
            yield Result(what, updates / baseline, "×", at_least=target, detail=detail)

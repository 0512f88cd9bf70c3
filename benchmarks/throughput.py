"""Uncached updates per second on 300 steps × 500 trials, against the textbook app."""

import asyncio
import random
import sys
import time
from functools import partial
from pathlib import Path

import aiohttp
import numpy as np

from benchmarks import textbook
from benchmarks.measure import Result
from tests.support import servers

TASK = "time_step=1&trial_length=299&trials=500"
CASES = (
    ("the surface", "focus=surface", 25),
    ("the surface, random reward", "focus=surface&reward_probability=0.5", None),
    ("every panel", "focus=", 10),
)
CLIENTS, SECONDS, ROUNDS, WORKERS = 50, 5, 5, 3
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


def measure():
    """The two servers take turns, since a virtual machine's speed drifts. Medians count."""
    port = servers.free_port()
    gunicorn = [Path(sys.executable).with_name("gunicorn"), "--no-control-socket", "--preload"]
    options = ["--workers", WORKERS, "--bind", f"127.0.0.1:{port}", "--log-level", "error"]
    with (
        servers.running([*gunicorn, *options, "benchmarks.textbook:server"], port) as plain,
        servers.dopascope(workers=WORKERS) as ours,
    ):

        def ask_textbook(http, rate):
            body = textbook.request_body(rate)
            return http.post(f"{plain.url}/_dash-update-component", json=body)

        def ask_ours(view, http, rate):
            return http.get(f"{ours.url}/live/td?{TASK}&{view}&learning_rate={rate}")

        asks = [ask_textbook, *(partial(ask_ours, view) for _, view, _ in CASES)]
        for ask in asks:
            asyncio.run(hammer(ask, 1))
        rounds = [[asyncio.run(hammer(ask, SECONDS)) for ask in asks] for _ in range(ROUNDS)]

    rates, sizes = np.transpose(rounds)
    detail = f"{sizes[0].max() / 1e3:,.0f} kB each"
    yield Result("Textbook Dash app", np.median(rates[0]), "updates/s", detail=detail)
    for (name, _, target), rate, size in zip(CASES, rates[1:], sizes[1:], strict=True):
        ratios, what = rate / rates[0], f"`/live/td` against it, {name}"
        detail = (
            f"{ratios.min():.1f} to {ratios.max():.1f}×; "
            f"{np.median(rate):.0f} updates/s, at most {size.max() / 1e3:.0f} kB each"
        )
        yield Result(what, np.median(ratios), "×", at_least=target, detail=detail)

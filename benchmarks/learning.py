"""The mechanism's panels and the check of an answer, at the usual size and the largest drawn."""

import itertools

from benchmarks.measure import Result, best_seconds
from benchmarks.throughput import GZIP
from dopascope_app.server import create_app

SIZES = {"default": "", "400 steps, 500 trials": "time_step=0.3125&trials=500&trace_decay=0.9"}


def measure():
    client, fresh = create_app().test_client(), itertools.count()

    def live(panel, values):
        def get():
            # A new seed leaves nothing cached.
            address = f"/live/td?focus={panel}&seed={next(fresh)}&{values}"
            response = client.get(address, headers=GZIP)
            assert response.status_code == 200
            return len(response.data)

        return get

    for size, values in SIZES.items():
        jobs = {panel: live(panel, values) for panel in ("traces", "mechanism", "matrices")}
        for (panel, job), seconds in zip(jobs.items(), best_seconds(*jobs.values()), strict=True):
            yield Result(f"td {panel}, {size}", seconds * 1e3, "ms", detail=f"{job() / 1e3:.0f} kB")

    attempt = {"exercise": {"measure": "cue burst: last trial"}, "guess": 2}
    (seconds,) = best_seconds(lambda: client.post("/api/td/check", json=attempt).json["right"])
    yield Result("Check an answer", seconds * 1e3, "ms")

"""Reading a recording takes time in proportion to its size."""

import io
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import Result, best_seconds
from dopascope.recordings import read

Files = tuple[tuple[str, bytes], ...]
RANDOM = np.random.default_rng(0)


def _saved(*frames: pd.DataFrame) -> Files:
    return tuple(("data.csv", frame.round(4).to_csv(index=False).encode()) for frame in frames)


def _table(trials: int) -> Files:
    frame = pd.DataFrame(RANDOM.normal(size=(trials, 120)), columns=np.arange(-20, 100) / 20)
    return _saved(frame.assign(mouse="F1", trial=np.arange(trials) + 1, rewarded=1))


def _cues(seconds: int) -> pd.DataFrame:
    return pd.DataFrame({"cue": np.arange(5, seconds - 5, 20)})


def _trace(seconds: int, rate: int = 120) -> Files:
    time = np.arange(seconds * rate) / rate
    return _saved(
        pd.DataFrame({"time": time, "dff": RANDOM.normal(size=time.size)}), _cues(seconds)
    )


def _spikes(seconds: int) -> Files:
    times = np.sort(RANDOM.uniform(0, seconds, 5 * seconds))
    return _saved(pd.DataFrame({"spike_time_s": times}), _cues(seconds))


def measure() -> list[Result]:
    results = []
    for what, make, size in [
        ("10,000 trials × 120 samples", _table, 1000),
        ("an hour's trace at 120 Hz", _trace, 360),
        ("ten hours of spikes", _spikes, 3600),
    ]:
        small, large = best_seconds(*(partial(read, *make(n)) for n in (size, 10 * size)), rounds=3)
        detail = f"{large * 1e3:.0f} ms against {small * 1e3:.0f} ms"
        name = f"recordings: reading {what}, against a tenth of it"
        results.append(Result(name, large / small, "×", at_most=13, detail=detail))
    hour, cues = _trace(3600, rate=1000)
    with TemporaryDirectory() as folder:
        (path := Path(folder, hour[0])).write_bytes(hour[1])
        for where, source, parse in [
            ("disk", path, partial(pd.read_csv, path)),
            ("memory", hour, lambda: pd.read_csv(io.BytesIO(hour[1]))),
        ]:
            ours, plain = best_seconds(partial(read, source, cues), parse, rounds=5)
            name = f"recordings: reading an hour at 1 kHz from {where}, against pandas.read_csv"
            detail = f"{ours * 1e3:.0f} ms against {plain * 1e3:.0f} ms"
            results.append(Result(name, ours / plain, "×", at_most=2, detail=detail))
    return results

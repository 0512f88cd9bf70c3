"""This version against release 0.1.0, which is unpacked from the Git history."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measure import Result
from tests.literal.recordings import mouse
from tests.support.recordings import as_csv

RELEASE = "a9342dd"
ROOT = Path(__file__).parents[1]
LONG_TD = "design=AB%2B~.5%4015&model=td&runs=2500"
POPULATION = {"design": "400A+~0.5", "population": "expectiles", "experiment": "none"}


@contextmanager
def _version(root):
    """A process with that version's code, and a function that asks it for a measure."""
    paths = os.pathsep.join(str(root / folder) for folder in ("models", "app"))
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("released_worker.py")],
        env=os.environ | {"PYTHONPATH": paths},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def ask(*question):
            print(json.dumps(question), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def _best(versions, *question, rounds=9):
    """Each version's least CPU time. They take turns."""
    times = [[ask(*question) for ask in versions] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


@contextmanager
def source():
    """The release's files, in a folder that lasts as long as the block."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=io.BytesIO(archive)) as files,
    ):
        files.extractall(folder, filter="data")
        yield Path(folder)


def measure(slugs=None):
    with ExitStack() as stack:
        folder = stack.enter_context(source())
        old, new = versions = [stack.enter_context(_version(root)) for root in (folder, ROOT)]

        for slug, presets in old("presets").items():
            if slugs and slug not in slugs:
                continue
            times = {key: _best(versions, "live", slug, f"preset={key}") for key in presets}
            ratios = {key: now / then for key, (then, now) in times.items()}
            then, now = map(statistics.mean, zip(*times.values(), strict=True))
            worst = max(ratios, key=ratios.get)
            detail = f"{now * 1e3:.1f} ms against {then * 1e3:.1f} ms; {worst} {ratios[worst]:.2f}×"
            what = f"{slug}: live response against the release, over its presets"
            yield Result(what, now / then, "×", at_most=1.1, detail=detail)

        for code in ("delay-line", "microstimuli"):
            values = POPULATION | {"representation": code, "learning_rate": 0.05}
            then, now = _best(versions, "simulate", "dopamine", values)
            detail = f"{now * 1e3:.3g} ms against {then * 1e3:.3g} ms"
            what = f"7 expectiles, 400 trials, {code}: against the release"
            yield Result(what, then / now, "×", at_least=5, detail=detail)

        if not slugs or "recordings" in slugs:
            table = folder / "trials.csv"
            table.write_bytes(as_csv(mouse(0.15, 0.9, trials=200, time_step=0.05)))
            then, now = _best(versions, "fit", str(table), rounds=1)
            what = "a whole fit of 200 trials × 120 samples: against the release"
            yield Result(
                what, then / now, "×", at_least=3, detail=f"{now:.1f} s against {then:.1f} s"
            )

        new("live", "conditioning", "model=td")
        then, now = (ask("memory", "conditioning", LONG_TD) / 1e6 for ask in versions)
        what = "2,500 animals under TD with a reward at 15 s: memory"
        yield Result(what, now, "MB", at_most=200, detail=f"against {then:,.0f} MB")

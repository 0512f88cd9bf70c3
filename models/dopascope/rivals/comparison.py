"""The scoreboard: every finding under every theory, at its usual settings."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import NamedTuple

from dopascope.rivals.experiment import Experiment
from dopascope.rivals.findings import FINDINGS, Finding, Verdict
from dopascope.rivals.learning import learn
from dopascope.rivals.parameters import Parameters
from dopascope.theories import Theory

ANIMALS = 5

_PATIENT, _QIAN, _STARKWEATHER = (("discount_time", time) for time in (60.0, 2.565, 9.9))
_SLOW, _SLOW_BASELINE = ("learning_rate", 0.02), ("baseline_ratio", 0.01)
# One other setting to try, for the cells that we know to hang on one. Each is run before it counts.
_TRIED: dict[str, dict[str, tuple[str, float | str]]] = {
    "compound": {
        "Hidden state": _PATIENT,
        "Growth": _STARKWEATHER,
        "Longer delay": _PATIENT,
        "Cue inhibited": _SLOW,
    },
    "context": {
        "Hidden state": ("lines_end", "cue"),
        "Longer delay": _PATIENT,
        "Trial-less": ("lines_end", "never"),
        "Contingency": _STARKWEATHER,
        "Teleport": ("lines_end", "never"),
        "Cue inhibited": _SLOW,
    },
    "microstimuli": {
        "Growth": _PATIENT,
        "Interval": _QIAN,
        "Longer delay": _PATIENT,
        "Background rewards": ("trace_time", 0.0),
    },
    "belief": {
        "Hidden state": _PATIENT,
        "Contingency": _QIAN,
        "Unblocking": _PATIENT,
        "Cue inhibited": _QIAN,
    },
    "anccr": {
        "Omission": ("memory_ratio", 0.5),
        "Interval": _SLOW_BASELINE,
        "Extinction": _SLOW_BASELINE,
        "Background rewards": _SLOW_BASELINE,
    },
    "anccr-2026": {
        "Omission": ("memory_time", 500.0),
        "Teleport": ("threshold", 0.6),
        "Unblocking": ("size_rate", 0.2),
    },
}


class Flip(NamedTuple):
    """One parameter of the theory, and the value of it that gives another verdict."""

    parameter: str
    value: float | str
    verdict: Verdict


class Cell(NamedTuple):
    verdict: Verdict
    flip: Flip | None


def scoreboard() -> dict[str, dict[str, Cell]]:
    """By the finding's name, then by the theory's key. A user's theories are among them.

    It simulates thousands of hours of experiments, so the first call takes some seconds.
    """
    columns = {key: _column(theory) for key, theory in Parameters.offered().items()}
    return {f.name: {key: column[f] for key, column in columns.items()} for f in FINDINGS}


@cache
def _column(theory: type[Theory]) -> dict[Finding, Cell]:
    designs = dict.fromkeys(finding.design for finding in FINDINGS)
    # Compiled loops release the interpreter. A user's code may not expect threads.
    with ThreadPoolExecutor(1 if theory.is_own() else min(os.cpu_count() or 1, 4)) as threads:
        parts = threads.map(partial(_cells, theory), designs)
        return {cell.verdict.finding: cell for part in parts for cell in part}


def _cells(theory: type[Theory], design: str) -> list[Cell]:
    """Of the findings that share this design."""
    experiment = Experiment(design, Parameters().clock, ANIMALS)

    def flip(usual: Verdict) -> Flip | None:
        if not (tried := _TRIED.get(theory.key, {}).get(usual.finding.name)):
            return None
        other = learn(theory(**dict([tried])), experiment).verdicts[usual.finding]
        return Flip(*tried, other) if other.outcome != usual.outcome else None

    return [Cell(each, flip(each)) for each in learn(theory(), experiment).verdicts.values()]

"""A lesson's headline measures, over every combination of some parameters' values."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from dopascope.parameters import ParameterError, ParameterSet
from dopascope.runs import LessonRun, lesson_of

if TYPE_CHECKING:
    import pandas as pd

MAX_RUNS = 1_000_000
# A process takes longer to send one small run than to compute it, so runs travel in batches.
_BATCHES = 64


class Measured(NamedTuple):
    measures: dict[str, float]
    warning: str | None


def sweep(
    params: ParameterSet,
    /,
    *,
    executor: Executor | None = None,
    simulate: Callable[[Any], LessonRun] | None = None,
    **values: Iterable[Any],
) -> "pd.DataFrame":
    """A row for each combination of `values`: a column for each swept key, then the measures.

    The last key changes fastest. A `warning` column appears if any run has one. `simulate`
    replaces the lesson's own, as for a run on a recording.

    >>> from dopascope import conditioning
    >>> sweep(conditioning.Parameters(design="2A+ | A?"), learning_rate=[0.1, 0.5])
       learning_rate  response: A?
    0            0.1          0.19
    1            0.5          0.75
    """
    import pandas as pd  # Slower to import than most sweeps are to run.

    simulate = simulate or lesson_of(params).simulate
    runs = combinations(params, values)
    # A theory that is swept as an object changes its own parameters too.
    varied = [key for key, first in runs[0] if any(getattr(run, key) != first for run in runs)]
    return pd.DataFrame(table(runs, [*dict.fromkeys([*values, *varied])], simulate, executor))


def combinations(params: ParameterSet, values: Mapping[str, Iterable[Any]]) -> list[ParameterSet]:
    """All are validated here, so that a bad value is refused before any run."""
    lists = {key: _listed(key, each) for key, each in values.items()}
    if (count := math.prod(map(len, lists.values()))) > MAX_RUNS:
        message = f"the sweep has {count:,} runs, and the limit is {MAX_RUNS:,}"
        raise ParameterError(next(iter(lists)), message)
    return [
        params.replace(**dict(zip(lists, row, strict=True))) for row in product(*lists.values())
    ]


def _listed(key: str, values: object) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise ParameterError(key, f"should be a list of values, as in {key}=[{values!r:.60}]")
    if not (listed := list(values)):
        raise ParameterError(key, "needs at least one value")
    return listed


def measure(simulate: Callable[[Any], LessonRun], params: ParameterSet) -> Measured:
    """Only these few numbers are kept of a run, so memory does not grow with a sweep."""
    run = simulate(params)
    return Measured(run.measures(), getattr(run, "warning", None))


def table(
    runs: Sequence[ParameterSet],
    keys: Sequence[str],
    simulate: Callable[[Any], LessonRun],
    executor: Executor | None = None,
) -> dict[str, list[Any]]:
    """Tidy columns with a row per run. A measure that a run lacks is NaN."""
    job, batch = partial(measure, simulate), -(-len(runs) // _BATCHES)
    results = list(executor.map(job, runs, chunksize=batch) if executor else map(job, runs))
    columns = {key: [getattr(params, key) for params in runs] for key in keys}
    for name in dict.fromkeys(name for result in results for name in result.measures):
        columns[name] = [result.measures.get(name, math.nan) for result in results]
    if any(result.warning for result in results):
        columns["warning"] = [result.warning or "" for result in results]
    return columns

"""A run as JSON, as tidy CSV, or as the Python code that reproduces it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from dopascope import sweeps
from dopascope.parameters import ParameterSet
from dopascope.runs import lesson_of
from dopascope.theories import own
from dopascope.theories.theory_choice import TheoryChoice
from dopascope_app import query, words
from dopascope_app.lesson import PAGE_KEYS, AnyLesson, Run, View

_ROWS_AT_ONCE = 10_000
# A longer list or design, whose copies would fill more bytes, stands in the first row alone.
_LONG_CELL, _MOST_REPEATED = 40, 10_000_000


def to_json(value: object) -> bytes:
    # orjson writes only contiguous arrays of numbers itself.
    return orjson.dumps(
        value, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY
    )


def embedded_json(value: object) -> bytes:
    """JSON that cannot close its script element."""
    return to_json(value).replace(b"<", b"\\u003c")


def run_json(run: Run) -> Iterator[bytes]:
    yield to_json({"params": dict(run.params), **run.to_dict()})


def run_csv(run: Run) -> Iterator[bytes]:
    return table_csv(run.to_table(), dict(run.params))


FORMATS: dict[str, Callable[[Run], Iterator[bytes]]] = {"json": run_json, "csv": run_csv}


def sweep(
    keys: Sequence[str],
    runs: Sequence[ParameterSet],
    form: str,
    executor: Executor | None = None,
) -> Iterator[bytes]:
    """A row per run, with the parameters that were not swept."""
    table = sweeps.table(runs, keys, lesson_of(runs[0]).simulate, executor)
    fixed = {key: value for key, value in runs[0] if key not in keys}
    if form == "json":
        rows = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        return iter([to_json({"params": fixed, "rows": rows})])
    # A swept value may be a list, which has to stay one cell.
    spelled = {
        k: [v if isinstance(v, int | float) else query.as_text(v) for v in table[k]] for k in keys
    }
    return table_csv(table | spelled, fixed)


def table_csv(table: Mapping[str, Any], constants: Mapping[str, object]) -> Iterator[bytes]:
    """The table, with `constants` as further columns."""
    columns = [np.asarray(column) for column in table.values()]
    names = [*table, *(f"param_{key}" if key in table else key for key in constants)]
    yield b",".join(map(_cell, names)) + b"\n"
    rows, fixed = len(columns[0]), [b"," + _cell(value) for value in constants.values()]
    longest = max(_LONG_CELL + 1, _MOST_REPEATED / max(rows, 1))
    first = b"".join(fixed) + b"\n"
    later = b"".join(cell if len(cell) <= longest else b"," for cell in fixed) + b"\n"
    for start, end in pairwise([0, *range(1, rows, _ROWS_AT_ONCE), rows] if rows else []):
        cells, ending = [_cells(column[start:end]) for column in columns], later if start else first
        yield ending.join(map(b",".join, zip(*cells, strict=True))) + ending


def _cells(column: NDArray[Any]) -> list[bytes]:
    """By way of JSON, since the csv module takes five times as long, and pandas fourteen."""
    if column.dtype.kind in "fiub":
        return to_json(np.ascontiguousarray(column))[1:-1].replace(b"null", b"").split(b",")
    values = column.tolist()
    spelled = {value: _cell(value) for value in set(values)}
    return [spelled[value] for value in values]


def _cell(value: object) -> bytes:
    text = query.as_text(value)
    # A spreadsheet would run text that starts like a formula.
    if isinstance(value, str) and re.match(r"\s*[=+\-@]", text):
        text = f"'{text}"
    if re.search(r'[",;\t\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()


def python_code(lesson: AnyLesson, params: ParameterSet, view: View) -> str:
    """Code that runs these parameters, and ends with the figure that `view` shows."""
    slug, idle = lesson.slug, words.idle_keys(lesson, params)
    chosen = params.chosen() if isinstance(params, TheoryChoice) else {}
    owned = [key for key, theory in chosen.items() if theory.is_own()]
    arguments = "".join(f"    {k}={_literal(value)},\n" for k, value in params if k not in idle)
    options = view.model_dump(exclude_defaults=True, exclude=set(PAGE_KEYS - {"trial"}))
    drawn = ["run", *([repr(view.focus)] if view.focus else [])]
    drawn += [f"{key}={_literal(value)}" for key, value in options.items()]
    return (
        f"import dopascope\n{own.imports(slug, owned)}"
        f"params = {slug}.Parameters(\n{arguments})\n"
        f"run = {slug}.simulate(params)\n"
        f"result = run.to_dict()  # as from /api/{slug}; run.to_table() is the CSV\n\n"
        f"figure = dopascope.plot({', '.join(drawn)})\n"
        "figure.show()\n"
    )


def _literal(value: object) -> str:
    return repr(value if isinstance(value, int | float) or value is None else query.as_text(value))

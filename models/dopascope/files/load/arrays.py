"""Load MATLAB, NumPy and pyPhotometry files, and lay named arrays side by side as tables."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dopascope.files import headings
from dopascope.files.load.cells import parse
from dopascope.files.reading import File, Reading
from dopascope.files.table import Column, Facts, Table, is_even
from dopascope.files.text import find, listed, quoted, tidy

Arrays = Mapping[str, NDArray[Any]]
_OBJECTS = (
    "it holds a {}, which only MATLAB reads. Save a table with writetable or table2struct, and "
    "text with cellstr"
)


def matlab_object(kind: bytes) -> float:
    """Objects are stored in an undocumented form. Those that hold data are not passed over."""
    if kind in (b"table", b"timetable", b"categorical"):
        raise ValueError(_OBJECTS.format(kind.decode()))
    return np.nan


def load_matlab(file: File, reading: Reading) -> list[Table]:
    from scipy.io import loadmat, whosmat

    stream: Any
    with file.open() as stream:
        try:
            shapes: list[Any] = [shape for _, shape, _ in whosmat(stream)]
        except TypeError:  # An object has no shape, and SciPy does not say its class.
            raise ValueError(_OBJECTS.format("table, string or other object")) from None
        reading.require_room(file, 4 * sum(map(math.prod, shapes)))
        variables = loadmat(stream, simplify_cells=True)
    named = {name: value for name, value in variables.items() if not name.startswith("__")}
    return tables_of(dict(flat("", named)), file, reading)


def load_numpy(file: File, reading: Reading) -> list[Table]:
    with file.open() as stream:
        held = np.load(stream, allow_pickle=False)
        named = {"": held} if isinstance(held, np.ndarray) else dict(held)
    return tables_of(dict(flat("", named)), file, reading)


def load_ppd(file: File, reading: Reading) -> list[Table]:
    """A JSON header, then each channel's sample in turn, with a digital input in its lowest bit."""
    with file.open() as stream:
        header = json.loads(stream.read(int.from_bytes(stream.read(2), "little")))
        content = stream.read()
    channels = header.get("n_analog_signals", 2)
    version = tuple(int(part) for part in str(header.get("version", 0)).split(".")[:2])
    # From version 1.1, a pulsed LED's sample is followed by one in the dark.
    readings = 2 if version >= (1, 1) and "pulsed" in header.get("mode", "") else 1
    count = len(content) // (2 * channels * readings)
    words = np.frombuffer(content, "<u2", count * channels * readings).reshape(count, channels, -1)
    levels = (words[..., 0] >> 1).astype(float) - (words[..., 1:] >> 1).sum(axis=2)
    volts = levels * header["volts_per_division"][0]
    arrays = {"time (s)": np.arange(count) / header["sampling_rate"]}
    arrays |= {f"analog {i + 1}": volts[:, i] for i in range(channels)}
    for i in range(header.get("n_digital_signals", 2)):
        arrays[f"digital {i + 1}"] = words[:, i, 0] & 1
    facts = Facts(signal_units="V", subject=header.get("subject_ID", ""))
    return [table_of(file, "", arrays, facts=facts)]


def flat(path: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """Structs become paths, and a list of structs a column for each field."""
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        value = {key: [each[key] for each in value] for key in value[0]}
    if isinstance(value, np.ndarray) and value.dtype.names:
        is_object = value.dtype.names == ("s0", "s1", "s2", "arr")  # As SciPy loads it.
        fields = {key: value[key] for key in value.dtype.names}
        value = matlab_object(value["s2"].item()) if is_object else fields
    if isinstance(value, dict):
        for key, each in value.items():
            yield from flat(f"{path}/{key}".strip("/"), each)
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield path, value
    else:  # Cells. MATLAB writes [] where a value is missing.
        cells = list(value) if isinstance(value, list | np.ndarray) else [value]
        if all(np.ndim(cell) == 0 or np.size(cell) == 0 for cell in cells):
            yield path, np.array([c if np.ndim(c) == 0 else np.nan for c in cells], object)
        elif len({np.shape(cell) for cell in cells}) == 1 and np.ndim(cells[0]) == 1:
            yield path, np.stack(cells)
        else:
            yield from flat(path, {f"{path.split('/')[-1]} {i}": c for i, c in enumerate(cells, 1)})


def column_of(name: str, values: NDArray[Any], role: str) -> Column:
    if values.dtype.kind in "OS":
        cells = [c.decode(errors="replace") if isinstance(c, bytes) else c for c in values.tolist()]
        values = np.array(
            [c if isinstance(c, str | float | int) else str(c) for c in cells], object
        )
    name = tidy(name)
    return Column(name, name.split("/")[-1], *parse(values), role=role)


def table_of(
    file: File, name: str, arrays: Arrays, roles: Mapping[str, str] = {}, facts: Facts | None = None
) -> Table:
    columns = [column_of(key, values, roles.get(key, "")) for key, values in arrays.items()]
    return Table(
        file, name, columns, np.arange(columns[0].numbers.size) + 1, facts=facts or Facts()
    )


def tables_of(arrays: Arrays, file: File, reading: Reading) -> list[Table]:
    """Vectors of one group and length make a table. A matrix joins those that it lines up with."""
    arrays = {name: np.squeeze(values) for name, values in arrays.items() if values.size}
    usable = {k: v for k, v in arrays.items() if v.ndim in (1, 2) and v.dtype.kind in "fiubOSU"}
    if unread := {k: v for k, v in arrays.items() if k not in usable}:
        name = max(unread, key=lambda k: unread[k].size)
        shape, wanted = unread[name].shape, reading.recipe.signal or reading.recipe.sheet
        # The largest array is the recording, unless the recipe names another.
        is_largest = all(values.size < unread[name].size for values in usable.values())
        is_wanted = find(wanted, [name]) if wanted else is_largest
        if len(shape) > 2 and (not usable or (is_wanted and file.key == "file")):
            raise file.error(
                f"holds {quoted(name) if name else 'an array'} of {' × '.join(map(str, shape))} "
                "values, but only vectors or matrices are read. Save it as trials × time, with a "
                "vector such as “mouse” that labels each trial."
                + " To read another of its arrays, set signal or sheet."
                * bool(usable)
            )
        if not usable:
            raise file.error(
                f"holds {listed(sorted(unread))}. Save vectors or matrices of numbers."
            )
        reading.note(f"Not read, being no vector or matrix: {listed(sorted(unread))}.")
    vectors: dict[tuple[str, int], dict[str, NDArray[Any]]] = defaultdict(dict)
    for name, values in usable.items():
        if values.ndim == 1:
            vectors[name.rpartition("/")[0], len(values)][name] = values
    tables, joined = [], set()
    for name, matrix in usable.items():
        if matrix.ndim == 2:
            reading.require_cells(file, *sorted(matrix.shape, reverse=True))
            sides = [(name.rpartition("/")[0], length) for length in matrix.shape]
            down, across = (vectors.get(side, {}) for side in sides)
            table, used = _lined_up(file, name, matrix, down, across, reading)
            tables.append(table)
            joined |= used
    for (group, _), columns in vectors.items():
        # A trace can share its clock with a matrix of other channels.
        if not columns.keys() <= joined:
            name = group if group and len(columns) > 1 else " ".join(columns)[:100]
            tables.append(table_of(file, name, columns))
    return [table for table in tables if any(column.known.size for column in table.columns)]


def _is_clock(name: str, values: NDArray[Any]) -> bool:
    if values.dtype.kind not in "fiu" or not (values[1:] > values[:-1]).all():
        return False
    return headings.means(headings.TIME, name.split("/")[-1]) and is_even(values.astype(float))


def _lined_up(
    file: File, name: str, matrix: NDArray[Any], down: Arrays, across: Arrays, reading: Reading
) -> tuple[Table, set[str]]:
    """A matrix's columns beside the vectors that fit it, and the names of those vectors."""
    clocks = [(k, v) for k, v in {**down, **across}.items() if _is_clock(k, v)]
    # The axis of a trial has negative times, or is the longer one.
    clock, time = max(clocks, key=lambda c: (c[1][0] < 0, c[1].size), default=("", np.zeros(1)))
    turn = clock in across if clock else bool(across and not down)
    orientation = reading.recipe.orientation
    if clock and matrix.shape[0] == matrix.shape[1]:
        if orientation == "auto":
            raise reading.ask("orientation", f"{quoted(name)} is square. What is a trial?")
        matrix, turn = matrix.T if orientation == "rows" else matrix, False
        down, across = {clock: time}, {k: v for k, v in across.items() if k != clock}
    if not (down or across) and matrix.shape[0] < matrix.shape[1]:
        turn = any(_is_clock("time", row) for row in matrix[:2])
    if turn:
        matrix, down, across = matrix.T, across or down, down if across else {}
    labelled = any(time[0] < 0 or headings.means(headings.LABEL, k.split("/")[-1]) for k in across)
    if clock and (labelled or orientation == "rows"):
        unit = headings.unit_of(clock) or ""
        samples = {f"t={t:.7g}{unit}": row for t, row in zip(time, matrix, strict=True)}
        table = table_of(file, name, {**across, **samples}, facts=Facts(has_trials_in_rows=True))
        return table, {clock, *across}
    numbered = {f"{name} column {i}".strip(): values for i, values in enumerate(matrix.T, 1)}
    return table_of(file, name, {**down, **numbered}), set(down)

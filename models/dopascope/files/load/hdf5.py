"""Load HDF5 files with h5py: NWB, MATLAB 7.3, Doric and any other."""

import math
import sys
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from dopascope.files.load import arrays, nwb
from dopascope.files.reading import File, Reading
from dopascope.files.table import Table

_MOST_OBJECTS = 5000
_TEXTS_AT_ONCE = 64


def load(file: File, reading: Reading) -> list[Table]:
    in_memory = isinstance(file.content, bytes)
    with h5py.File(file.open() if in_memory else file.content, "r") as root:
        if in_memory or reading.max_bytes is not None:
            _require_self_contained(root, file, reading)
        if "nwb_version" in root.attrs or "nwb_version" in root:
            return nwb.load(root, file, reading)
        with file.open() as stream:
            is_matlab = stream.read(6) == b"MATLAB"
        found: dict[str, NDArray[Any]] = {}

        def collect(name: str, item: Any) -> None:
            if isinstance(item, h5py.Dataset) and item.shape and not name.startswith("#"):
                values = _matlab(item, root) if is_matlab else item[()]
                found.update(arrays.flat(name, values))

        root.visititems(collect)
    return arrays.tables_of(found, file, reading)


def _matlab(item: Any, root: h5py.File, depth: int = 0) -> Any:
    """MATLAB stores arrays transposed, text as numbers, and cells as references."""
    if not isinstance(item, h5py.Dataset) or "MATLAB_empty" in item.attrs or depth > 1:
        return np.nan
    if "MATLAB_object_decode" in item.attrs:
        return arrays.matlab_object(item.attrs["MATLAB_class"])
    if item.attrs.get("MATLAB_class") == b"char":
        lines = ["".join(map(chr, line)) for line in item[()].T]
        return lines if len(lines) > 1 else lines[0]
    values = np.squeeze(item[()].T)
    if h5py.check_ref_dtype(item.dtype):
        cells = [_matlab(root[cell], root, depth + 1) for cell in values.ravel()]
        return np.fromiter(cells, object).reshape(values.shape or 1)
    return values if values.ndim else values.item()


def _require_self_contained(root: h5py.File, file: File, reading: Reading) -> None:
    """Refuse a stranger's file that reaches into other files, or that unpacks past the limit."""
    links: list[bytes] = []

    def collect(name: bytes) -> bool | None:
        links.append(name)
        return len(links) > _MOST_OBJECTS or None

    # This visit names each link without following it.
    if root.id.links.visit(collect):
        raise file.error(f"has over {_MOST_OBJECTS:,} parts. Use the command line for it.")
    kinds = {name: root.id.links.get_info(name).type for name in links}
    outside = "refers to other files, which an upload may not. Export it as one file."
    if set(kinds.values()) - {h5py.h5l.TYPE_HARD, h5py.h5l.TYPE_SOFT}:
        raise file.error(outside)
    items = (root[name] for name, kind in kinds.items() if kind == h5py.h5l.TYPE_HARD)
    datasets = [item for item in items if isinstance(item, h5py.Dataset)]
    # Asking a virtual dataset for its shape can already open its sources.
    if any(dataset.is_virtual or dataset.external for dataset in datasets):
        raise file.error(outside)
    for size in accumulate(size for dataset in datasets for size in _sizes(dataset)):
        reading.require_room(file, size)


def _sizes(dataset: h5py.Dataset) -> Iterator[int]:
    """Its bytes, in parts. Text of variable length shows its size only as it is read."""
    values = max(dataset.size or 0, math.prod(dataset.chunks or (0,)))
    yield values * max(dataset.dtype.itemsize, 4)
    if dataset.shape and h5py.check_vlen_dtype(dataset.dtype):
        for start in range(0, len(dataset), _TEXTS_AT_ONCE):
            yield sum(map(sys.getsizeof, dataset[start : start + _TEXTS_AT_ONCE].flat))

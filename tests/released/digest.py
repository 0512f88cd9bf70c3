"""A few numbers that stand for all those of an API response."""

from collections import defaultdict

import numpy as np


def leaves(value, path=""):
    """Each array of numbers, under its keys. The items of a list share a path."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    elif np.asarray(value).dtype.kind in "biuf":
        yield path, np.ravel(value).astype(float)


def digest(body, paths):
    """For each top key: a count, the sum of sizes, and a sum that notices any change of place."""
    arrays = defaultdict(list)
    for path, array in sorted(leaves(body), key=lambda leaf: leaf[0]):
        if path in paths:
            arrays[path.split(".")[0]].append(np.nan_to_num(array))
    joined = {key: np.concatenate(parts) for key, parts in arrays.items()}
    return {
        key: [len(x), float(np.abs(x).sum()), float((x * np.cos(np.arange(len(x)))).sum())]
        for key, x in joined.items()
    }

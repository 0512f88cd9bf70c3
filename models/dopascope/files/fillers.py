"""Numbers that programs write where they have no value."""

import re

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.files.check import span
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.recipe import DROPOUTS
from dopascope.files.table import GLIMPSE
from dopascope.files.text import counted

# A row of nines, or the limit of an integer.
_FILLER = re.compile(r"-99|-?9{3,}(\.9+)?|-32768|32767|65535|-2147483648|2147483647")
_FEWEST_LEVELS, _SHORTEST_HOLD = 20, 5


def refuse(values: Floats, reading: Reading) -> None:
    """Ask about a number such as −9999 that lies far from the others."""
    if reading.recipe.missing.endswith("none") or not values.size:
        return
    ends = {float(keep.reduce(values, axis=None)) for keep in (np.fmin, np.fmax)}
    spelled = {end: f"{end:.10g}" if end.is_integer() else f"{end:.7g}" for end in sorted(ends)}
    codes = {end: text for end, text in spelled.items() if _FILLER.fullmatch(text)}
    if not codes:
        return
    rest = values[np.isfinite(values) & ~np.isin(values, list(codes))]
    if far := [code for code in codes if _is_far(code, rest)]:
        where = f"far from the other values ({span(rest)})"
        raise _question([codes[code] for code in far], np.isin(values, far), where, reading)


def without_dropouts(samples: Floats, reading: Reading) -> Floats:
    """Samples, with time along the last axis, emptied where 0 or −1 means no value."""
    for code in DROPOUTS:
        if not (coded := samples == code).any():
            continue
        if code in reading.recipe.missing_codes:
            samples = np.where(coded, np.nan, samples)
        elif not reading.recipe.missing.endswith("none") and (where := _odd(code, samples, coded)):
            raise _question([str(code)], coded, where, reading)
    return samples


def _odd(code: int, samples: Floats, coded: Bools) -> str:
    """Counts and rectified signals rest at 0, but a noisy signal neither leaps there nor stays."""
    flat, stride = samples.ravel(), samples.size // GLIMPSE + 1
    some, following = flat[:-1:stride], flat[1::stride]
    measured = np.isfinite(some) & (some != code)
    if np.unique(some[measured]).size < _FEWEST_LEVELS:
        return ""
    at = np.flatnonzero(coded)
    if np.fmin.reduce(flat) < code < np.fmax.reduce(flat):
        # By chance, a sample repeats about as often at this level as at any other.
        by_chance = at.size * (np.mean((some == following)[measured]) + 0.01)
        stays = np.sum(np.diff(at) == 1) >= max(_SHORTEST_HOLD, 5 * by_chance)
        return "in flat stretches of a noisy signal" if stays or coded.all(axis=-1).any() else ""
    rest = samples[~coded & np.isfinite(samples)]
    is_far = rest.size > at.size and _is_far(code, rest)
    return f"far from the other values ({span(rest)})" if is_far else ""


def _is_far(code: float, rest: Floats) -> bool:
    """Further from the other values than they are from each other."""
    return bool(rest.size and np.abs(rest - code).min() > np.ptp(rest))


def _question(codes: list[str], cells: Bools, where: str, reading: Reading) -> AmbiguityError:
    return AmbiguityError(
        "missing",
        f"{' or '.join(codes)} stands in {counted(cells.sum(), 'cell')}, {where}. "
        "Does it mean that nothing was recorded?",
        {
            reading.adding("missing", ",".join(codes)): "Yes, nothing was recorded",
            reading.adding("missing", "none"): "No, it is a value",
        },
    )

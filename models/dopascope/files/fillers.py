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
        elif not reading.recipe.missing.endswith("none") and (where := _odd(code, samples)):
            raise _question([str(code)], coded, where, reading)
    return samples


def _odd(code: int, samples: Floats) -> str:
    """Counts and rectified signals rest at 0, but a noisy signal neither leaps there nor stays."""
    coded = samples == code
    rest = samples[~coded & np.isfinite(samples)]
    if np.unique(rest[:GLIMPSE]).size < _FEWEST_LEVELS:
        return ""
    if _is_far(code, rest) and rest.size > coded.sum():
        return f"far from the other values ({span(rest)})"
    is_held = np.diff(samples) == 0
    usual, here = (np.count_nonzero(is_held & each[..., 1:]) for each in (~coded, coded))
    # By chance, a sample repeats about as often at this level as at any other.
    stays = here >= max(_SHORTEST_HOLD, 5 * (usual / rest.size + 0.01) * coded.sum())
    stays |= coded.all(axis=-1).any()
    return "in flat stretches of a noisy signal" if stays and rest.min() < code < rest.max() else ""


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

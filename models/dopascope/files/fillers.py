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
_FEWEST_LEVELS, _SHORTEST_HOLD, _LEAP = 10, 4, 10


def refuse(values: Floats, reading: Reading) -> None:
    """Ask about a number such as −9999 that is further from the others than they are apart."""
    if not (reading.recipe.doubts_fillers and values.size):
        return
    ends = {float(keep.reduce(values, axis=None)) for keep in (np.fmin, np.fmax)}
    spelled = {end: f"{end:.10g}" if end.is_integer() else f"{end:.7g}" for end in sorted(ends)}
    codes = {end: text for end, text in spelled.items() if _FILLER.fullmatch(text)}
    if not codes:
        return
    rest = values[np.isfinite(values) & ~np.isin(values, list(codes))]
    if rest.size and (far := [c for c in codes if np.abs(rest - c).min() > np.ptp(rest)]):
        raise _question([codes[c] for c in far], np.isin(values, far), _far_from(rest), reading)


def without_dropouts(samples: Floats, reading: Reading) -> Floats:
    """Samples, with time along the last axis, emptied where 0 or −1 means no value."""
    for code in DROPOUTS:
        if not (coded := samples == code).any():
            continue
        if code in reading.recipe.missing_codes:
            # A rounded signal passes through 0 often, and those samples were measured.
            lost = _flat_stretches(samples, 0) if code == 0 and _crosses(samples, 0) else coded
            samples = np.where(lost, np.nan, samples)
        elif reading.recipe.doubts_fillers:
            _refuse_dropouts(samples, code, coded, reading)
    return samples


def _refuse_dropouts(samples: Floats, code: int, coded: Bools, reading: Reading) -> None:
    if not (noise := _noise(samples, code)):
        return
    if _crosses(samples, code):
        if (lost := _flat_stretches(samples, code)).any():
            raise _question([str(code)], lost, "in flat stretches of a noisy signal", reading)
        return
    # Counts and rectified signals rest at 0, but reach it in steps of the usual size.
    rest = samples[~coded & np.isfinite(samples)]
    if np.abs(rest - code).min() > _LEAP * noise:
        raise _question([str(code)], coded, _far_from(rest), reading)


def _crosses(samples: Floats, code: int) -> bool:
    return bool(np.fmin.reduce(samples, axis=None) < code < np.fmax.reduce(samples, axis=None))


def _flat_stretches(samples: Floats, code: int) -> Bools:
    """Where the signal holds this value for a whole trial, or twice as long as it holds another."""
    flat = samples.ravel()
    repeats = np.flatnonzero(flat[1:] == flat[:-1])
    run = np.cumsum(np.diff(repeats, prepend=-2) > 1)
    length, is_code = np.bincount(run)[run] + 1, flat[repeats] == code
    least = min(max(_SHORTEST_HOLD, 2 * length[~is_code].max(initial=0)), samples.shape[-1])
    held = repeats[is_code & (length >= least)]
    lost = np.zeros(flat.size, bool)
    lost[held] = lost[held + 1] = True
    return lost.reshape(samples.shape)


def _noise(samples: Floats, code: int) -> float:
    """The usual step between other samples. Codes and lone impulses have none."""
    flat, stride = samples.ravel(), samples.size // GLIMPSE + 1
    pairs = np.stack([flat[:-1:stride], flat[1::stride]])
    measured = np.isfinite(pairs) & (pairs != code)
    both = pairs[:, measured.all(axis=0)]
    if np.unique(both).size < _FEWEST_LEVELS or both.shape[1] < 0.8 * measured[0].sum():
        return 0
    steps = np.ptp(both, axis=0)
    return float(np.median(steps[steps > 0])) if steps.any() else 0


def _far_from(rest: Floats) -> str:
    return f"far from the other values ({span(rest)})"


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

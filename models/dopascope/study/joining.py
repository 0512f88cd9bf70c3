"""Put the days of a study on one time axis, in the order that each animal met them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dopascope.arrays import Floats, Ints
from dopascope.files import AmbiguityError, Reading, Recipe
from dopascope.files.text import counted, listed
from dopascope.recordings.recording import Recording

# Any larger number is a date or a code, and says nothing of the days between.
_MOST_DAYS = 1000


def join(
    ready: Sequence[Recording], raw: Sequence[Recording], recipe: Recipe
) -> tuple[Recording, Recording, list[str]]:
    """The prepared and the raw trials, and notes on what is missing or was resampled."""
    axes = Counter(each.time.tobytes() for each in ready)
    time = np.frombuffer(axes.most_common(1)[0][0])
    whole = _stacked(ready, time)
    order = _order(whole, recipe)
    notes = _missing_days(whole) + _alike(whole.subjects)
    if others := len(ready) - max(axes.values()):
        notes.append(
            f"{counted(others, 'file')} had another time axis, and went onto the usual one."
        )
    return whole.take(order), _stacked(raw, time).take(order), notes


def _stacked(parts: Sequence[Recording], time: Floats) -> Recording:
    labels: dict[str, Any] = {
        key: np.concatenate([getattr(p, key) for p in parts]) for key in parts[0].labels()
    }
    names = dict.fromkeys(name for part in parts for name in part.columns)
    return replace(
        parts[0],
        time=time,
        signal=np.concatenate([_on(time, part) for part in parts]),
        onset=np.concatenate([part.onset for part in parts]),
        columns={name: _column(name, parts) for name in names},
        sessions=tuple(session for part in parts for session in part.sessions),
        **labels,
    )


def _on(time: Floats, part: Recording) -> Floats:
    if np.array_equal(time, part.time):
        return part.signal
    return np.array([np.interp(time, part.time, row, np.nan, np.nan) for row in part.signal])


def _column(name: str, parts: Sequence[Recording]) -> NDArray[Any]:
    """Numbers, unless some file has text. A file without the column leaves it empty."""
    is_text = any(p.columns[name].dtype.kind not in "fiub" for p in parts if name in p.columns)
    kind, empty = (str, "") if is_text else (float, np.nan)
    return np.concatenate(
        [np.asarray(part.columns.get(name, [empty] * part.trials), kind) for part in parts]
    )


def _order(whole: Recording, recipe: Recipe) -> Ints:
    from dopascope.files.map import order  # pandas loads only when a file is read.

    rank = {name: at for at, name in enumerate(whole.subjects)}
    animal = np.array([rank[name] for name in whole.subject.tolist()])
    days = order.of_sessions(whole.session, animal, Reading(recipe))
    several = len(set(zip(animal.tolist(), whole.session.tolist(), strict=True))) > len(rank)
    if several and recipe.session_order == "auto" and not order.have_an_order(whole.session):
        raise AmbiguityError(
            "session_order",
            f"The days {listed(whole.session)} are not numbers or dates. Number them in the list "
            "of days, or confirm its order.",
            {"file": "As listed"},
        )
    return np.lexsort((days, animal))


def _alike(animals: Sequence[str]) -> list[str]:
    """One animal that is counted as several would make every test across animals too sure."""
    names = Counter(word for animal in animals for word in set(animal.split()))
    shared = {word for word, count in names.items() if count > 1 and any(map(str.isdigit, word))}
    alike = [animal for animal in animals if shared & set(animal.split())]
    return [f"{listed(alike)} count as different animals. Check that they are."] * bool(alike)


def _missing_days(whole: Recording) -> list[str]:
    from dopascope.files.map.order import numbers_in

    numbers = numbers_in(whole.session, signed=False)
    if numbers is None or numbers.max() > _MOST_DAYS or (numbers % 1).any():
        return []
    notes = []
    for animal in whole.subjects:
        own = numbers[whole.subject == animal]
        first = numbers.min() if numbers.min() <= 1 else own.min()
        if (missing := np.setdiff1d(np.arange(first, own.max()), own)).size:
            days = ", ".join(f"{day:g}" for day in missing[:20])
            notes.append(f"{animal} lacks {'day' if missing.size == 1 else 'days'} {days}.")
    return notes

"""Put each animal's trials in the order that it met them, or ask where that is not certain."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats, Ints
from dopascope.files.map.labels import Labels
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.recipe import choices
from dopascope.files.text import listed

_NUMBERED = re.compile(r"(.*?)(-?\d{1,15}(?:[.,]\d+)?)")
_PART = r"(\d{1,4}|[A-Za-z]{3,9})"
_DATE = re.compile(rf"\D*?{_PART}[-/._ ]{_PART}[-/._, ]+(\d{{1,4}})(?:[ T][\d:]+)?")
_DATES = {
    "ymd": ("%Y %m %d", "%y %m %d", "%Y %b %d"),
    "mdy": ("%m %d %Y", "%m %d %y", "%b %d %Y", "%B %d %Y"),
    "dmy": ("%d %m %Y", "%d %m %y", "%d %b %Y", "%d %b %y", "%d %B %Y"),
}


def of_trials(labels: Labels, count: int, reading: Reading) -> Ints:
    """The rows in order, one subject after another. This numbers the trials in `labels`."""
    subject = pd.factorize(labels.get("subject", np.zeros(count)))[0]
    phase, sessions = labels.pop("phase", None), labels.get("session", np.full(count, ""))
    trial = numbers_in(labels.pop("trial"), signed=False) if "trial" in labels else None
    keys = pd.DataFrame({"subject": subject, "phase": 0, "session": sessions, "trial": trial})
    if phase is not None:
        labels["columns"]["phase"] = phase
        keys["phase"] = _phases(keys, phase, reading)
        if keys["phase"].any():
            labels["session"] = np.strings.strip(phase + " " + sessions)
    within = ["subject", "phase", "session"]
    visit = (keys[within] != keys[within].shift()).any(axis=1).groupby(subject).cumsum()
    returns = visit.groupby([keys[key] for key in within]).transform(
        lambda v: v.rank(method="dense")
    )
    # A day that comes round again, with the same trial numbers or much later ones, is another day.
    repeats = (keys.duplicated() & ~keys.assign(visit=visit).duplicated()).any()
    restarts = repeats or ((returns > 1).any() and _days_return(keys))
    if restarts and trial is not None and "session" in labels:
        if reading.recipe.session_order != "file":
            question = (
                "The same sessions come round again. If no column gives the animal or the phase, "
                "what is their order?"
            )
            raise AmbiguityError("session_order", question, {"file": "As in the file"})
        labels["session"] = np.where(
            returns > 1, sessions + " #" + returns.to_numpy(int).astype(str), sessions
        )
        keys["session"] = labels["session"]
    keys["session"] = of_sessions(keys["session"].to_numpy(str), subject, reading)
    if trial is not None and keys.duplicated().any():
        reading.note("Trial numbers repeat within a session, so trials keep the file's order.")
        trial = None
    labels["trial"] = keys.groupby(within).cumcount().to_numpy() + 1.0 if trial is None else trial
    order = np.lexsort((labels["trial"], keys["session"], keys["phase"], subject))
    if (np.diff(order)[np.diff(subject[order]) == 0] < 0).any():
        reading.note("Trials were put in order of session and trial number.")
    return order


def _days_return(keys: pd.DataFrame) -> bool:
    """Whether trials are numbered through the whole experiment, and come back to an earlier day."""
    days = keys.sort_values(["subject", "trial"]).drop(columns="trial")
    visits = days[(days != days.shift()).any(axis=1)]
    return bool(visits.duplicated().any() and not keys.duplicated(["subject", "trial"]).any())


def _phases(keys: pd.DataFrame, phase: NDArray[np.str_], reading: Reading) -> Ints:
    """Each trial's rank by phase, which matters only where days restart in each."""
    names = list(dict.fromkeys(phase.tolist()))
    shared = keys.assign(phase=phase).groupby(["subject", "session"])["phase"].nunique().max() > 1
    numbers_run_on = keys["trial"].notna().all() and not keys.duplicated().any()
    if not reading.recipe.phases and (not shared or (numbers_run_on and not _days_return(keys))):
        return np.zeros(phase.size, np.int64)
    ordered = reading.named("phases", names)
    if len(ordered) < len(names):
        question = f"Sessions restart in each phase. In what order did {listed(names)} come?"
        raise AmbiguityError("phases", question, [",".join(names), ",".join(names[::-1])])
    return np.asarray(pd.Index(ordered).get_indexer(pd.Index(phase)), np.int64)


def of_sessions(sessions: NDArray[np.str_], subject: Ints, reading: Reading) -> Floats:
    """A number that sorts the sessions. Labels with no order of their own keep the file's."""
    as_filed = pd.factorize(pd.MultiIndex.from_arrays([subject, sessions]))[0].astype(np.float64)
    dates = {order: _dates(sessions, order) for order in _DATES}
    readings = {order: ranks for order, ranks in dates.items() if ranks is not None}
    if (numbers := numbers_in(sessions, signed=True)) is not None:
        readings["number"] = numbers
        # The dash of Day-3 may be no minus.
        if numbers.min() < 0 and all(re.fullmatch(r".*[^\W\d]-\d+", s) for s in set(sessions)):
            readings["file"] = as_filed
            readings["number"] = -numbers
    if not readings and (numbers := _by_kind(sessions)) is not None:
        readings = {"file": as_filed, "number": numbers}
    chosen = reading.recipe.session_order
    if chosen == "file" or (chosen == "auto" and not readings):
        return as_filed
    orders = {np.lexsort((ranks, subject)).tobytes() for ranks in readings.values()}
    if chosen in readings or (chosen == "auto" and len(orders) == 1):
        return readings.get(chosen, next(iter(readings.values())))
    options = {k: v for k, v in choices("session_order").items() if k in (*readings, "file")}
    raise AmbiguityError("session_order", f"How are {listed(sessions)} put in order?", options)


def _by_kind(sessions: NDArray[np.str_]) -> Floats | None:
    """Ranks for labels such as Day1, Day10, Day2, Test: each kind in turn, by its numbers."""
    codes, distinct = pd.factorize(sessions)
    parts = [(*re.split(r"(\d{1,15})", label), "0") for label in distinct]
    kind = pd.factorize(np.array([part[0] for part in parts]))[0]
    by_number = np.lexsort((np.array([int(part[1]) for part in parts]), kind))
    is_as_filed = (by_number == kind.argsort(kind="stable")).all()
    return None if is_as_filed else by_number.argsort().astype(np.float64)[codes]


def have_an_order(sessions: NDArray[np.str_]) -> bool:
    """Whether they are numbers or dates."""
    dated = any(_dates(sessions, order) is not None for order in _DATES)
    return dated or numbers_in(sessions, signed=True) is not None


def numbers_in(labels: NDArray[np.str_], signed: bool) -> Floats | None:
    """The numbers in labels such as 12, −3 or Day12, if they differ in nothing else."""
    codes, distinct = pd.factorize(labels)
    matches = [_NUMBERED.fullmatch(label.replace("−", "-")) for label in distinct]
    parts = [(match[1].casefold(), match[2]) for match in matches if match]
    stems = {stem for stem, _ in parts}
    if len(parts) < len(distinct) or len(stems) > 1 or re.search(r"\d", parts[0][0]):
        return None
    numbers = np.array([float(number.replace(",", ".")) for _, number in parts])[codes]
    return numbers if signed or not parts[0][0] else np.abs(numbers)


def _dates(labels: NDArray[np.str_], order: str) -> Floats | None:
    codes, distinct = pd.factorize(labels)
    spelled = []
    for label in distinct:
        match = _DATE.fullmatch(label)
        if packed := re.fullmatch(r"\D*?(\d{5,8})", label):  # A spreadsheet drops a leading 0.
            digits = packed[1].zfill(len(packed[1]) + len(packed[1]) % 2)
            match = re.fullmatch(
                r"(\d+)(\d\d)(\d\d)" if order == "ymd" else r"(\d\d)(\d\d)(\d+)", digits
            )
        if match is None:
            return None
        spelled.append(" ".join(match.groups()))
    for form in _DATES[order]:
        days = pd.to_datetime(spelled, format=form, errors="coerce")
        if days.notna().all() and days.min().year >= 1950 and days.max().year < 2100:
            # Sessions on one day follow their labels, which may end in a time.
            return np.lexsort((np.asarray(distinct, str), days)).argsort().astype(np.float64)[codes]
    return None

"""Which animal and day each file belongs to, as its path says."""

import fnmatch
import json
import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dopascope.files.text import listed
from dopascope.parameters import ParameterError, ParameterSet, parameter

VERSION = 1
# The surest first: a recording's own name may speak of cues.
_EVENTS = (
    re.compile(r"(?i)event|behav|boris|stamps|(?<![a-z])log\b"),
    re.compile(r"(?i)(?<![a-z])(ttls?|cues?|licks?|onsets?)\b"),
)
_PHASE = re.compile(
    r"(?i)(acq|ext|hab|train|test|rev|cond|pav|probe|phase|stage|pre|post|base)[a-z]*[ _-]?[0-9]?"
)
_CLOCK = re.compile(r"([0-9]{4}[-_.]?[0-9]{2}[-_.]?[0-9]{2})[-_ T]([0-9]{2}[-_:.]?){2}[0-9]{2}")
_KIND = re.compile(r"(?i)photometry|signals?|traces?|dff|data|recording|spikes|trials")
# The surest first: D1 also names a line of mice.
_DAYS = [
    re.compile(rf"(?i)(?<![a-z]){pattern}(?![0-9])")
    for pattern in (
        r"ses-([a-z]+[0-9]+)",
        r"((?:day|session|ses)[ _]?-?[0-9]{1,8})",
        r"(?<![0-9])([0-9]{4}[-_.][0-9]{2}[-_.][0-9]{2}|[0-9]{2}[-_.][0-9]{2}[-_.][0-9]{2,4})",
        r"(?<![0-9])((?:20)?[0-9]{2}[01][0-9][0-3][0-9]|[0-3][0-9][0-3][0-9](?:20)?[0-9]{2})",
        r"(d[0-9]{1,3})(?![a-z-])",
    )
]


class Day(NamedTuple):
    """One recording. The paths are within the study's folder or zip."""

    animal: str
    day: str
    file: str
    events: str = ""


class Naming(ParameterSet):
    """How the paths are read. Each is guessed until it is set."""

    pattern: str = parameter(
        "",
        "Path pattern",
        about="Where a recording's path has its animal and day, as in {animal}/{day}/* .",
        max_length=200,
    )
    recordings: str = parameter(
        "", "Recording files", about="Their names, as in photometry*.", max_length=200
    )
    event_files: str = parameter(
        "", "Event files", about="Their names, as in *_events.csv, or none.", max_length=200
    )


def guess(paths: Iterable[str], naming: Naming) -> list[Day]:
    paths = sorted(paths, key=natural)
    logs = _logs(paths, naming)
    wanted = naming.recordings or "*"
    mains = [path for path in paths if path not in logs and _matches(path, wanted)]
    if not mains:
        key = "recordings" if naming.recordings else "event_files"
        raise ParameterError(key, f"leaves no recording among {listed(paths)}")
    labels = _by_pattern(mains, naming.pattern) if naming.pattern else _by_habit(mains)
    having = defaultdict[str, set[str]](set)
    for log in logs:
        for word in _words(log):
            having[word].add(log)
    days = []
    for path, (animal, day) in labels.items():
        # An event file has to name the same animal and day, and be the one most like this path.
        own = _words(path)
        fits = logs.intersection(*(having[word] for word in _words(f"{animal}/{day}.") & own))
        likeness = {log: len(own & _words(log)) for log in fits}
        best = [log for log in fits if likeness[log] == max(likeness.values())]
        days.append(Day(animal, day, path, best[0] if len(best) == 1 else ""))
    return sorted(days, key=lambda each: (natural(each.animal), natural(each.day)))


def natural(text: str) -> list[str | int]:
    """A key that puts Day2 before Day10."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)]


def _logs(paths: Sequence[str], naming: Naming) -> set[str]:
    if naming.event_files:
        return {path for path in paths if _matches(path, naming.event_files)}
    free = [path for path in paths if not (naming.recordings and _matches(path, naming.recordings))]
    # A folder counts only if it says no more than that it holds events.
    filed = {
        p for p in free if re.search(r"(?i)(^|/)(events?|behaviou?r|logs?)/([^/]*/)?[^/]*$", p)
    }
    named = ({p for p in free if e.search(p.rpartition("/")[2].replace("_", " "))} for e in _EVENTS)
    return next((logs for logs in (filed, *named) if 0 < len(logs) < len(paths)), set())


def _matches(path: str, glob: str) -> bool:
    return fnmatch.fnmatchcase(f"/{path}".casefold(), f"*/{glob}".casefold())


def _words(path: str) -> set[str]:
    """Letters and numbers stay together, so that M1 is not in M12."""
    return set(re.findall(r"[^\W_]+", path.rpartition(".")[0].casefold()))


def _by_pattern(paths: Sequence[str], pattern: str) -> dict[str, tuple[str, str]]:
    parts = re.split(r"(\{animal\}|\{day\}|\*)", pattern.replace("\\", "/"))
    if max(parts.count("{animal}"), parts.count("{day}")) != 1 or parts.count("*") > 3:
        rule = "should hold {animal} and {day} once at most, and up to three *"
        raise ParameterError("pattern", f"{rule}, as in {{animal}}/{{day}}/*, got {pattern!r}")
    marks = {"{animal}": "(?P<animal>[^/]+?)", "{day}": "(?P<day>[^/]+?)", "*": "[^/]*"}
    body = "".join(marks.get(part) or re.escape(part) for part in parts)
    expression = re.compile(rf"(?i)(?:^|/){body}(?:\.\w+)?$")
    matches = {path: match.groupdict() for path in paths if (match := expression.search(path))}
    if not matches:
        raise ParameterError("pattern", f"matches none of {listed(paths)}")
    return {path: (each.get("animal", ""), each.get("day", "")) for path, each in matches.items()}


def _by_habit(paths: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The day looks like one, or else comes last. The animal is the rest of what varies."""
    stems = {path: _CLOCK.sub(r"\1", str(PurePosixPath(path).with_suffix(""))) for path in paths}
    dated: dict[str, str] = {}
    for expression in _DAYS:
        found = {path: days[-1] for path in paths if (days := expression.findall(stems[path]))}
        # A date that all paths share is the folder's, unless nothing else is a day.
        known = set(dated.values())
        is_shared_date = len(known) == 1 and min(known)[0].isdigit()
        is_better = not dated or (is_shared_date and len(set(found.values())) > 1)
        if is_better and 2 * len(found) > len(paths):
            dated = found
    parts = {path: _parts(stem, dated.get(path, "")) for path, stem in stems.items()}
    shared = set.intersection(*({*parts[path][0], *parts[path][1]} for path in dated or paths))
    labels = {}
    for path, both in parts.items():
        folders, words = ([each for each in some if each not in shared] for some in both)
        phases = [
            each for each in dict.fromkeys(folders + words) if dated and _PHASE.fullmatch(each)
        ]
        folders, words = (
            [each for each in some if each not in phases] for some in (folders, words)
        )
        varying, day = (
            list(dict.fromkeys(folders + words)),
            " ".join([*phases, dated.get(path, "")]),
        )
        if subject := re.search(r"(?<![a-z])sub-([^_/]+)", stems[path]):
            labels[path] = subject[1], day
        elif dated or len(varying) < 2:
            labels[path] = (
                " ".join(folders or words or [f for f in both[0] if f in shared][-1:]),
                day,
            )
        else:
            last = folders[-1] if len(folders) > 1 else varying[-1]
            labels[path] = " ".join(varying[: varying.index(last)]), last
    return labels


def _parts(stem: str, day: str) -> tuple[list[str], list[str]]:
    """A path's folders, and the words of its name, less its day."""
    if day:
        stem = re.sub(rf"(ses-)?{re.escape(day)}(?![0-9])", "", stem)
    *folders, name = (part.strip(" _-") for part in stem.split("/"))
    words = [word.strip("-") for word in re.split(r"[ _]+", name)]
    return list(filter(None, folders)), [w for w in words if w and not _KIND.fullmatch(w)]


def days_toml(days: Iterable[Day]) -> str:
    rows = (
        ", ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in day._asdict().items())
        for day in days
    )
    return f"version = {VERSION}\ndays = [\n" + "".join(f"  {{ {row} }},\n" for row in rows) + "]\n"


def save_days(days: Iterable[Day], path: str | os.PathLike[str]) -> None:
    Path(path).write_text(days_toml(days), "utf-8")


def load_days(path: str | os.PathLike[str]) -> list[Day]:
    try:
        saved = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ParameterError("days", f"cannot be read ({error})") from None
    if saved.get("version") != VERSION:
        raise ParameterError("days", f"should start with version = {VERSION}")
    return days_from(saved.get("days"))


def days_from(rows: object) -> list[Day]:
    """From a list of mappings, as saved or sent."""
    try:
        assert isinstance(rows, list)
        return [Day(**{key: str(value).strip() for key, value in row.items()}) for row in rows]
    except (AssertionError, AttributeError, TypeError):
        rule = "should each have an animal, a day, a file and perhaps events"
        raise ParameterError("days", rule) from None

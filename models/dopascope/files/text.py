"""Names and counts in messages, and lists of names in options."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_MOST_LISTED = 8
_CONTROLS = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\u200b\\ufeff]")


def tidy(text: str) -> str:
    """One spelling for text that looks the same, on one line and with no control characters."""
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFKC", text)).split())


def quoted(name: object) -> str:
    return f"“{str(name)[:60]}”"


def listed(names: Iterable[object]) -> str:
    """
    >>> listed(["mean", "err"])
    '“mean”, “err”'
    """
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_LISTED
    shown = ", ".join(map(quoted, distinct[:_MOST_LISTED]))
    return f"{shown} and {more:,} more" if more > 0 else shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def find(wanted: str, names: Sequence[str]) -> str | None:
    """The name that an option means. Case, and the start of a path, matter only where they must."""
    wanted = tidy(wanted)
    if wanted in names:
        return wanted
    ending = f"/{wanted}".casefold()
    found = [name for name in names if f"/{name}".casefold().endswith(ending)]
    return found[0] if len(found) == 1 else None


def several(option: str, names: Sequence[str]) -> list[str]:
    """The items of a comma-joined option, spelled as in `names`, which may hold commas too.

    >>> several("Tone, high,light,odour", ["tone, high", "light"])
    ['tone, high', 'light', 'odour']
    """
    parts, items = option.split(",") if option else [], []
    longest = 1 + max((name.count(",") for name in names), default=0)
    while parts:
        runs = ((n, find(",".join(parts[:n]), names)) for n in range(longest, 0, -1))
        length, item = next(((n, name) for n, name in runs if name), (1, tidy(parts[0])))
        items.append(item)
        parts = parts[length:]
    return list(dict.fromkeys(filter(None, items)))

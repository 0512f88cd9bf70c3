"""What a panel can show as text rather than as a plot. The browser never reads it as markup."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dopascope_app.figures import palette
from dopascope_app.figures.playback import Moving


@dataclass(frozen=True)
class Term:
    """A number in a rule, with its symbol and its name in plain words."""

    symbol: str | Moving
    label: str | Moving
    value: float | str | Moving
    colour: str = palette.INK


@dataclass(frozen=True)
class Formula:
    """Terms, and the signs between them. `note` says in a sentence what the formula does."""

    parts: Sequence[Term | str | Moving]
    note: str = ""
    kind: Literal["formula"] = "formula"


@dataclass(frozen=True)
class Entry:
    """A cell of a table. `query` makes it a link to another view of the same lesson."""

    text: str
    query: str | None = None
    tone: Literal["plain", "good", "bad"] = "plain"
    hint: str = ""


@dataclass(frozen=True)
class Table:
    """The first entry of each row names that row."""

    header: Sequence[str]
    rows: Sequence[Sequence[Entry | str]]
    kind: Literal["table"] = "table"


Block = Formula | Table


def number(value: float, digits: int = 3) -> str:
    """A number for a sentence: small ones never read as zero.

    >>> number(-0.000123456), number(1.99990), number(1234.5)
    ('−0.000123', '2', '1234')
    """
    written = f"{value:.0f}" if 10**digits <= abs(value) < 1e6 else f"{value + 0.0:.{digits}g}"
    return written.replace("-", "−")


def decimals(scale: float) -> int:
    """The decimal places that reach about a thousandth of `scale`."""
    return 3 - math.floor(math.log10(scale))


def rounded(value: float, scale: float, digits: int = 3) -> str:
    """A `number` to about a thousandth of `scale`, so that rounding error reads as 0.

    >>> rounded(1e-16, 1), rounded(0.05336, 1), rounded(0.05336, 0.1)
    ('0', '0.053', '0.0534')
    """
    if scale > 1e-300:
        value = round(float(value), decimals(scale))
    return number(value, digits)


def sentence(result: str, notes: Sequence[str]) -> str:
    """A caption: the result, and in brackets how to read the figure."""
    aside = "; ".join(filter(None, notes))
    return f"{result} ({aside})." if aside else f"{result}."


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def in_a_sentence(phrase: str) -> str:
    """Without its first capital."""
    return phrase[:1].lower() + phrase[1:]

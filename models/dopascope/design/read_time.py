"""Read times, and the settings that follow a phase's trials."""

import math
from dataclasses import replace
from typing import Any

from dopascope.design.scanner import MINUS, NUMBER, Scanner
from dopascope.design.seconds import Seconds, decimal
from dopascope.design.structure import Background

SETTING = r",\s*(?i:gap|iti|every|background)(?![A-Za-z])"
_TO = r"\.\.|…"
_TIMES = "30, 20..40, exp 30 max 90 or normal 2 sd 0.5"


def parse_seconds(text: str) -> Seconds:
    """A time on its own, such as `3 + exp 30`, or a `DesignError`."""
    scanner = Scanner(text)
    seconds = distribution(scanner)
    scanner.expect(r"\Z", f"write a time in seconds, as in {_TIMES}.")
    return seconds


def time(scanner: Scanner, example: str) -> float:
    seconds = scanner.number("a time in seconds", example)
    scanner.word("s")
    return seconds


def fixed_or_range(scanner: Scanner, example: str, units: bool = False) -> Seconds:
    """`2` or `1..3`. Among cues, an `s` would be a cue and not a unit."""
    start = scanner.start
    low = high = scanner.number("a time in seconds", example)
    if scanner.take(_TO):
        high = scanner.number("the longest time", "1..3")
    elif dash := scanner.sees(f"{MINUS}({NUMBER})"):
        raise scanner.mistake(f"write the range as {decimal(low)}..{dash[1]}.")
    if units:
        scanner.word("s")
    if low > high:
        advice = f"write the shorter time first: {decimal(high)}..{decimal(low)}."
        raise scanner.mistake(advice, start)
    return Seconds(low) if low == high else Seconds(0.0, "uniform", low=low, high=high)


def distribution(scanner: Scanner) -> Seconds:
    first = _term(scanner)
    if first.fixed is None or not scanner.take(r"\+"):
        return first
    second = _term(scanner)
    return replace(second, offset=first.offset + second.offset)


def _term(scanner: Scanner) -> Seconds:
    start = scanner.start
    if scanner.word("exp|exponential"):
        seconds = Seconds(0.0, "exp", time(scanner, "exp 30"))
    elif scanner.word("normal"):
        centre = time(scanner, "normal 2 sd 0.5")
        scanner.expect("(?i:sd)", "write the standard deviation, as in normal 2 sd 0.5.")
        seconds = Seconds(0.0, "normal", centre, time(scanner, "normal 2 sd 0.5"))
    else:
        scanner.word("uniform|fixed")
        return fixed_or_range(scanner, _TIMES, units=True)
    low = time(scanner, "exp 6 min 4") if scanner.word("min") else 0.0
    capped = seconds.shape == "exp" and bool(scanner.word("cap"))
    high = time(scanner, "exp 30 max 90") if capped or scanner.word("max") else math.inf
    if (seconds.sd if seconds.shape == "normal" else seconds.centre) < 1e-6:
        raise scanner.mistake("write a spread above 0, or a fixed time.", start)
    if high - low < 1e-6 or (seconds.shape == "normal" and not low <= seconds.centre <= high):
        raise scanner.mistake("write min below max, and a normal's mean between them.", start)
    return replace(seconds, low=low, high=high, capped=capped)


def settings(scanner: Scanner) -> dict[str, Any]:
    """The fields of a `Phase` that follow its trials, each after a comma."""
    found: dict[str, Any] = {}
    while scanner.sees(SETTING):
        scanner.take(r",\s*")
        start = scanner.start
        setting: dict[str, Any]
        if scanner.word("gap|iti"):
            setting = {"gap": distribution(scanner)}
        elif scanner.word("every"):
            setting = {"every": _interval(scanner)}
        else:
            setting = {"background": _background(scanner)}
        if setting.keys() <= found.keys() or {"gap", "every"} <= {*found, *setting}:
            raise scanner.mistake("give a phase one gap or every, and one background.", start)
        found |= setting
    return found


def _interval(scanner: Scanner) -> Seconds:
    start, interval = scanner.start, distribution(scanner)
    if not interval.longest:
        raise scanner.mistake("write an interval above 0, as in every exp 6.", start)
    return interval


def _background(scanner: Scanner) -> Background:
    scanner.word("background")
    amount = 1.0
    if scanner.take(r"\+"):
        sign = -1 if scanner.take(MINUS) else 1
        if sign < 0 or scanner.sees(NUMBER):
            amount = sign * scanner.number("an amount", "background +2 every 6") + 0.0
    scanner.word("every")
    interval = _interval(scanner)
    quiet: dict[str, float] = {}
    example = "except 6 before and 12 after cues"
    while len(quiet) < 2 and scanner.word("and" if quiet else "except"):
        seconds = time(scanner, example)
        sides = "|".join(side for side in ("before", "after") if side not in quiet)
        quiet[scanner.expect(sides, f"write before or after, as in {example}.")[0]] = seconds
        scanner.word("cues?")
    return Background(interval, amount, **quiet)

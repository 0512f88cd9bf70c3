"""A fit in words and round numbers, for the page and the terminal alike."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from dopascope.recordings import Fit, SubjectFit
from dopascope.recordings.fitting.ranking import FEWEST_ANIMALS
from dopascope.representations import CODE_LABELS
from dopascope_app import exports
from dopascope_app.figures.blocks import Entry, Table, number

_LEARNING = {"learning_rate": "ε", "trace_decay": "λ", "discount_time": "τ (s)"}
_FINDINGS = {
    "too-few": "Too few trials to tell",
    "nothing": "No response",
    "no-learning": "No learning",
    "better": "Learning",
}
_TONES: dict[str, Literal["plain", "good"]] = {"better": "good", "too-few": "plain"}
_OPEN = "not determined"
_MOST_DIGITS = 9


def table(result: Fit) -> Table:
    chosen = result.fits[0].model.representation
    codes = [chosen, *(code for code in result.fits[0].r2_by_representation if code != chosen)]
    scores = [f"R² {CODE_LABELS[code].lower()}" for code in codes]
    header = ["Subject", "TD", scores[0], "R² baseline", *scores[1:], *_LEARNING.values(), "Starts"]
    rows = []
    for each in result.fits:
        own, *others = (_score(each.r2_by_representation[code]) for code in codes)
        finding = Entry(
            _FINDINGS[each.finding],
            tone=_TONES.get(each.finding, "bad"),
            hint=each.verdict,
        )
        rows.append(
            [
                *(Entry(each.subject), finding, own, _score(each.baseline_r2), *others),
                *(_estimate(each, name) for name in _LEARNING),
                Entry(_OPEN if "start" in each.undetermined else each.model.start),
            ]
        )
    return Table(header, rows)


def theory_table(result: Fit) -> Table:
    """A row for each theory, best first: its gain in held-out R² over no learning, in points."""
    group = result.ranking
    rankings = {"Mean": group} if group else {}
    columns = [*rankings.items(), *((each.subject, each.ranking) for each in result.fits)]
    first, rows = columns[0][1], []
    for key in first.gains:
        gains = [
            Entry(f"{_points(ranking.gains[key])}*", tone="good")
            if key in ranking.learners
            else Entry(_points(ranking.gains[key]))
            for _, ranking in columns
        ]
        rows.append([Entry(first.titles[key]), *gains])
    return Table(["Theory", *(name for name, _ in columns)], rows)


def theory_notes(result: Fit) -> list[str]:
    verdicts = _shared({each.subject: [each.ranking.verdict] for each in result.fits})
    if len(verdicts) == 1 < len(result.fits):
        verdicts = [f"In each animal: {verdicts[0]}"]
    key = (
        "Each number is the percentage of variance in held-out trials that a theory adds to fixed "
        "responses that drift. A star marks a gain beyond chance."
    )
    if result.ranking is None:
        return [*verdicts, f"{key} A ranking across animals needs {FEWEST_ANIMALS}."]
    across = f"Across animals: {result.ranking.verdict}"
    return [across, *verdicts, key]


def _shared(sentences: Mapping[str, Sequence[str]]) -> list[str]:
    """Each sentence once, with the subjects that it holds for."""
    holds_for: dict[str, list[str]] = {}
    for subject, own in sentences.items():
        for sentence in own:
            holds_for.setdefault(sentence, []).append(subject)
    return [
        sentence if len(names) == len(sentences) else f"{', '.join(names)}: {sentence}"
        for sentence, names in holds_for.items()
    ]


def notes(result: Fit) -> list[str]:
    said = _shared({each.subject: (each.verdict, *each.notes) for each in result.fits})
    step = result.fits[0].model.time_step
    key = (
        f"R² is of held-out single trials in {step:g} s bins, less each trial's offset and slow "
        "decay. Brackets hold 95% intervals."
    )
    return [*said, *result.left_out, key]


def text(result: Fit) -> str:
    """For a terminal: a paragraph for each subject, then the notes."""
    shown = table(result)
    width = max(map(len, shown.header))
    paragraphs = [
        "\n".join(
            f"{name:<{width}}  {cell.text if isinstance(cell, Entry) else cell}"
            for name, cell in zip(shown.header, row, strict=True)
        )
        for row in shown.rows
    ]
    parts = ["\n".join(result.recording.understood), *paragraphs, "\n".join(notes(result))]
    if len(result.fits[0].theories) > len(CODE_LABELS):
        parts += [aligned(theory_table(result)), "\n".join(theory_notes(result))]
    return "\n\n".join(parts)


def aligned(shown: Table) -> str:
    """A table in columns of plain text."""
    rows = [
        [cell.text if isinstance(cell, Entry) else cell for cell in row]
        for row in (shown.header, *shown.rows)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def csv(columns: Mapping[str, Any]) -> str:
    return b"".join(exports.table_csv(columns, {})).decode()


def with_interval(value: float, low: float, high: float, least_digits: int = 2) -> str:
    """With enough digits that rounding moves neither end by over a tenth of the width.

    >>> with_interval(0.1011, 0.0871, 0.1469), with_interval(0.99924, 0.99637, 1)
    ('0.1 [0.087, 0.15]', '0.9992 [0.9964, 1]')
    """
    for digits in range(2, _MOST_DIGITS + 1):
        if all(abs(float(f"{end:.{digits}g}") - end) <= (high - low) / 10 for end in (low, high)):
            break
    ends = f"{number(low, digits)}, {number(high, digits)}"
    return f"{number(value, max(digits, least_digits))} [{ends}]"


def _points(gain: float) -> str:
    return f"{round(100 * gain, 2) + 0.0:.2f}".replace("-", "−")


def _score(r2: float) -> Entry:
    return Entry(f"{round(r2, 3) + 0.0:.3f}".replace("-", "−"))


def _estimate(fitted: SubjectFit, name: str) -> Entry:
    text = with_interval(getattr(fitted.model, name), *fitted.intervals[name])
    return Entry(_OPEN, hint=f"Best value: {text}") if name in fitted.undetermined else Entry(text)

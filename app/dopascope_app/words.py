"""What a page says about its settings. A preset's words show only while they are true of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic.fields import FieldInfo

from dopascope.parameters import ParameterSet, declaration, label
from dopascope_app import links, query
from dopascope_app.figures.blocks import cut_short, number
from dopascope_app.lesson import AnyLesson, Preset, Run

_LONGEST_VALUE = 40


@dataclass(frozen=True)
class Words:
    """`departure` names the settings for whose sake the other three are withdrawn."""

    question: str = ""
    answer: str = ""
    about: str = ""
    departure: str = ""
    # The first three again, where they are Markdown.
    html: dict[str, str] | None = None


def of_preset(preset: Preset[Any] | None, run: Run) -> Words:
    if preset is None:
        return Words()
    own = parameters_of(preset, type(run.params))
    changed = differences(own, run.params)
    departures, question = [key for key in changed if key not in preset.free], preset.question
    if callable(question) and not departures:
        question = question(run)
        departures = [] if question else changed
    if departures:
        return Words(departure=f"Changed from “{preset.name}”: {listed(run.params, departures)}.")
    said = {
        "question": str(question),
        "answer": preset.answer(run),
        "about": preset.about * (not changed),
    }
    if not preset.markdown:
        return Words(**said, html=None)
    from dopascope_app import prose  # Markdown is slow to import, and `dopascope run` has none.

    quotable = numbers(run)
    return Words(**said, html={key: prose.render(text, quotable) for key, text in said.items()})


def parameters_of(preset: Preset[Any], kind: type[ParameterSet]) -> ParameterSet:
    return _parameters(kind, query.write(preset.values))


def for_slide(run: Run) -> dict[str, object]:
    """A deck never reaches the server again, so the page fills in its words and withdraws them."""
    fields = type(run.params).model_fields
    settings = {
        key: (value, listed(run.params, [key]))
        for key, value in query.as_texts(run.params).items()
        if applies(fields[key], run.params)
    }
    return {"numbers": numbers(run), "settings": settings}


def numbers(run: Run) -> dict[str, str]:
    """What a slide's text can quote: the run's measures, and its settings by key."""
    fields, measures = type(run.params).model_fields, run.measures()
    settings = {
        key: _worded(fields[key], value, unit=False)
        for key, value in query.as_texts(run.params).items()
    }
    # Rounding error reads as 0, and a small result keeps its digits.
    quoted = {name: number(round(value, 9)) for name, value in measures.items()}
    return quoted | {key: value for key, value in settings.items() if key not in quoted}


def not_default(lesson: AnyLesson, params: ParameterSet) -> dict[str, str]:
    """Each setting that is not at its default, so that the page can name those out of view."""
    changed = differences(_parameters(lesson.parameters, ""), params)
    return {key: listed(params, [key]) for key in changed}


def differences(before: ParameterSet, now: ParameterSet) -> list[str]:
    """The keys that differ, without those that have no effect on `now`."""
    return [
        key
        for key, field in type(now).model_fields.items()
        if getattr(before, key) != getattr(now, key) and applies(field, now)
    ]


def listed(params: ParameterSet, keys: Iterable[str]) -> str:
    """Settings as their controls show them."""
    fields = type(params).model_fields
    return "; ".join(
        f"{label(fields[key])} {_worded(fields[key], query.as_text(getattr(params, key)))}"
        for key in keys
    )


def applies(field: FieldInfo, params: ParameterSet) -> bool:
    rules = declaration(field)["applies_when"] or {}
    return all(
        any(query.as_text(getattr(params, key)) in values for key in keys.split("|"))
        for keys, values in rules.items()
    )


def idle_keys(lesson: AnyLesson, params: ParameterSet) -> list[str]:
    """The keys of a host's theories that are not in use, which no other host knows."""
    known, fields = links.understood(lesson), lesson.parameters.model_fields
    return [key for key, field in fields.items() if key not in known and not applies(field, params)]


def _worded(field: FieldInfo, value: str, *, unit: bool = True) -> str:
    declared = declaration(field)
    labels = declared["options"] or {"": "none", "true": "on", "false": "off"}
    if value in labels:
        # What follows a colon describes the option, and may give a slide's answer away.
        return str(labels[value]).partition(":")[0]
    if field.annotation is float:
        value = f"{float(value):.6g}".replace("-", "−")
    short = cut_short(value, _LONGEST_VALUE)
    return f"{short} {declared['unit']}".strip() if unit else short


def _read(kind: type[ParameterSet], link: str) -> ParameterSet:
    return kind(**{k: v for k, v in query.split(link).items() if k in kind.model_fields})


_parameters: Callable[[type[ParameterSet], str], ParameterSet] = lru_cache(256)(_read)

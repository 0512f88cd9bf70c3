"""Read and write the key=value text of links, API calls and command lines."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from dopascope.parameters import (
    ParameterError,
    ParameterSet,
    declaration,
    label,
    not_one_of,
    plain_number,
)
from dopascope_app import links
from dopascope_app.lesson import AnyLesson, Limit, Preset, View

_TRACKING = (
    "utm_",
    "fbclid",
    "gclid",
    "dclid",
    "msclkid",
    "igsh",
    "mc_cid",
    "mc_eid",
    "_ga",
    "_gl",
)
_AMPERSANDS = re.compile("^(amp;)+")
_MOST_NAMED = 3


class TooLarge(ParameterError):
    def __init__(self, limit: Limit[Any], amount: float, most: int) -> None:
        message = (
            f"the run has {amount:,.0f} {limit.name}, and the limit here is {most:,}; "
            f"change {' or '.join(limit.keys)}, or use the Python package"
        )
        super().__init__(limit.keys[0], message)
        self.keys = limit.keys


class Refusal(ParameterError):
    """An error as a page words it: its `message` is a sentence that names controls by label."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Request:
    """What was asked for, and what had to be changed to make it valid."""

    params: ParameterSet
    view: View
    pinned: ParameterSet | None = None
    notices: list[str] = field(default_factory=list)
    snapped: dict[str, str] = field(default_factory=dict)

    def values(self) -> dict[str, str]:
        """Every key, as a link has it."""
        pin = {"pin": write(self.pinned)} if self.pinned else {}
        return as_texts(self.params) | as_texts(self.view) | pin


def as_text(value: object) -> str:
    """A value as a link spells it, exactly.

    >>> as_text(250.0), as_text(0.001), as_text((15, 30)), as_text(True)
    ('250', '0.001', '15,30', 'true')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace("e+", "e")
    if isinstance(value, tuple | list):
        return ",".join(map(as_text, value))
    return "" if value is None else str(value)


def as_texts(values: ParameterSet | Mapping[str, object]) -> dict[str, str]:
    pairs = values.items() if isinstance(values, Mapping) else values
    return {key: as_text(value) for key, value in pairs}


def write(values: ParameterSet | Mapping[str, object]) -> str:
    return urlencode(as_texts(values), quote_via=quote, safe=",:")


def split(query: str) -> dict[str, str]:
    return without_tracking(parse_qsl(query, keep_blank_values=True))


def without_tracking(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return dict(untracked(pairs))


def untracked(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Slides and course pages also hand a link on with `&amp;` for each `&`."""
    named = ((_AMPERSANDS.sub("", key), value) for key, value in pairs)
    return [(key, value) for key, value in named if not key.startswith(_TRACKING)]


def in_full(lesson: AnyLesson, values: Mapping[str, str]) -> dict[str, str]:
    """A short link with what it leaves out. Its pin has only what differs from its own run."""
    if values.get(links.KEY) != links.VERSION:
        return dict(values)
    full = links.understood(lesson) | {k: v for k, v in values.items() if k != links.KEY}
    if full.get("pin"):
        own = {key: full[key] for key in lesson.parameters.model_fields if key in full}
        full["pin"] = write(own | split(full["pin"]))
    return full


def shortened(lesson: AnyLesson, values: Mapping[str, str]) -> dict[str, str]:
    """The inverse of `in_full`, for values that hold every parameter."""
    understood = links.understood(lesson)
    short = {key: value for key, value in values.items() if value != understood.get(key)}
    if pinned := [*split(values.get("pin", "")).items()]:
        short["pin"] = write(dict([(k, v) for k, v in pinned if v != values[k]] or pinned[-1:]))
    return {links.KEY: links.VERSION} | short


def _numbers(lesson: AnyLesson, values: Mapping[str, str]) -> dict[str, str]:
    """The values that are numbers as some keyboards write them, respelled: 0,9 and −1."""
    fields, respelled = lesson.fields, {}
    for key, value in values.items():
        is_odd = ("," in value or "−" in value) and key in fields
        if is_odd and fields[key].annotation is float and "," not in plain_number(value):
            respelled[key] = plain_number(value)
    return respelled


def in_words(lesson: AnyLesson, error: ParameterError) -> str:
    """An error as a sentence, with the labels of the page in place of the keys."""
    fields = lesson.fields
    keys = error.keys if isinstance(error, TooLarge) else ()

    def labelled(word: re.Match[str]) -> str:
        named = word[0] in fields and ("_" in word[0] or word[0] in keys)
        return f"“{fields[word[0]].title}”" if named else word[0]

    if isinstance(error, TooLarge):
        size, advice = error.message.split("; ")
        return f"T{size[1:]}; {re.sub(r'[a-z_]+', labelled, advice)}."
    if lesson.editor and error.key == lesson.editor.name:
        return error.message
    rule, got, given = error.message.partition(", got ")
    name = label(fields[error.key]) if error.key in fields else f"“{error.key}”"
    joint = " " if re.match(r"(should|needs|is|has) ", rule) else ": "
    sentence = f"{name}{joint}{re.sub(r'[a-z_]+', labelled, rule)}{got and ', not '}{given}"
    return sentence if sentence.endswith((".", "?", "^")) else f"{sentence}."


def preset_values(lesson: AnyLesson, preset: Preset[Any]) -> dict[str, str]:
    """Every parameter of a preset, and the view keys that it sets."""
    request = read(lesson, as_texts(preset.values) | {"preset": preset.key})
    view = request.view.model_dump(exclude_defaults=True)
    texts = request.values()
    return as_texts(request.params) | {key: texts[key] for key in view}


def _preset(lesson: AnyLesson, key: str) -> Preset[Any] | None:
    preset = lesson.preset(key)
    if key and not preset:
        raise not_one_of("preset", (each.key for each in lesson.presets), key)
    return preset


def read_parameters(
    lesson: AnyLesson, values: Mapping[str, str], allowance: int = 1
) -> ParameterSet:
    """The parameters alone, strictly. A `preset` supplies those that are left out."""
    values = in_full(lesson, values)
    key, fields = values.get("preset", ""), lesson.parameters.model_fields
    # A full link needs no preset, so it still runs where its host's presets are unknown. One that
    # is older than a theory lacks that theory's parameters.
    complete = all(name in values or declaration(f)["applies_when"] for name, f in fields.items())
    preset = lesson.preset(key) if complete else _preset(lesson, key)
    given = {**as_texts(preset.values if preset else {}), **values, **_numbers(lesson, values)}
    view_keys = lesson.view.model_fields
    own = {key: value for key, value in given.items() if key not in view_keys}
    return within_limits(lesson, lesson.parameters(**own), allowance)


def within_limits(lesson: AnyLesson, params: ParameterSet, allowance: int = 1) -> ParameterSet:
    for limit in lesson.limits:
        if (amount := limit.measure(params)) > limit.most * allowance:
            raise TooLarge(limit, amount, limit.most * allowance)
    return params


def read(lesson: AnyLesson, values: Mapping[str, str]) -> Request:
    """Parameters, view and pin, strictly."""
    values = in_full(lesson, values)
    params, view_keys = read_parameters(lesson, values), lesson.view.model_fields
    view = lesson.view(**{k: v for k, v in values.items() if v and k in view_keys})
    if view.focus:
        if not (panel := lesson.panel(view.focus)):
            raise not_one_of("focus", (panel.name for panel in lesson.panels), view.focus)
        if view.focus == panel.flat_name:
            view = view.replace(focus=panel.name, plot="heatmap")
    _preset(lesson, view.preset)
    try:
        pinned = read_parameters(lesson, split(view.pin)) if view.pin else None
    except ParameterError as error:
        raise ParameterError("pin", in_words(lesson, error)) from None
    return Request(params, view, pinned)


def read_with_repairs(lesson: AnyLesson, values: Mapping[str, str], *, drop: bool) -> Request:
    """Snap what has a nearest valid value. With `drop`, leave out whatever else is wrong."""
    values = in_full(lesson, values)
    fields, snapped, notices = lesson.fields, _numbers(lesson, values), dict[str, str]()
    kept = {**values, **snapped}
    unknown = [key for key in kept if key not in fields]
    if drop and len(unknown) > _MOST_NAMED:
        kept = {key: value for key, value in kept.items() if key in fields}
        named = ", ".join(key[:20] for key in unknown[:_MOST_NAMED])
        notices[""] = f"Left out {len(unknown)} keys that this lesson does not have: {named}, …"
    for _ in range(5 * len(fields)):
        try:
            request = read(lesson, kept)
        except ParameterError as error:
            why = in_words(lesson, error)
            if error.nearest is not None and kept.get(error.key) != as_text(error.nearest):
                kept[error.key] = snapped[error.key] = as_text(error.nearest)
                notices[error.key] = f"{why} It is now {snapped[error.key]}."
            elif drop:
                key = culprit(lesson, error, kept)
                del kept[key]
                if snapped.pop(key, None) is None or key in values:
                    # A notice's type cannot line a design's caret up.
                    notices[key] = f"Left out of the link: {why.removesuffix('^').rstrip()}"
            else:
                raise Refusal(error.key, why) from None
        else:
            view = request.view.fitted_to(request.params)
            snapped |= {k: as_text(v) for k, v in view if v != getattr(request.view, k)}
            return Request(request.params, view, request.pinned, [*notices.values()], snapped)
    if not drop:
        return read(lesson, values)
    defaults = read(lesson, {})
    defaults.notices.append("The link's values do not fit together, so the defaults are shown.")
    return defaults


def culprit(lesson: AnyLesson, error: ParameterError, kept: Mapping[str, str]) -> str:
    """The key to leave out. An error may name one that was not given, or a shortened one."""
    defaults = as_texts(lesson.parameters())
    changed = [key for key, value in kept.items() if value != defaults.get(key)] or list(kept)
    suspects = error.keys if isinstance(error, TooLarge) else (error.key,)
    named = [key for suspect in suspects for key in changed if key[:60] == suspect]
    return (named or [key for key in changed if key in defaults] or changed)[0]


def weight(lesson: AnyLesson, params: ParameterSet) -> float:
    """A run's work, where 1 is the most that is computed in turn with other visitors' runs."""
    shares = (limit.measure(params) / limit.most / limit.light_share for limit in lesson.limits)
    return max(shares, default=0)


def is_heavy(lesson: AnyLesson, request: Request, strictness: float = 1) -> bool:
    runs = [request.params] if request.pinned is None else [request.params, request.pinned]
    large = any(weight(lesson, run) * strictness > 1 for run in runs)
    return large or shows_heavy_panel(lesson, request)


def shows_heavy_panel(lesson: AnyLesson, request: Request) -> bool:
    panel = lesson.panel(request.view.focus)
    return bool(panel and panel.heavy)

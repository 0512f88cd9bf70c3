"""The theories that are defined, the package's and the user's."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dopascope.parameters import not_one_of

if TYPE_CHECKING:
    from dopascope.theories.theory import Theory

_THEORIES: dict[str, type["Theory"]] = {}
_LISTENERS: list[Callable[[], None]] = []


def register(theory: type["Theory"]) -> None:
    """A later theory of a user's replaces an earlier one, as when a notebook's cell runs again."""
    name, taken = theory.__name__, _THEORIES.get(theory.key)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", theory.key) or theory.key == "none":
        raise ValueError(f'{name} needs a key of a to z, digits and hyphens, as in key = "my-rule"')
    if unset := [key for key, field in theory.model_fields.items() if field.is_required()]:
        raise ValueError(f"{name} needs a default for {unset[0]}, as in {unset[0]}: float = 0.1")
    if taken and not taken.is_own() and theory.is_own():
        raise ValueError(f"{name} has the key {theory.key!r} of a built-in theory; rename it")
    _THEORIES[theory.key] = theory
    try:
        _announce()
    except ValueError:
        if taken:
            register(taken)
        else:
            unregister(theory.key)
        raise


def unregister(key: str) -> None:
    _THEORIES.pop(key, None)
    _announce()


def on_change(listener: Callable[[], None]) -> None:
    """Call it now, and whenever a theory comes or goes."""
    _LISTENERS.append(listener)
    listener()


def _rank(theory: type["Theory"]) -> tuple[bool, str]:
    year = re.search(r"\d{4}", theory.citation)
    return theory.is_own(), year[0] if year and not theory.is_own() else "9999"


def _announce() -> None:
    for theory in sorted(_THEORIES.values(), key=_rank):
        _THEORIES[theory.key] = _THEORIES.pop(theory.key)
    for listener in _LISTENERS:
        listener()


def registered(kind: type[Any] = object) -> dict[str, Any]:
    """The theories of that kind by key: the package's by year, then the user's."""
    return {key: theory for key, theory in _THEORIES.items() if kind in theory.__mro__}


def named(key: str) -> type["Theory"]:
    if key not in _THEORIES:
        raise not_one_of("theory", registered(), key)
    return _THEORIES[key]

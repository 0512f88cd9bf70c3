"""All of a study's settings from one flat set of keys, as a form or a command line gives them."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from dopascope.files import Recipe
from dopascope.parameters import ParameterSet
from dopascope.recordings import Setup
from dopascope.study.analysis import Analysis
from dopascope.study.layout import Naming
from dopascope.study.preparation import Preparation

PARTS: dict[str, type[ParameterSet]] = {
    "naming": Naming,
    "preparation": Preparation,
    "analysis": Analysis,
    "setup": Setup,
    "recipe": Recipe,
}


class _Every(Naming, Preparation, Analysis, Setup, Recipe):
    """Knows every key, and so can suggest one for a key that is mistyped."""


class Settings(NamedTuple):
    naming: Naming
    preparation: Preparation
    analysis: Analysis
    setup: Setup
    recipe: Recipe

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """An empty value stands for the default."""
        every = _Every(**{key: value for key, value in values.items() if value != ""})
        parts: list[Any] = [
            part(**every.model_dump(include=set(part.model_fields))) for part in PARTS.values()
        ]
        return cls(*parts)

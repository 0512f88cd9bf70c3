"""Many animals and days: `read` them under one recipe, then `analyse` them, animal by animal."""

from dopascope.files import Recipe
from dopascope.study.analysis import Analysis, Effect, Result, analyse
from dopascope.study.layout import Day, Naming, load_days, save_days
from dopascope.study.preparation import Preparation
from dopascope.study.reading import Study, read

__all__ = [
    "Analysis",
    "Day",
    "Effect",
    "Naming",
    "Preparation",
    "Recipe",
    "Result",
    "Study",
    "analyse",
    "load_days",
    "read",
    "save_days",
]

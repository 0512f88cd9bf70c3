"""Load the host's file of theories, and try each one before any visitor does."""

import traceback
from pathlib import Path

from dopascope import Experience, theories
from dopascope.conditioning.verdicts import verdicts
from dopascope.theories import own
from dopascope_app import lessons
from dopascope_app.settings import SetupError

_PAIRINGS = [(1, "A", 0), (2, "reward", 1), (31, "A", 0), (31, "B", 0), (32, "omission", 0)]


def load(path: Path) -> None:
    """Call this before any lesson is loaded, so that their pages are built with the theories."""
    try:
        defined = theories.load(path)
        for theory in defined:
            _try(theory)
    except Exception as error:
        own.forget(own.module_name(path))
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        where = f"{path}{lines[-1] if lines else ''}"
        raise SetupError(f"{where}: {type(error).__name__}: {error}") from None
    if not defined:
        raise SetupError(
            f"{path}: defines no theory; a subclass of TrialRule needs a method `learn`"
        )


def _try(theory: type[theories.Theory]) -> None:
    view_keys = {key for slug in lessons.SLUGS for key in lessons.load(slug).view.model_fields}
    if taken := sorted(view_keys & theory.model_fields.keys()):
        raise ValueError(f"{theory.__name__} cannot have a parameter {taken[0]}, a key of links")
    signals = theory().run(Experience.of(_PAIRINGS))
    if not isinstance(signals, theories.Signals) or len(signals.at_events) != len(_PAIRINGS):
        raise ValueError(f"{theory.__name__}.run should give Signals, with a number at each event")
    if issubclass(theory, theories.TrialTheory):
        verdicts(theory)

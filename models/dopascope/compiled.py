"""Compile a loop through time with Numba, which only a process that runs one pays to load."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be regrouped, so that they run in vector registers. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "nogil": True,
}


def compiled(function: F) -> F:
    """Compiled at its first call, and kept on disk. Its helpers go inside it, and are inlined."""

    @cache
    def machine_code() -> Any:
        import numba

        try:
            return numba.njit(function, cache=True, **_OPTIONS)
        except RuntimeError:  # No folder can be written to.
            return numba.njit(function, **_OPTIONS)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return machine_code()(*arguments)

    return cast(F, call)

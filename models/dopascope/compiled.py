"""Compile a loop through time with Numba, which only a process that runs one pays to load."""

import sys
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be regrouped, so that they run in vector registers. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "nogil": True,
}
_HELPERS: list[Callable[..., Any]] = []


def compilable(function: F) -> F:
    """A function that compiled code may call, from elsewhere as `module.function`."""
    _HELPERS.append(function)
    return function


def compiled(function: F) -> F:
    """Compiled at its first call, and kept on disk. It may call `compilable` functions."""

    @cache
    def machine_code() -> Any:
        import numba

        for helper in _HELPERS:
            _register(helper)
        # The name goes into the cache file's. Without this, Numba misses changes in other files.
        function.__qualname__ += f"_{_checksum_of_helpers(function):x}"
        try:
            return numba.njit(function, cache=True, **_OPTIONS)
        except RuntimeError:  # No folder can be written to.
            return numba.njit(function, **_OPTIONS)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return machine_code()(*arguments)

    return cast(F, call)


@cache
def _register(helper: Callable[..., Any]) -> None:
    from numba.extending import register_jitable

    register_jitable(helper)


def _checksum_of_helpers(function: Callable[..., Any]) -> int:
    homes = {id(sys.modules[each.__module__]): each.__code__.co_filename for each in _HELPERS}
    files = [homes[id(name)] for name in function.__globals__.values() if id(name) in homes]
    return zlib.crc32(b"".join(Path(file).read_bytes() for file in files))

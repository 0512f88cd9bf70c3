"""Load a file of the user's own theories, in this process and in any that it starts."""

import hashlib
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from dopascope.theories.registry import registered, unregister
from dopascope.theories.theory import Theory


class Source(NamedTuple):
    path: str
    code: bytes
    # The path that exported scripts load.
    shown: str


class _Sources(dict[str, Source]):
    """Unpickling these runs them, so another process never sees a file that has changed since."""

    def __reduce__(self) -> tuple[Any, ...]:
        return run_sources, (dict(self),)


# What has been loaded, by the name of its module.
SOURCES = _Sources()


def load(path: str | Path) -> list[type[Theory]]:
    """Run a Python file, and give the theories that it defines. Load only files that you trust."""
    name = module_name(Path(path))
    run_sources({name: Source(str(path), Path(path).read_bytes(), str(path))})
    return _defined_in(name)


def hide_folders() -> None:
    """A server's visitors have no use for its paths, so their scripts name the files alone."""
    for name, source in SOURCES.items():
        SOURCES[name] = source._replace(shown=Path(source.path).name)


def imports(names: str, theories: Sequence[object]) -> str:
    """A script's import, and the lines that load any files of the user's own theories."""
    loads = [f"theories.load({each.shown!r})\n" for each in SOURCES.values() if theories]
    needed = bool(loads) or any(isinstance(each, Theory) for each in theories)
    return f"from dopascope import {names}{', theories' * needed}\n" + "\n".join(["", *loads])


def module_name(path: Path) -> str:
    """One that no library has, whatever the file is called."""
    return f"dopascope_own_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}"


def run_sources(sources: Mapping[str, Source]) -> None:
    for name, source in list(sources.items()):
        if SOURCES.get(name) == source:
            continue
        forget(name)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = source.path
        try:
            exec(compile(source.code, source.path, "exec"), vars(module))
        except BaseException:
            forget(name)
            raise
        SOURCES[name] = source


def forget(name: str) -> None:
    """Drop a loaded module and its theories."""
    SOURCES.pop(name, None)
    sys.modules.pop(name, None)
    for theory in _defined_in(name):
        unregister(theory.key)


def _defined_in(name: str) -> list[type[Theory]]:
    return [theory for theory in registered().values() if theory.__module__ == name]

"""The files of a study, from a folder, a zip or a list, each under its path."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from dopascope.files import SUFFIXES, Source
from dopascope.parameters import ParameterError

# A folder or a zip, or several files and zips.
Sources = str | os.PathLike[str] | Sequence[Source]


@dataclass(frozen=True)
class Member:
    """A file in a zip on disk, which stays packed until it is read."""

    archive: Path
    name: str


@dataclass
class Files:
    """`others` are the paths of files in formats that are not read."""

    source: str | list[str]
    """What to give `gather` to find them again on disk."""
    found: dict[str, Source | Member | ParameterError] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)

    def takes(self, path: str) -> bool:
        parts = PurePosixPath(path).parts
        if any(re.match(r"\.[^.]|__MACOSX|~\$", part) for part in parts):
            return False
        if not path.lower().endswith(SUFFIXES):
            self.others.append(path)
            return False
        if path in self.found:
            raise ParameterError("files", f"hold {path[:200]} twice; open their folder instead")
        return True


def gather(sources: Sources, max_bytes: int | None = None) -> Files:
    """`max_bytes` caps what the zips unpack to, together."""
    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    names = [each[0] if isinstance(each, tuple) else Path(each).as_posix() for each in listed]
    # Files that came as bytes are looked for under the folder that a script runs in.
    sent = all(isinstance(each, tuple) and each[0][-4:].lower() != ".zip" for each in listed)
    files = Files("." if sent else names[0] if len(names) == 1 else names)
    for source, name in zip(listed, names, strict=True):
        inside = "" if len(listed) == 1 else f"{name.removesuffix('.zip')}/"
        if not isinstance(source, tuple) and not Path(source).exists():
            raise ParameterError("files", f"{name} does not exist")
        if name.lower().endswith(".zip"):
            unpacked = _unzip(source, name, inside, files, max_bytes)
            max_bytes = None if max_bytes is None else max_bytes - unpacked
        elif not isinstance(source, tuple) and Path(source).is_dir():
            for path in filter(Path.is_file, Path(source).rglob("*")):
                if files.takes(relative := inside + path.relative_to(source).as_posix()):
                    files.found[relative] = path
        elif files.takes(name):
            files.found[name] = source
    if not files.found:
        raise ParameterError("files", f"hold no recording. These are read: {', '.join(SUFFIXES)}")
    return files


_DAMAGED = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError)


def _unzip(source: Source, name: str, inside: str, files: Files, room: int | None) -> int:
    """Returns the size that the zip unpacks to."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source[1]) if isinstance(source, tuple) else source)
    except _DAMAGED as error:
        raise ParameterError("files", f"{name} is not a zip that can be read ({error})") from None
    with archive:
        members = [
            m for m in archive.infolist() if not m.is_dir() and files.takes(inside + m.filename)
        ]
        size = sum(member.file_size for member in members)
        if room is not None and size > room:
            raise ParameterError(
                "files",
                f"{name} unpacks to {size / 1e6:,.0f} MB, over the limit of {room / 1e6:,.0f} MB. "
                "Use the command line, which has no limit.",
            )
        for member in members:
            files.found[inside + member.filename] = (
                _extract(archive, member.filename)
                if isinstance(source, tuple)
                else Member(Path(source).resolve(), member.filename)
            )
    return size


def _extract(archive: zipfile.ZipFile, name: str) -> Source | ParameterError:
    try:
        return name, archive.read(name)
    except _DAMAGED as error:
        return ParameterError("file", f"{name} cannot be unpacked ({error})")


def opened(file: Source | Member | ParameterError) -> Source:
    if isinstance(file, Member):
        with zipfile.ZipFile(file.archive) as archive:
            file = _extract(archive, file.name)
    if isinstance(file, ParameterError):
        raise file
    return file

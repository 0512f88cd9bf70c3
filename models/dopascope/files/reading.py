"""What the steps of one reading share: the files, the recipe, the limit and what was found."""

import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from dopascope.files.question import AmbiguityError
from dopascope.files.recipe import LISTS, Recipe, choices
from dopascope.files.text import find, quoted, several
from dopascope.parameters import ParameterError

if TYPE_CHECKING:
    from dopascope.files.map.events import Event
    from dopascope.files.map.sheet import Sheet
    from dopascope.files.map.streams import Stream

# A path, or a file's name and content.
Source = str | os.PathLike[str] | tuple[str, bytes]


@dataclass(frozen=True)
class File:
    key: str
    """`file` or `events`."""
    name: str
    content: Path | bytes = field(repr=False)

    @classmethod
    def of(cls, key: str, source: Source) -> Self:
        if isinstance(source, tuple):
            return cls(key, *source)
        return cls(key, Path(source).name, Path(source))

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def error(self, message: str) -> ParameterError:
        return ParameterError(self.key, f"{self.name[:80]} {message}")


@dataclass
class Reading:
    recipe: Recipe
    max_bytes: int | None = None
    notes: list[str] = field(default_factory=list)
    proposed: dict[str, str] = field(default_factory=dict)
    """Options that the recipe left open, as the headings settled them."""
    sheets: list["Sheet"] = field(default_factory=list)
    stream: "Stream | None" = None
    events: list["Event"] = field(default_factory=list)

    def explicit_recipe(self) -> Recipe:
        """The recipe with the proposals written in, to save and use on other files."""
        return self.recipe.replace(**self.proposed | self.recipe.model_dump(exclude_defaults=True))

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def ask(self, key: str, question: str) -> AmbiguityError:
        """A question that any of the option's own choices answers."""
        return AmbiguityError(key, question, choices(key))

    def adding(self, key: str, item: str) -> str:
        """The value that gives an option this item, beside any that it lists."""
        listed = getattr(self.recipe, key) if key in (*LISTS, "keep", "missing") else ""
        return f"{listed},{item}" if listed else item

    def named(self, key: str, names: Sequence[str]) -> list[str]:
        """Those of `names` that an option lists. It may list no others."""
        items = several(getattr(self.recipe, key), names)
        if unknown := [item for item in items if item not in names]:
            known = [item for item in items if item in names]
            others = [("ignore", ",".join(known), "Drop that name")] if key == "ignore" else []
            raise AmbiguityError(key, f"The file has no {quoted(unknown[0])}.", names, others)
        return items

    def choose(self, key: str, names: Sequence[str], likely: Iterable[str], question: str) -> str:
        """The one of `names` that an option gives, or else the only likely one."""
        if wanted := getattr(self.recipe, key):
            if (name := find(wanted, names)) is None:
                raise AmbiguityError(key, f"The file has no {quoted(wanted)}.", names)
            return name
        if len(candidates := list(likely) or names) != 1:
            raise AmbiguityError(key, question, candidates)
        return candidates[0]

    def require_room(self, file: File, size: float, verb: str = "unpacks to") -> None:
        if self.max_bytes is not None and size > self.max_bytes:
            raise file.error(
                f"{verb} at least {_megabytes(size)}, over the limit of "
                f"{_megabytes(self.max_bytes)}. Save a smaller part, or use the command line, "
                "which has no limit."
            )

    def require_cells(self, file: File, rows: int, columns: int) -> None:
        """Short rows are padded, so a small file can make a huge table."""
        # As text a cell takes about 4 bytes, and a column costs as much as 250 cells.
        self.require_room(file, 4 * (rows + 250) * columns)


def _megabytes(size: float) -> str:
    return f"{round(size / 1e6, 2):,.10g} MB"

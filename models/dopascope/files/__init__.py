"""Read the files that labs bring into a `Recording`, in three steps.

`load` turns a file into tables. `map` gives each column a role, by a `Recipe` that the headings
only propose. `check` stops with a question wherever the result could be wrong.
"""

from typing import TYPE_CHECKING

from dopascope.files.question import AmbiguityError
from dopascope.files.reading import File, Reading, Source
from dopascope.files.recipe import Recipe

if TYPE_CHECKING:
    from dopascope.recordings import Recording

__all__ = [
    "SUFFIXES",
    "AmbiguityError",
    "Reading",
    "Recipe",
    "Source",
    "follow",
    "holds_only_events",
    "read",
]

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".xlsx", ".mat", ".npy", ".npz"),
    *(".nwb", ".doric", ".h5", ".hdf5", ".ppd"),
)


def read(
    file: Source,
    events: Source | None = None,
    options: Recipe | None = None,
    *,
    max_bytes: int | None = None,
) -> "Recording":
    """Read a table of trials, or cut a trace or spike times into trials around `events`.

    `max_bytes` is for files from strangers. It caps each file, what it unpacks to, and the
    signal that is made of it. Nothing is written to disk.

    Raises `AmbiguityError` where an option must settle a question, and otherwise a
    `ParameterError` whose key is `file`, `events` or the option at fault.
    """
    return follow(Reading(options or Recipe(), max_bytes), file, events)


def follow(reading: Reading, file: Source, events: Source | None = None) -> "Recording":
    """As `read`, but `reading` keeps each column's role, even if a question stops the work."""
    from dopascope.files.map import to_recording  # pandas loads only when a file is read.

    log = None if events is None else File.of("events", events)
    return to_recording(File.of("file", file), log, reading)


def holds_only_events(file: Source, max_bytes: int | None = None) -> bool:
    """Whether a file looks like event times, rather than a recording."""
    from dopascope.files.load import load
    from dopascope.files.map import layout

    reading = Reading(Recipe(), max_bytes)
    return all(layout.is_log(table) for table in load(File.of("file", file), reading))

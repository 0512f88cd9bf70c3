"""Step 1: load a file into tables. Its first bytes say which format it is in."""

import re
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import replace

from dopascope.files.load import arrays, delimited, hdf5, workbook
from dopascope.files.reading import File, Reading
from dopascope.files.recipe import DROPOUTS
from dopascope.files.table import Table
from dopascope.parameters import ParameterError

Loader = Callable[[File, Reading], list[Table]]

_EXPORT = "Export it as CSV."
# By first bytes or by suffix.
_REFUSED = [
    (rb"%PDF", "pdf", "is a PDF. Open the data behind it, as CSV, xlsx or a MATLAB file."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*", "", "is a picture. Open the data behind it."),
    (rb"\xd0\xcf\x11\xe0", "", "is an old or locked Office file. Save it as xlsx or CSV."),
    (rb"PAR1|ARROW1", "parquet|feather", f"is a Parquet or Arrow file. {_EXPORT}"),
    (rb"\x80[\x02-\x05]", "pkl|pickle", f"is a pickle, which could run code if loaded. {_EXPORT}"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!", "", "is compressed. Unpack it first."),
    (rb"", "tsq|tev|sev|tbk|tdx|tin", "is part of a TDT block. Export its streams as CSV or NWB."),
    (rb"", "rds|rdata|pzfx|prism|plx|pl2|nex5?|abf|smrx?", f"is another program's. {_EXPORT}"),
    (
        rb"(?s).*Start Date:.*\bMSN:",
        "",
        "is raw MED-PC output. Export its event times, with MPC2XL for one, as a table "
        "with a column for each event.",
    ),
]
_FORMATS: list[tuple[bytes, str, Loader]] = [
    (rb"MATLAB 7\.3", "MATLAB file", hdf5.load),
    (rb"\x89HDF|(?s:.{512}\x89HDF)", "HDF5 or NWB file", hdf5.load),
    (rb"MATLAB 5", "MATLAB file", arrays.load_matlab),
    (rb"\x93NUMPY", "NumPy file of plain arrays", arrays.load_numpy),
    (rb'(?s)..\{.*"volts_per_division"', "pyPhotometry file", arrays.load_ppd),
]


def load(file: File, reading: Reading) -> list[Table]:
    """The file's tables that hold numbers."""
    try:
        with file.open() as stream:
            start = stream.read(2048)
    except OSError as error:
        raise file.error(f"cannot be opened ({error.strerror}).") from None
    reading.require_room(file, file.size, "holds")
    for signature, suffixes, why in _REFUSED:
        by_suffix = suffixes and re.search(rf"(?i)\.({suffixes})$", file.name)
        if by_suffix or (signature and re.match(signature, start)):
            raise file.error(why)
    known = [(kind, loader) for first, kind, loader in _FORMATS if re.match(first, start)]
    if start.startswith(b"PK\x03\x04"):
        known = [("xlsx workbook", _load_archive)]
    kind, loader = known[0] if known else ("table", delimited.load)
    try:
        # The libraries' warnings quote the file, and would end up in a server's log.
        with warnings.catch_warnings(action="ignore"):
            tables = loader(file, reading)
    except (ParameterError, MemoryError):
        raise
    except Exception as error:  # A damaged file fails in any of a dozen ways.
        cause = str(error).split("C error: ")[-1].strip()[:200] or type(error).__name__
        raise file.error(f"is not a readable {kind} ({cause}).") from None
    if not tables:
        raise file.error("holds no numbers. Times should be seconds, not hours:minutes:seconds.")
    if codes := [code for code in reading.recipe.missing_codes if code not in DROPOUTS]:
        return [replace(t, columns=[c.without(codes) for c in t.columns]) for t in tables]
    return tables


def _load_archive(file: File, reading: Reading) -> list[Table]:
    with file.open() as stream:
        members = zipfile.ZipFile(stream).infolist()
    # zipfile reads no further than these sizes, so they cannot lie.
    reading.require_room(file, sum(member.file_size for member in members))
    if all(member.filename.endswith(".npy") for member in members):
        return arrays.load_numpy(file, reading)
    if not any(member.filename.startswith("xl/") for member in members):
        raise file.error("is an archive, but no xlsx workbook. Unpack it, or save it as xlsx.")
    return workbook.load(file, reading)

"""The files of this installation, and a name that changes whenever any of them does."""

import hashlib
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import dopascope
from dopascope.theories import own

_PACKAGE = Path(__file__).parent
# A wheel carries the assets inside the package; a checkout keeps them at its top level.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parents[1] / "assets"


def fingerprint(presets: Path | None) -> str:
    """Part of every cache key and asset address, so no release serves another's figures."""
    roots = (_PACKAGE, Path(dopascope.__file__).parent)
    sources = [path for root in roots for path in sorted(root.rglob("*.py"))]
    digest = hashlib.sha256()
    for path in [*sources, *sorted(ASSETS.rglob("*.*")), *([presets] if presets else [])]:
        digest.update(path.read_bytes())
    for source in own.SOURCES.values():
        digest.update(source.code)
    for library in ("numpy", "scipy", "plotly", "dash", "dash-mantine-components"):
        digest.update(version(library).encode())
    return digest.hexdigest()[:12]


def style_sheet() -> bytes:
    return b"\n".join(path.read_bytes() for path in sorted(ASSETS.glob("css/*.css")))


def whole_plotly() -> bytes:
    """plotly.js with 3D, as the Python package ships it."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()

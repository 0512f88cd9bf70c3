"""A theory in its own words, for a panel's `Details`."""

from html import escape

from dopascope.theories import Theory


def described(theory: type[Theory]) -> str:
    source = theory.citation and f" {theory.citation}."
    # What stands between two `$` is LaTeX, in which < and > are signs.
    parts = f"{source} {theory.about}".split("$")
    about = "$".join(part if at % 2 else escape(part) for at, part in enumerate(parts))
    lines = (f"$${line.strip()}$$" for line in theory.equation.splitlines() if line.strip())
    told = theory.told and f"<p><i>It is told:</i> {escape(theory.told)}</p>"
    return f"<p><b>{escape(theory.title)}.</b>{about}</p>{''.join(lines)}{told}"

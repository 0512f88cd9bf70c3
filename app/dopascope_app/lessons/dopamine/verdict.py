"""What the animals showed, and whether the current run shows it too."""

from dopascope import dopamine
from dopascope_app.figures.blocks import Entry, Table
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.dopamine.view import DopamineView


def draw(run: dopamine.Run, view: DopamineView) -> Drawing:
    rows: list[list[Entry | str]] = [
        [
            finding.claim,
            Entry(f"✓ {finding.evidence}", tone="good", hint="Reproduced")
            if finding.reproduced
            else Entry(f"✗ {finding.evidence}", tone="bad", hint="Not reproduced"),
            finding.criterion,
        ]
        for finding in run.verdict.findings
    ]
    table = [Table(("In the animals", "In this run", "Needs"), rows)] if rows else []
    return Drawing(None, run.verdict.summary, table)

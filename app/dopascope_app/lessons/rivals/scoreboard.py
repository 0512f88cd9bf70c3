"""Every finding under every theory. Each cell is judged from a run, and links to it."""

from dopascope import rivals
from dopascope.parameters import declaration, label
from dopascope.rivals.comparison import ANIMALS, Cell
from dopascope.rivals.findings import Finding
from dopascope.theories import Theory
from dopascope_app import query
from dopascope_app.figures.blocks import Entry, Table, in_a_sentence
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.rivals.finding import criteria, entry
from dopascope_app.lessons.rivals.presets import preset_of
from dopascope_app.lessons.rivals.view import RivalsView

_FLIPS = "\N{NO-BREAK SPACE}⇄"
_CORNER = "Shown by ✓ all, ◐ some or ✗ no animals; ⇄ one setting flips it"
_CAPTION = (
    f"✓ all {ANIMALS} simulated animals meet the criterion, ◐ some do, ✗ none does; ⇄ one setting "
    "changes that. Each number opens its run. The findings are neither equal nor independent, and "
    "the criteria are our reading of the papers, so there is no total."
)


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    """The findings have their own designs and settings, so no slider changes a verdict."""
    return drawing()


def drawing() -> Drawing:
    theories = list(rivals.Parameters.offered().values())
    rows: list[list[Entry | str]] = []
    flips: list[list[Entry | str]] = []
    caveats: list[list[Entry | str]] = []
    for cells in rivals.scoreboard().values():
        finding = cells[theories[0].key].verdict.finding
        marks = [
            entry(cell.verdict, _link(finding, key), _FLIPS * bool(cell.flip))
            for key, cell in cells.items()
        ]
        rows.append([f"{finding.name} ({finding.source})", *marks, criteria(finding)])
        flips += [_flip(each, cells[each.key]) for each in theories if cells[each.key].flip]
        caveats.append([finding.name, f"{finding.claim}. {finding.caveat}".strip()])
    tables = [
        Table([_CORNER, *(each.title for each in theories), "Criterion"], rows),
        Table(["Finding", "What the animals showed"], caveats),
        Table(["⇄ Finding", "Theory", "With one setting changed", "It gives"], flips),
        Table(["Theory", "Its settings here"], [[t.title, _settings(t)] for t in theories]),
    ]
    return Drawing(None, _CAPTION, tables)


def _link(finding: Finding, key: str, **settings: object) -> str:
    """The theory stands beside the preset's own rival, or beside its theory if it is that rival."""
    preset = preset_of(finding)
    chosen = {} if key == preset.values["rival"] else {"theory": key}
    fields = rivals.Parameters.model_fields
    usual = {name: fields[name].default for name in preset.values.keys() & fields.keys()}
    full = {name: usual[name] for name in usual if name not in rivals.Parameters.choosers}
    full |= {"design": finding.design, "animals": ANIMALS}
    return query.write({"preset": preset.key, **preset.values, **chosen, **full, **settings})


def _flip(theory: type[Theory], cell: Cell) -> list[Entry | str]:
    assert cell.flip is not None
    name, value, verdict = cell.flip
    link = _link(verdict.finding, theory.key, **{rivals.Parameters.key_for(theory, name): value})
    return [verdict.finding.name, theory.title, _setting(theory, name, value), entry(verdict, link)]


def _settings(theory: type[Theory]) -> str:
    return "; ".join(_setting(theory, name, value) for name, value in theory() if value is not None)


def _setting(theory: type[Theory], name: str, value: object) -> str:
    field = rivals.Parameters.model_fields[rivals.Parameters.key_for(theory, name)]
    declared = declaration(field)
    shown = (declared["options"] or {}).get(value, "").lower() or query.as_text(value)
    title = label(field).removeprefix(f"{theory.title}: ")
    return f"{in_a_sentence(title)} {shown} {declared['unit']}".strip()

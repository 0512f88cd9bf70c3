"""A published finding, and each theory's number beside the criterion."""

from typing import Literal

import numpy as np

from dopascope import rivals
from dopascope.rivals.findings import Finding, Relation, Verdict
from dopascope.rivals.responses import Tally
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, extent, unlabelled
from dopascope_app.figures.blocks import Entry, Table, number
from dopascope_app.figures.design import name_margin, short_name
from dopascope_app.figures.grid import Figure, plain
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.rivals.view import (
    COLOURS,
    RivalsView,
    bounds,
    draw_theories,
    name_theories,
)

_TIE = "\N{NO-BREAK SPACE}"
MARKS = {"yes": "✓", "some": "◐", "no": "✗"}
_TONES: dict[str, Literal["good", "plain", "bad"]] = {"yes": "good", "some": "plain", "no": "bad"}


def key_of(finding: Finding) -> str:
    return finding.name.lower().replace(" ", "-")


def numbers(verdict: Verdict) -> str:
    return " and ".join(
        "no number" if mean is None else number(round(mean, 2 + (abs(mean) < 0.1)))
        for mean in verdict.means
    )


def criteria(finding: Finding) -> str:
    return "; ".join(f"{each.measure} {each.bound.replace(' ', _TIE)}" for each in finding.criteria)


def entry(verdict: Verdict, link: str | None = None, mark: str = "") -> Entry:
    outcome = verdict.outcome
    text = f"{MARKS[outcome]}{_TIE}{numbers(verdict)}{mark}"
    hint = {"yes": "Every animal meets", "some": "Some animals meet", "no": "No animal meets"}
    tone = _TONES[outcome]
    return Entry(text, link, tone, f"{hint[outcome]} it: {criteria(verdict.finding)}")


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    """Findings that share a design are all listed, and the preset's own is drawn."""
    drawn = next((f for f in run.verdicts if key_of(f) == view.preset), next(iter(run.verdicts)))
    rows: list[list[Entry | str]] = [
        [f"{finding.claim} ({finding.source})", criteria(finding), *map(entry, verdicts)]
        for finding, verdicts in run.verdicts.items()
    ]
    header = ["In the animals", "Our criterion", *(theory.title for theory in run.theories)]
    if drawn.relation and not run.divergence:
        figure, caption = _relation(run, drawn.relation), "Bands are ± SD over animals."
    else:
        figure, caption = (
            _dots(run, drawn),
            "Each dot is an animal, and those in the tinted range meet the criterion.",
        )
    return Drawing(figure, f"{caption} {drawn.caveat}".strip(), [Table(header, rows)])


def _dots(run: rivals.Run, finding: Finding) -> Figure:
    titles = [theory.title for theory in run.theories]
    margin = (10, 16, 40, name_margin(titles))
    figure = Figure(1, len(finding.criteria), gap=(24, 52), margin=margin, stack=True, min_row=70)
    names: Axis = {"tickvals": list(range(len(titles))), "ticktext": [*map(short_name, titles)]}
    y = axis((len(titles) - 0.4, -0.6), ticks="", tickfont={"color": palette.INK}, **names)
    for column, criterion in enumerate(finding.criteria):
        values = [each.values[:, column] for each in run.verdicts[finding]]
        values = [each[np.isfinite(each)] for each in values]
        x = axis(extent(1.5 * criterion.threshold, *values), pad=0.05, zeroline=True, nticks=6)
        cell = figure.cell(0, column, x=x | {"title": {"text": criterion.measure}}, y=y)
        if column:
            figure.layout[f"yaxis{cell.y[1:]}"] = unlabelled(figure.layout[f"yaxis{cell.y[1:]}"])
        edge = x["range"][criterion.sign == ">"]
        cell.add(_tint(criterion.threshold, edge, y["range"]), compared=False)
        for row, (own, title, colour) in enumerate(zip(values, titles, COLOURS, strict=False)):
            dots = {"mode": "markers", "marker": {"color": colour, "size": 11, "opacity": 0.7}}
            hover = {"name": plain(title), "hovertemplate": "%{x:.3~f}<extra></extra>"}
            cell.add(
                {"type": "scatter", "x": own, "y": np.full(len(own), 1.0 * row), **dots, **hover}
            )
    return figure


def _tint(start: float, end: float, rows: list[float]) -> dict[str, object]:
    """No part of the set-up: it would tell a slide's audience what the animals did."""
    corners = {"x": [start, start, end, end], "y": [*rows, *rows[::-1]]}
    fill = {"fill": "toself", "fillcolor": palette.translucent(palette.REWARD, 0.12)}
    return {"type": "scatter", "mode": "none", "hoverinfo": "skip", **corners, **fill}


def _relation(run: rivals.Run, relation: Relation) -> Figure:
    edges = np.array(relation.bin_edges, dtype=np.float64)
    tallies = [Tally(run.binned(group, relation)) for group in range(len(run.groups))]
    met = [~np.isnan(each.values[0]).all(axis=1) for each in tallies]
    tallies = [Tally(each.values[:, own]) for each, own in zip(tallies, met, strict=True)]
    y = axis(extent(*(e for each in tallies for e in bounds(each))), "dopamine", pad=0.05, nticks=5)
    x = axis((edges[0], edges[-1]), f"{relation.against} (s)", nticks=7)
    figure = Figure(1, len(tallies), gap=(20, 52), margin=(38, 14, 40, 52), min_row=110)
    centres = (edges[1:] + edges[:-1]) / 2
    for column, (group, tally, own) in enumerate(zip(run.groups, tallies, met, strict=True)):
        title = short_name(group.name) * (len(tallies) > 1)
        cell = figure.cell(0, column, x=x, y=unlabelled(y) if column else y, title=title)
        draw_theories(run, cell, centres[own], tally)
        if not column:
            name_theories(run, cell, 19)
    return figure

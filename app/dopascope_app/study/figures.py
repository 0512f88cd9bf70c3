"""The figures of a study. Every dot or thin line is one animal."""

import math
import textwrap

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats
from dopascope.files.text import counted
from dopascope.inference import GroupTest
from dopascope.recordings import Fit
from dopascope.recordings.fitting.ranking import Ranking
from dopascope.recordings.recording import UNLABELLED, mean_of
from dopascope.study import Effect, Preparation, Result
from dopascope_app import fit_table
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Span, axis, extent
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Cell, Figure, plain
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.recordings.shared import label

_MOST_COLUMNS, _BINS = 3, 8
_MARGIN = (26, 16, 44, 58)
_THIN = palette.translucent(palette.MUTED, 0.45)
_UNITS = {"previous_interval": " (s)", "latency": " (s)", "reward_time": " (s)", "onset": " (s)"}


def drawings(result: Result) -> dict[str, Drawing]:
    found = {"means": _means(result)}
    if result.study.preparation != Preparation():
        found["preparation"] = _preparation(result)
    for name, effect in result.effects.items():
        found[f"column_{name}" if name in (*found, "theories") else name] = _effect(result, effect)
    if result.fit:
        found["theories"] = _theories(result.fit)
    return found


def _means(result: Result) -> Drawing:
    time, analysis = result.study.recording.time, result.analysis
    rows = math.ceil(len(result.means) / _MOST_COLUMNS)
    columns = math.ceil(len(result.means) / rows)
    figure = Figure(rows, columns, gap=(70, 66), margin=_MARGIN, stack=True, min_row=190)
    scales = {"peak": "signal / peak", "spread": "signal / SD"}
    units = scales.get(analysis.normalise) or label(result.study.recording.units)
    y = axis(_tight(*result.means.values()), units, pad=0.05)
    for index, (name, curves) in enumerate(result.means.items()):
        count = counted(int(np.isfinite(curves).any(axis=1).sum()), "animal")
        title = count if len(result.means) == 1 else f"{label(name)} ({count})"
        x = axis((time[0], time[-1]), "time (s)")
        cell = figure.cell(*divmod(index, columns), x=x, y=y, title=title)
        window = np.clip([analysis.response_start, analysis.response_end], time[0], time[-1])
        cell.event(window[0], window[1], palette.REWARD, tint=0.08)
        for animal, curve in zip(result.animals, curves, strict=True):
            cell.line(time, curve, _THIN, label(animal), width=1)
        _mean_line(cell, time, *result.grand_mean(name))
    caption = "Mean ± SEM across animals. The tint is the window of the response."
    return Drawing(figure, caption, title="Grand mean")


def _preparation(result: Result) -> Drawing:
    study = result.study
    animal, steps = study.recording.subjects[0], study.preparation
    whole = study.trace if steps.z_score or steps.control_fit != "off" else None
    figure = Figure(2 if whole else 1, 2, gap=(76, 70), margin=_MARGIN, stack=True, min_row=130)
    for column, (when, recording) in enumerate(
        {"Before": study.raw, "After": study.recording}.items()
    ):
        units, colour = label(recording.units), (palette.INK, palette.DELTA)[column]
        mean, time = recording.take(recording.subject == animal).mean(), recording.time
        x, y = axis((time[0], time[-1]), "time (s)"), axis(_tight(mean), units, pad=0.05)
        figure.cell(0, column, x=x, y=y, title=f"{when}: mean trial").line(time, mean, colour, when)
        if whole:
            trace = whole[1]
            signal = (trace.before, trace.after)[column]
            control = [] if column or trace.control is None else [trace.control]
            x = axis((trace.time[0], trace.time[-1]), "time in session (s)")
            y = axis(_tight(signal, *control), units, pad=0.05)
            cell = figure.cell(1, column, x=x, y=y, title=f"{when}: whole trace")
            for each in control:
                cell.line(trace.time, each, palette.CHANGE, "control", width=0.8)
                cell.note(1, 1, "control", palette.CHANGE, xanchor="right", yanchor="bottom")
            cell.line(trace.time, signal, colour, when, width=0.8)
    whose = "the animal" if animal == UNLABELLED else animal
    shown = f", and the trace of {whole[0].file} before any baseline" if whole else ""
    return Drawing(figure, f"The mean trial of {whose}{shown}.", title="Preparation")


def _effect(result: Result, effect: Effect) -> Drawing:
    words = effect.column.replace("_", " ")
    figure = Figure(1, (5, 2), gap=(76, 66), margin=_MARGIN, stack=True, min_row=190)
    x, scores = _binned(result, effect)
    ticks = {"tickvals": [0, 1][: len(effect.levels)], "ticktext": [*map(label, effect.levels)]}
    title = label(words) + _UNITS.get(effect.column, "")
    cell = figure.cell(
        x=axis(_tight(x), title, pad=0.06, **(ticks if effect.levels else {})),
        y=axis(_tight(scores), "response (z within animal)", pad=0.05),
    )
    for animal, curve in zip(result.animals, scores, strict=True):
        cell.line(x, curve, _THIN, label(animal), width=1)
    mean, count = mean_of(scores, 0), np.isfinite(scores).sum(axis=0)
    error = np.sqrt(mean_of((scores - mean) ** 2, 0) / (count - 1).clip(1))
    # A mean of the few animals that ran longest would not be the group's.
    _mean_line(cell, x, np.where(2 * count >= count.max(initial=0), mean, np.nan), error)

    test = effect.test
    reach = np.nan_to_num([*effect.r, test.low, test.high]).clip(-1, 1)
    y = axis(extent(reach), "correlation, r", pad=0.06)
    cell = figure.cell(0, 1, x=axis((-1, 1), tickvals=[0], ticktext=["animals"]), y=y)
    cell.line([-1, 1], [0, 0], palette.AXIS, width=1)
    _dots(cell, np.linspace(-0.55, 0.05, len(effect.r)), effect.r, result.animals, "y")
    cell.line([0.5, 0.5], np.clip([test.low, test.high], -1, 1), palette.DELTA, width=2)
    cell.line([0.32, 0.68], [test.mean] * 2, palette.DELTA, "mean", width=3)
    key = "Lines join bins of trials; the bar is the mean r with its 95% interval."
    return Drawing(figure, f"{verdict(effect)} {key}", title=f"Response against {words}")


def verdict(effect: Effect) -> str:
    test = effect.test
    if not test.animals:
        return "In no animal do both this column and the response vary."
    if math.isnan(test.p):
        return f"r = {test.mean:.3f}. A test across animals needs two that differ.".replace(
            "-", "−"
        )
    mean = fit_table.with_interval(test.mean, max(test.low, -1), min(test.high, 1), least_digits=3)
    order = f" for {' against '.join(reversed(effect.levels))}" if effect.levels else ""
    return (
        f"Mean r = {mean}{order} in "
        f"{test.animals} animals: t({test.animals - 1}) = {number(test.t)}, p = {test.p:.2g}."
    )


def _binned(result: Result, effect: Effect) -> tuple[Floats, Floats]:
    """The bins' places, and each animal's mean z-score in them. Bins hold equally many trials."""
    used = np.isfinite(effect.x)
    x, y, animal = effect.x[used], effect.y[used], result.trials["animal"][used]
    edges = np.unique(x)
    if edges.size > _BINS:
        edges = np.unique(np.quantile(x, np.arange(_BINS) / _BINS, method="lower"))
    at = np.searchsorted(edges, x, side="right") - 1
    scores = np.full((len(result.animals), edges.size), np.nan)
    for row, name in zip(scores, result.animals, strict=True):
        if (own := animal == name).any():
            z = (y[own] - y[own].mean()) / (y[own].std() or 1)
            counts = np.bincount(at[own], minlength=edges.size)
            row[:] = np.bincount(at[own], z, edges.size) / np.where(counts > 0, counts, np.nan)
    return np.array([np.median(x[at == each]) for each in range(edges.size)]), scores


def _theories(fit: Fit) -> Drawing:
    rankings = [each.ranking for each in fit.fits]
    overall = fit.ranking or (Ranking.across(rankings) if rankings[1:] else rankings[0])
    gains = 100 * np.array([[each.gains[key] for each in rankings] for key in overall.gains])
    tests = [GroupTest.of(row) for row in gains]
    names = [
        plain(textwrap.shorten(overall.titles[key], 24, placeholder="…")) for key in overall.gains
    ]
    figure = Figure(margin=(10, 16, 44, 150), min_row=26 * len(names))
    reach = extent(gains, np.nan_to_num([(test.low, test.high) for test in tests]))
    cell = figure.cell(
        x=axis(reach, "held-out variance added (%)", pad=0.03),
        y=axis((len(names) - 0.4, -0.6), tickvals=list(range(len(names))), ticktext=names),
    )
    cell.event(0, 0, palette.MUTED)
    for row, (own, test) in enumerate(zip(gains, tests, strict=True)):
        cell.line([test.low, test.high], [row, row], palette.DELTA, width=2)
        cell.line([test.mean] * 2, [row - 0.3, row + 0.3], palette.DELTA, width=3)
        _dots(cell, own, row + np.linspace(-0.2, 0.2, own.size), [f.subject for f in fit.fits], "x")
    key = "Dots are animals; bars are means with 95% intervals; 0 is the baseline."
    said = f"{overall.verdict} " if fit.ranking or not rankings[1:] else ""
    return Drawing(figure, said + key, title="Theories")


def _mean_line(cell: Cell, x: Floats, mean: Floats, error: Floats) -> None:
    known = np.isfinite(mean)
    x, mean, error = x[known], mean[known], np.nan_to_num(error[known])
    cell.band(x, mean - error, mean + error, palette.DELTA, tint=0.2)
    cell.line(x, mean, palette.DELTA, "mean", width=2.4)


def _dots(cell: Cell, x: ArrayLike, y: ArrayLike, animals: list[str], value: str) -> None:
    marker = {"color": palette.translucent(palette.INK, 0.65), "size": 7}
    hover = {
        "text": [*map(label, animals)],
        "hovertemplate": f"%{{text}}: %{{{value}:.3~g}}<extra></extra>",
    }
    cell.add({"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **hover})


def _tight(*arrays: Floats) -> Span:
    values = np.concatenate([each[np.isfinite(each)] for each in arrays])
    return (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)

"""For each trial type, the model's δ next to the recording that it would give."""

import html
from collections import Counter
from dataclasses import dataclass

import numpy as np

from dopascope import dopamine
from dopascope.arrays import Bools, Floats, Ints
from dopascope.dopamine import measures
from dopascope.dopamine.animal import Response
from dopascope.readout import draw_spikes, record
from dopascope_app.figures import palette, spikes, thinning
from dopascope_app.figures.axes import Axis, delta_time, extent, hidden, level_axis, round_up
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.playback import Moving, by_frame, frame_number, text
from dopascope_app.lesson import Drawing, picked
from dopascope_app.lessons.dopamine.view import (
    NOTHING_RAN,
    DopamineView,
    events,
    in_view,
    mark_events,
    tail,
    time_axis,
)

_ROOMY_ROWS, _MOST_ROWS = 5, 12
# The player steps through every trial of a type, unless there are more than this.
_MOST_SNAPSHOTS, _MOST_CELLS = 125, 5000
_MOST_BINS, _MOST_SWEEPS, _MOST_SPIKES = 100, 30, 1500
# Over all the rasters. More sweeps than this merge into grey.
_RASTERED_SWEEPS = 40


@dataclass(frozen=True, eq=False)
class _Row:
    """Running means as [snapshot, step]. Snapshot 0 is blank: the type has not come up yet."""

    response: Response
    snapshot: Ints  # [frame]
    delta: Floats
    recording: Floats
    parts: dict[str, Floats]  # Of δ, by colour: the extreme units, or each outcome apart.


def draw(run: dopamine.Run, view: DopamineView) -> Drawing:
    if not run.responses:
        return NOTHING_RAN
    pages = _pages(run, view)
    shown = picked(list(pages.values()), view.types)
    rows = [_running_means(run, response) for response in shown]
    names = [_name(run, row.response) for row in rows]
    room = 7 * max(len(html.unescape(line)) for lines in names for line in lines)
    margin = (34, 10, 38, 36 + room)
    figure = Figure(len(rows), (1, 1.25), gap=(38, 10), margin=margin, min_row=44)
    tables = np.concatenate([table for row in rows for table in (row.delta, *row.parts.values())])
    span = extent([np.nanmin(tables), np.nanmax(tables)])
    reach = span[1] - span[0]
    errors = level_axis(span, tickvals=[0, *(end for end in span if abs(end) > 0.45 * reach)])
    axes = [hidden(time_axis(run))] * (len(rows) - 1) + [time_axis(run)]
    for index, (row, x) in enumerate(zip(rows, axes, strict=True)):
        cell = figure.cell(index, 0, x=x, y=errors)
        _mark(cell, rows, index, "Model δ")
        for colour, table in row.parts.items():
            cell.line(_time(run), by_frame(table, row.snapshot), colour, width=1.2)
        cell.line(_time(run), by_frame(row.delta, row.snapshot), palette.DELTA, "δ", fill=0.14)
        label = "<br>".join([f"<b>{names[index][0]}</b>", *names[index][1:]])
        cell.given.note(0, 0.5, label, xanchor="left", align="left", xshift=-30 - room)
    source = _draw_recording(run, figure, rows, axes)
    hint = "The Types menu has the rest." if len(rows) < len(run.responses) else ""
    return Drawing(figure, _caption(run, rows, source), hint=hint, choices={"types": list(pages)})


def _time(run: dopamine.Run) -> Floats:
    return delta_time(
        np.arange(run.params.steps + tail(run), dtype=np.float64) * run.params.time_step,
        run.params.time_step,
    )


def _mark(cell: Cell, rows: list[_Row], index: int, title: str) -> None:
    """The row's events. The top row also has the title, and names the commonest events."""
    mark_events(cell, rows[index].response)
    if index:
        return
    cell.given.note(0, 1, f"<b>{title}</b>", xanchor="left", yanchor="bottom", yshift=14)
    met = Counter(
        ("cue" if event.colour == palette.STIMULUS else event.label, event.start, event.colour)
        for row in rows
        for event in events(row.response)
    )
    named: dict[str, float] = {}
    apart = rows[0].response.animal.params.trial_length / 6
    for (name, time, colour), _ in met.most_common():
        if name not in (*named, "due") and all(abs(time - at) > apart for at in named.values()):
            named[name] = time
            cell.heading(
                time,
                name,
                colour,
                size=11,
                xanchor="center" if name == "cue" else "left",
                xshift=0 if name == "cue" else -12,
            )


def _pages(run: dopamine.Run, view: DopamineView) -> dict[str, list[Response]]:
    """On the first, early phases give way, since an experiment ends with its test."""
    every = shown = list(run.responses)
    last = {each.animal: each.phase for each in shown}
    while len(shown) > _ROOMY_ROWS and not view.every_phase:
        earliest = max(last[each.animal] - each.phase for each in shown)
        if not earliest:
            break
        shown = [each for each in shown if last[each.animal] - each.phase < earliest]
    shown, count = shown[-_MOST_ROWS:], len(every)
    if len(shown) == count:
        return {f"all {count}": every}
    pages = {
        f"{at + 1} to {min(at + _MOST_ROWS, count)} of {count}": every[at : at + _MOST_ROWS]
        for at in range(0, count, _MOST_ROWS)
    }
    return {f"last {len(shown)} of {count}": shown, **pages}


def _running_means(run: dopamine.Run, response: Response) -> _Row:
    animal, trials = response.animal, response.trials
    stride = thinning.block_size(
        len(trials), min(_MOST_SNAPSHOTS, _MOST_CELLS // run.params.steps or 1)
    )
    ends = np.append(0, np.arange(len(trials), 0, -stride)[::-1])
    starts = np.maximum(ends - run.params.averaged_trials, 0)

    def totals(table: Floats) -> Floats:
        sums = np.zeros((len(table) + 1, table.shape[1]))
        np.cumsum(table, axis=0, out=sums[1:])
        within: Floats = sums[ends] - sums[starts]
        return within

    def running(table: Floats, among: Bools | None = None) -> Floats:
        counts = (ends - starts)[:, None] if among is None else totals(among[:, None].astype(float))
        sums = totals(table if among is None else table * among[:, None])
        return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)

    def drawn(table: Floats) -> Floats:
        return in_view(run, np.pad(table, ((0, 0), (0, silence))) if silence else table)

    silence = tail(run)
    delta, parts = drawn(animal.delta[trials]), {}
    if np.ptp(animal.optimism):
        for unit, colour in ((0, palette.VALUE), (-1, palette.REWARD)):
            parts[colour] = running(drawn(animal.unit_delta[unit, trials]))
    elif 0 < response.trial.reward_chance < 1:
        paid = animal.rewarded[trials]
        parts = {palette.REWARD: running(delta, paid), palette.MUTED: running(delta, ~paid)}
    snapshot = np.searchsorted(trials[ends[1:] - 1], np.arange(animal.trials), side="right")
    return _Row(response, snapshot, running(delta), running(record(delta, run.params)), parts)


def _name(run: dopamine.Run, response: Response) -> list[str]:
    """The type, and under it whatever sets this row apart."""
    trial, timing, animal = response.trial, response.timing, response.animal
    lines = [short_name(str(trial).replace("-", "−"))]
    repeated = sum(each.trial == trial for each in animal.responses) > 1
    if len(run.groups) > 1:
        lines[0] += f", phase {response.phase}" if repeated else ""
        lines.append(short_name(animal.name))
    elif repeated:
        lines.append(f"phase {response.phase}")
    elif not trial.cues:
        lines.append("no cue")
    elif trial.probe and timing.reward_step != timing.due_step:
        lines.append("early" if timing.reward_step < timing.due_step else "late")
    elif not trial.reward_chance:
        lines.append("no reward")
    elif trial.reward_chance < 1:
        lines.append(f"p = {trial.reward_chance:.3g}")
    return lines


def _draw_recording(run: dopamine.Run, figure: Figure, rows: list[_Row], axes: list[Axis]) -> str:
    """Returns a note for the caption, if one is needed."""
    if run.params.recording == "photometry":
        _draw_traces(run, figure, rows, axes, "Simulated sensor (a.u.)")
        return ""
    per_sweep = run.params.time_step * max(row.recording[1:].max(axis=0).sum() for row in rows)
    if per_sweep > _MOST_SPIKES:
        _draw_traces(run, figure, rows, axes, "Simulated firing (Hz)")
        return "there are too many spikes to draw one by one"
    sweeps = int(np.clip(_MOST_SPIKES / max(per_sweep, 1), 1, _MOST_SWEEPS))
    _draw_spikes(run, figure, rows, axes, sweeps)
    return "orange is the rate behind the spikes"


def _draw_traces(
    run: dopamine.Run, figure: Figure, rows: list[_Row], axes: list[Axis], title: str
) -> None:
    y = level_axis(extent(*(row.recording[1:] for row in rows)))
    for index, (row, x) in enumerate(zip(rows, axes, strict=True)):
        cell = figure.cell(index, 1, x=x, y=y)
        _mark(cell, rows, index, title)
        trace = by_frame(row.recording, row.snapshot)
        cell.line(_time(run), trace, palette.INK, "signal", fill=0.1)


def _draw_spikes(
    run: dopamine.Run, figure: Figure, rows: list[_Row], axes: list[Axis], sweeps: int
) -> None:
    params = run.params
    steps = params.steps + tail(run)
    size = thinning.block_size(steps, _MOST_BINS)
    # One bin starts with the cue, so that its burst is not drawn early.
    lead = (1 - params.step_at(params.cue_time)) % size
    starts = np.arange(-lead, steps, size)
    counted = np.diff(starts.clip(0), append=steps)
    edges = _time(run)[0] + params.time_step * np.append(starts, starts[-1] + size)
    seconds = size * params.time_step
    # The blank snapshot has no spikes.
    rates = [np.fmax(row.recording, 0) for row in rows]
    if size > 1:
        rates = [np.add.reduceat(rate, starts.clip(0), axis=1) / counted for rate in rates]
    peak = max(rate.max() for rate in rates)
    rng = np.random.default_rng(params.seed)
    fired = [draw_spikes(rate, seconds, sweeps, rng) for rate in rates]
    seen = max(each.counts.max(initial=1) for each in fired) / (sweeps * seconds)
    top_rate = round_up(max(seen, peak))
    for index, (row, x, pool) in enumerate(zip(rows, axes, fired, strict=True)):
        cell = figure.cell(index, 1, x=x, y=spikes.spike_axis(top_rate))
        _mark(cell, rows, index, "Simulated firing (Hz)")
        rastered = min(sweeps, _RASTERED_SWEEPS // max(len(rows), 2))
        spikes.Firing(
            pool, edges, sweeps=sweeps, bin_seconds=seconds, top_rate=top_rate, rastered=rastered
        ).draw(cell, row.snapshot, shade=0.22)
        expected = by_frame(np.hstack([rates[index], rates[index][:, -1:]]), row.snapshot)
        cell.line(edges, expected, palette.DELTA, "expected spikes/s", width=1.6, shape="hv")


def _is_cut(row: _Row) -> bool:
    return len(measures.uncut(row.response)) < len(row.response.delta)


def _caption(run: dopamine.Run, rows: list[_Row], source: str) -> Moving:
    averaged, types = run.params.averaged_trials, len(run.responses)
    trials = "latest trial" if averaged == 1 else f"mean over up to {averaged} trials"
    notes = [source]
    if np.ptp(run.groups[0].optimism):
        notes.append("blue is the most pessimistic unit, and green the most optimistic")
    elif any(row.parts for row in rows):
        notes.append("green is for rewarded trials, and grey for the others")
    if len(rows) < types:
        notes.append(f"{len(rows)} of {types} types are shown")
    if any(abs(row.response.delta[-1]) > 0.05 * run.largest_reward for row in rows if _is_cut(row)):
        notes.append("the last step is the trial's end cutting off a prediction")
    return text(
        sentence(f"On trial {{0}}, each trial type shows its {trials}", notes), frame_number()
    )

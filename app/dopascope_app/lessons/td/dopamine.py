"""Schultz's three cases, probed from the weights of the selected trial."""

from itertools import product

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.readout import Readout, Spikes, draw_spikes
from dopascope_app.figures import palette, spikes, thinning
from dopascope_app.figures.axes import extent, hidden, level_axis, round_up
from dopascope_app.figures.grid import Figure, Values
from dopascope_app.figures.playback import Moving, by_frame, frame_number, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView

# The model's time has no unit, so the schematic takes any trial to last this long.
_TRIAL_SECONDS = 2.5
_SWEEPS, _RASTERED, _MOST_BINS = 100, 12, 52
# A burst of a few times the baseline, so that one axis shows both it and a pause.
_READOUT = Readout(baseline=7, gain=2.9, negative_scale=1, kernel_time=0.16)
# Larger rewards are scaled down to this, as no neuron fires without bound.
_LARGEST_REWARD = 4


def draw(run: ShownRun, view: TDView) -> Drawing:
    params, time, trials = run.params, run.error_time, len(run.changes.table)
    reward, omitted = run.reward, run.changes
    predicted = (
        run.errors if run.rewarded.all() else run.signal(omitted.table + reward[params.active])
    )
    fired, edges, seconds = _fire(run)
    top_rate = round_up(fired.counts.max(initial=1) / (_SWEEPS * seconds))
    firing = spikes.Firing(
        fired, edges, sweeps=_SWEEPS, bin_seconds=seconds, top_rate=top_rate, rastered=_RASTERED
    )

    # A slide that plays shows only what follows the player, so the fixed marks do too.
    cases: tuple[tuple[str | Moving, Values, int | Ints], ...] = (
        ("Unpredicted reward", by_frame([reward]), 0),
        (text("Predicted, trial {0}", frame_number()), predicted.curve, 1 + np.arange(trials)),
        ("Reward omitted", omitted.curve, 1 + trials + np.arange(trials)),
    )
    errors = level_axis(extent(reward, predicted.span, omitted.span), "δ")
    across, (cue, outcome) = run.time_axis, run.events
    rates = spikes.spike_axis(top_rate, "Hz")
    figure = Figure(3, (1, 1.4), gap=(54, 22), margin=(20, 12, 38, 40))
    for row, (name, delta, conditions) in enumerate(cases):
        x = across if row == 2 else hidden(across)
        model = figure.cell(row, 0, x=x, y=errors)
        model.title(name, "Predicted reward")
        neuron = figure.cell(row, 1, x=x, y=rates, title="" if row else "Schematic firing")
        for cell, event in product((model, neuron), (cue, outcome) if row else (outcome,)):
            cell.event(event.start, event.end, event.colour)
        model.line(time, delta, palette.DELTA, "δ", fill=0.14)
        # Behind the histogram, this shows only where firing falls below its baseline.
        base = _READOUT.baseline
        neuron.area(edges[[0, 0, -1, -1]], by_frame([[0, base, base, 0]]), palette.VALUE)
        firing.draw(neuron, conditions, palette.AXIS, shade=1)
    pauses = (run.change_when_due < -abs(params.reward_total) / 2).astype(np.int64)
    middle = (outcome.start + outcome.end) / 2 + params.time_step
    neuron.label(middle, base, by_frame(["", "pause"], pauses), palette.VALUE, yanchor="bottom")
    caption = text(
        "Omitting the reward on trial {0} gives a total δ of {1} "
        "(the spikes are simulated from δ, and blue marks firing below baseline).",
        frame_number(),
        run.reading(run.change_when_due),
    )
    return Drawing(figure, caption)


def _fire(run: ShownRun) -> tuple[Spikes, Floats, float]:
    """Spikes for no cue, then each trial with its reward, then each without; and their bins."""
    params = run.params
    size = thinning.block_size(params.steps, _MOST_BINS)
    # One bin starts with the cue, so that its burst is not drawn early.
    lead = (1 - params.cue_step) % size
    bins = (np.arange(params.steps) + lead) // size
    edges = run.error_time[0] + params.time_step * (size * np.arange(bins[-1] + 2.0) - lead)
    seconds = _TRIAL_SECONDS * size / params.steps

    saturation = max(1, abs(params.reward_total) / _LARGEST_REWARD)
    binning = (bins[params.active, None] == np.arange(bins[-1] + 1)) / saturation
    unpaid, paid = run.changes.table @ binning, run.reward[params.active] @ binning
    rate = _READOUT.rate(np.vstack([paid, unpaid + paid, unpaid]), seconds)
    return draw_spikes(rate, seconds, _SWEEPS, np.random.default_rng(params.seed)), edges, seconds

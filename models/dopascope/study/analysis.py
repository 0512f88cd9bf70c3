"""From trials to results across animals. The animal is always the unit."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Literal

import numpy as np

from dopascope import recordings
from dopascope.arrays import Bools, Floats
from dopascope.files.text import several
from dopascope.inference import GroupTest
from dopascope.parallel import Progress
from dopascope.parameters import ParameterError, ParameterSet, parameter
from dopascope.recordings import Fit, Recording, Setup
from dopascope.recordings.recording import mean_of
from dopascope.study import trials
from dopascope.study.preparation import window_mean
from dopascope.study.reading import Study
from dopascope.study.trials import Table
from dopascope.theories import Theory

FEWEST_TRIALS = 5
MOST_CONDITIONS = 24


class Analysis(ParameterSet):
    response_start: float = parameter(
        0.0,
        "Response from",
        unit="s",
        about="A trial's response is its mean signal from this time.",
        bounds=(-3600, 3600),
    )
    response_end: float = parameter(
        1.0, "Response to", unit="s", about="Where that mean ends.", bounds=(-3600, 3600)
    )
    against: str = parameter(
        "trial_number",
        "Against",
        about="The columns to correlate the response with, as in trial_number,previous_interval.",
        max_length=1000,
    )
    include: str = parameter(
        "",
        "Include only",
        about="Rules that a trial must meet, as in previous_interval>3, condition=CS+.",
        max_length=1000,
    )
    within_days: bool = parameter(
        False, "Within days", about="Remove each day's means before correlating."
    )
    normalise: Literal["peak", "spread", "none"] = parameter(
        "peak",
        "Normalise animals",
        about="How the animals are brought to one scale for the grand means.",
        options={"peak": "To their peak", "spread": "To their spread", "none": "Not at all"},
    )


@dataclass(frozen=True, eq=False)
class Effect:
    """The response against one column. Arrays are by animal, and NaN where it has no effect."""

    column: str
    levels: list[str]
    """The two labels that count as 0 and 1, if the column is text."""
    x: Floats
    y: Floats
    """These two are by trial, as they were correlated, and NaN for a trial that was left out."""
    trials: Floats
    r: Floats
    slope: Floats

    @property
    def test(self) -> GroupTest:
        return GroupTest.of(self.r)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    study: Study
    analysis: Analysis
    trials: Table
    """Columns with a row per trial, ready for `pandas.DataFrame`."""
    means: dict[str, Floats]
    """For each condition, every animal's normalised mean as [animal, time]."""
    effects: dict[str, Effect]
    fit: Fit | None
    theories: tuple[Theory | type[Theory] | str, ...]

    @property
    def animals(self) -> list[str]:
        return self.study.recording.subjects

    def grand_mean(self, condition: str) -> tuple[Floats, Floats]:
        """The mean across animals at each time, and its standard error."""
        means = self.means[condition]
        mean, count = mean_of(means, 0), np.isfinite(means).sum(axis=0)
        return mean, np.sqrt(
            mean_of((means - mean) ** 2, 0) / np.where(count > 1, count - 1, np.nan)
        )

    def to_dict(self) -> dict[str, Any]:
        effects = {
            name: {
                "r": dict(zip(self.animals, each.r.tolist(), strict=True)),
                "slope": dict(zip(self.animals, each.slope.tolist(), strict=True)),
                **each.test._asdict(),
            }
            for name, each in self.effects.items()
        }
        return {
            "days": [day._asdict() for day in self.study.days],
            "failed": self.study.failed,
            "notes": self.study.notes,
            "effects": effects,
            "fit": self.fit and self.fit.to_dict(),
        }

    # The figures need plotly, which importing the models must not load.
    def plot(self, name: str = "means", **size: int) -> Any:
        """A plotly figure: `means`, `preparation`, `theories`, or a column of `against`."""
        return import_module("dopascope_app.study.report").plot(self, name, **size)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the SVG figures, the methods and the script into a folder."""
        import_module("dopascope_app.study.report").save(self, folder)


def analyse(
    study: Study,
    analysis: Analysis | None = None,
    *,
    theories: Iterable[Theory | type[Theory] | str] = (),
    setup: Setup | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] = lambda _: None,
) -> Result:
    """With `theories`, these are fitted and ranked too, as by `recordings.fit`."""
    analysis, recording = analysis or Analysis(), study.recording
    table = trials.table(recording)
    response = window_mean(recording, analysis.response_start, analysis.response_end, "response")
    table["response"] = response
    chosen = trials.included(table, analysis.include)
    table["included"] = kept = chosen & np.isfinite(response)
    if not kept.any():
        raise ParameterError("include", "leaves no trial with a recorded response")
    names = [trials.column(table, each, "against") for each in several(analysis.against, [*table])]
    effects = {name: _effect(name, table, recording.subjects, analysis) for name in names}
    has_level = study.preparation.baseline_start is None
    means = _means(recording, kept, analysis, has_level)
    theories, fit = (theories,) if isinstance(theories, str) else tuple(theories), None
    if theories:
        # An animal learns from a trial that is left out, so only its signal is withheld.
        signal = np.where(chosen[:, None], recording.signal, np.nan)
        seen = replace(recording, signal=signal)
        seen = recordings.with_outcomes(seen, study.recipe.reward_time)
        fit = recordings.fit(seen, setup, theories=theories, executor=executor, progress=progress)
    return Result(study, analysis, table, means, effects, fit, theories)


def _effect(name: str, table: Table, animals: list[str], analysis: Analysis) -> Effect:
    values = table[name]
    if values.dtype.kind not in "fiub":
        values = np.where(table["included"], values, "")
    x, levels = trials.as_numbers(values, name)
    used = table["included"] & np.isfinite(x)
    x, y = np.where(used, x, np.nan), np.where(used, table["response"], np.nan)
    found = np.full((3, len(animals)), np.nan)
    for index, animal in enumerate(animals):
        own = np.flatnonzero(used & (table["animal"] == animal))
        found[0, index] = own.size
        if own.size < FEWEST_TRIALS:
            continue
        days = np.unique(table["day_number"][own] * analysis.within_days, return_inverse=True)[1]
        dx, dy = (v[own] - (np.bincount(days, v[own]) / np.bincount(days))[days] for v in (x, y))
        x[own], y[own] = x[own].mean() + dx, y[own].mean() + dy
        if all(d @ d > 1e-24 * (v[own] @ v[own]) for d, v in ((dx, x), (dy, y))):
            found[1:, index] = dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)), dx @ dy / (dx @ dx)
    return Effect(name, levels, x, y, *found)


def _means(
    recording: Recording, kept: Bools, analysis: Analysis, has_level: bool
) -> dict[str, Floats]:
    """One level and one scale serve all of an animal's conditions, so their differences stay."""
    groups = recording.take(kept).groups()
    if len(groups) > MOST_CONDITIONS:
        rule = f"leaves {len(groups)} conditions, and {MOST_CONDITIONS} at most can be averaged"
        raise ParameterError("include", rule)
    signal, animal = recording.signal[kept], recording.subject[kept]
    curves = []
    for name in recording.subjects:
        own = np.array([mean_of(signal[at[animal[at] == name]], 0) for at in groups.values()])
        if analysis.normalise != "none" and np.isfinite(own).any():
            samples = signal[animal == name]
            before = mean_of(samples[:, recording.time < 0].ravel(), 0)
            own -= np.nan_to_num(before) * has_level
            scale = np.nanmax(np.abs(own)) if analysis.normalise == "peak" else np.nanstd(samples)
            own /= scale or 1
        curves.append(own)
    return dict(zip(groups, np.swapaxes(curves, 0, 1), strict=True))

"""Step 3: whatever the layout, stop with a question wherever the result could be wrong."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dopascope.arrays import Bools, Floats
from dopascope.files import headings
from dopascope.files.question import AmbiguityError, Answer
from dopascope.files.reading import Reading
from dopascope.files.recipe import LISTS, ROLES
from dopascope.files.table import GLIMPSE, Column, Table
from dopascope.files.text import counted, listed, quoted

if TYPE_CHECKING:
    from dopascope.files.map.sheet import Sheet

# In seconds: a reward this soon after a cue is its outcome, and delays this close are one delay.
_SOON, _ALIKE = 5.0, 0.5
_PLAUSIBLE_DELAY = (0.05, 120)


def ways_to_keep_rows(column: Column, reading: Reading) -> list[Answer]:
    groups = [[value] for value in pd.unique(column.take(slice(GLIMPSE)).labels) if value]
    if column.means(headings.LED) and column.is_numeric:
        codes = np.unique(column.known).astype(int)
        groups = [[str(code) for code in codes[codes % 8 == led]] for led in np.unique(codes % 8)]
    answers = [
        (",".join(f"{column.name}={value}" for value in group), " or ".join(group))
        for group in groups[:6]
    ]
    return [("keep", reading.adding("keep", rule), f"Keep rows with {v}") for rule, v in answers]


def has_roles(sheet: "Sheet", columns: Iterable[Column], roles: Iterable[str]) -> None:
    """A column that varies may say which rows to keep, or whose trial this is."""
    reading = sheet.reading
    for column in (column for column in columns if column.varies):
        open_roles = [role for role in roles if role in LISTS or not sheet.having(role)]
        answers = [(role, reading.adding(role, column.name), ROLES[role]) for role in open_roles]
        if column.is_categorical or column.recurs:
            answers = ways_to_keep_rows(column, reading) + answers
        values = listed(filter(None, pd.unique(column.take(slice(GLIMPSE)).labels)[:9]))
        question = f"{quoted(column.name)} varies ({values}), but has no role. What is it?"
        ignoring = {reading.adding("ignore", column.name): ROLES["ignore"]}
        raise AmbiguityError("ignore", question, ignoring, answers)


def cue_is_at_zero(sheet: "Sheet") -> None:
    """Bpod and others give the cue's time within a trial, whose own start is then no cue."""
    for column in sheet.free(headings.CUE_TIME) if sheet.is_open("cue_time_column") else []:
        is_flag = column.varies and np.isin(column.known, (0, 1)).all()
        if column.known.any() and not (is_flag or column.runs_on):
            raise AmbiguityError(
                "cue_time_column",
                f"{quoted(column.name)} puts the cue at {span(column.known)}, not at 0. Does it "
                "come that long after each trial's time 0?",
                {column.name: "Yes, align the trials to it"},
                [("ignore", sheet.reading.adding("ignore", column.name), "No, ignore it")],
            )


def is_signal(column: Column, time: Floats | None, reading: Reading) -> None:
    """A counter or a clock is no signal."""
    ticks = column.is_counter
    if column.rises and time is not None and time.size == column.known.size > 2 and np.ptp(time):
        slope = np.ptp(column.known) / np.ptp(time)
        ticks |= bool(np.isclose(slope, [1, 1e3, 1e6, 1e-3, 1 / 60], rtol=0.01).any())
    if ticks or (column.rises and column.means(headings.TIME)):
        raise _not_a_sample(column, "counts up like an index or a clock", reading)


def are_samples(columns: list[Column], reading: Reading) -> None:
    """Unnamed columns of a matrix may be labels, clocks or counters rather than samples."""
    signal = np.column_stack([column.numbers[:200] for column in columns])
    known = np.where(np.isnan(signal), 0, signal)
    whole = np.asarray((known % 1 == 0).all(axis=0) & known.any(axis=0))
    rising = np.asarray((np.diff(signal, axis=0) > 0).all(axis=0) & (len(signal) >= 5))
    for odd, what in [
        (rising, "counts up like an index or a clock"),
        (whole, "holds only whole numbers"),
    ]:
        # They stand at the matrix's ends, and the samples are not like them.
        for i in (0, -1):
            if odd[i] and odd.mean() < 0.25 and len(signal) > 2:
                raise _not_a_sample(columns[i], what, reading)


def _not_a_sample(column: Column, what: str, reading: Reading) -> AmbiguityError:
    question = f"{quoted(column.name)} {what}. Is it part of the signal?"
    no = {reading.adding("ignore", column.name): "No, ignore it"}
    return AmbiguityError("ignore", question, no, [("signal", column.name, "Yes")])


def period_of(values: Floats) -> int:
    """2 to 4 if that many levels take turns, as LEDs do; otherwise 0."""
    known = np.isfinite(values)
    values = (values if known.all() else values[known])[:GLIMPSE]
    for period in (2, 3, 4) if values.size >= 16 else ():
        jumps = np.abs(np.diff(values))
        again = np.abs(values[period:] - values[:-period])
        if np.quantile(jumps, 0.6) > 5 * np.quantile(again, 0.75):
            return period
    return 0


def is_one_channel(values: Floats, sheet: "Sheet") -> None:
    reading = sheet.reading
    if reading.recipe.turn or not (period := period_of(values)):
        return
    marks = [c for c in sheet.table.columns if c.is_categorical and c.varies]
    marks = [c for c in marks if sheet.roles.get(c.name) != "signal"]
    answers = [answer for column in marks[:1] for answer in ways_to_keep_rows(column, reading)]
    levels = [np.nanmedian(values[turn:GLIMPSE:period]) for turn in range(period)]
    if not answers:
        answers = [
            ("turn", f"{turn}/{period}", f"The samples near {level:.3g}")
            for turn, level in enumerate(levels, 1)
        ]
    raise AmbiguityError(
        answers[0][0],
        f"The samples alternate between {' and '.join(f'{x:.3g}' for x in levels)}, as when "
        "several LEDs take turns. Which are the signal?",
        {value: label for _, value, label in answers},
        [("turn", "1/1", "All of them")],
    )


def rate_agrees(step: float, reading: Reading) -> None:
    rate = reading.recipe.rate
    if rate and abs(rate * step - 1) > 0.02:
        raise AmbiguityError(
            "rate",
            f"The file's times give {1 / step:.4g} samples a second, not {rate:g}. Which is right?",
            {"auto": "The file's times"},
            [("time_column", "none", f"{rate:g} Hz")],
        )


def fits_its_headings(table: Table) -> None:
    """A stray separator would shift the cells after it."""
    last = table.columns[-1]
    if table.above and not any(table.above[-1][last.place - 1 :]) and last.filled.mean() < 0.5:
        raise table.error_at(int(last.filled.argmax()), last, "beyond the last heading.")


def rows_are_whole(table: Table) -> None:
    """So would a lost cell."""
    fits_its_headings(table)
    last = table.columns[-1]
    if table.cells and not last.filled.all():
        cells = table.cells()[table.rows - 1]
        usual = np.bincount(cells).argmax()
        if (short := cells < min(int(usual), last.place)).any():
            raise table.file.error(
                f"has {cells[short][0]} cells in row {table.rows[short][0]}, but most rows have "
                f"{usual}. Restore the lost cell, or leave it empty between its separators."
            )


def trials_are_apart(onsets: Floats, reading: Reading) -> None:
    """Both ends of an event, or each pulse of a train, can pass for trials."""
    steps = np.diff(onsets)
    if reading.recipe.least_gap is not None or not steps.size:
        return
    gaps, soon = np.sort(steps), min(3, reading.recipe.window_end or 3)
    # The widest jump between the sorted gaps parts those within a trial from those between.
    jump = int(np.diff(np.log(gaps + 0.1), append=-np.inf).argmax())
    within, between = gaps[jump], gaps[min(jump + 1, gaps.size - 1)]
    bounces = within < soon < between and between > 4 * within
    close = gaps[: int(0.45 * gaps.size) + 1]
    is_train = close[-1] < _SOON and np.ptp(close) < 0.1 * close[-1] and gaps[-1] > 2 * close[-1]
    lasts, rests = steps[::2], steps[1::2]
    is_paired = rests.size > 1 and np.ptp(lasts) < 0.02 * lasts[0] and min(rests) > 1.6 * lasts[0]
    if gaps[0] == 0 or close[-1] < soon or bounces or is_train or is_paired:
        within = lasts.max() if is_paired else within
        least = float(f"{1.5 * within + 0.01:.2g}")
        how = f"within {within:.3g} s of" if within else "at the same time as"
        raise AmbiguityError(
            "least_gap",
            f"{np.sum(gaps <= within):,} of {counted(onsets.size, 'trial')} begin {how} the one "
            "before. How far apart are trials at least?",
            {
                f"{least:g}": f"Only the first of each run: {1 + np.sum(gaps >= least):,} trials",
                "0": "Every one is a trial",
            },
        )


def names_whole_trials(names: pd.DataFrame, time: Floats, sheet: "Sheet") -> None:
    """In a long table, a column such as `cue` may mark samples, and would cut each trial up."""
    for name in (c.name for r in ("condition_column", "phase_column") for c in sheet.having(r)):
        others = names.drop(columns=name)
        splits = len(others.drop_duplicates()) < len(names.drop_duplicates())
        if splits and not others.assign(**{" time": time}).duplicated().any():
            question = f"{quoted(name)} changes within a trial. Does it mark moments in the trial?"
            raise AmbiguityError(sheet.roles[name], question, {"none": "Yes, ignore it"})


def clocks_agree(
    onsets: Floats, time: Floats, recorded: Bools, has_own_clock: bool, reading: Reading
) -> None:
    first, last = time[0], time[-1]
    early = (
        has_own_clock and reading.recipe.clock_offset is None and first > 1 and onsets[0] < first
    )
    if recorded.any() and not early:
        return
    spans = (
        f"The events run from {onsets[0]:.10g} to {onsets[-1]:.10g} s, and the recording from "
        f"{first:.10g} to {last:.10g} s. What does its clock show when the events' is 0?"
    )
    offsets = {f"{first:.15g}": "Events count from the first sample"} if early else {}
    if recorded.any():
        raise AmbiguityError("clock_offset", spans, offsets | {"0": "They share a clock"})
    units = reading.ask("event_time_unit", "").answers
    others = [(key, unit, f"Events are in {label.lower()}") for key, unit, label in units]
    raise AmbiguityError("clock_offset", f"No trial has any signal. {spans}", offsets, others)


def delay_unit(column: Column, role: str, beside: str, reading: Reading) -> str:
    """The unit of times within a trial that stand beside other times in the unit `beside`."""
    if reading.recipe.outcome_time_unit != "auto":
        return reading.recipe.outcome_time_unit
    unit = headings.unit_of(column.heading) or beside
    delays = column.known[column.known > 0]
    if delays.size > 3 and (np.diff(delays) > 0).all() and delays[-1] > 3 * delays[0]:
        question = f"{quoted(column.name)} only rises, like a clock. Does it count within trials?"
        answers = [
            ("outcome_time_unit", "s", "Yes, in seconds"),
            ("outcome_time_unit", "ms", "Yes, in milliseconds"),
        ]
        raise AmbiguityError(role, question, {"none": "No, drop it"}, answers)
    low, high = _PLAUSIBLE_DELAY
    usual = float(np.median(delays)) if delays.size else 0
    if usual and not low <= usual * headings.SECONDS_PER.get(unit, np.nan) <= high:
        question = f"{quoted(column.name)} gives a delay of {usual:g}. In what unit?"
        raise reading.ask("outcome_time_unit", question)
    return unit if usual else "s"


def outlasts_the_first_trial(column: Column, starts: Column, sheet: "Sheet") -> None:
    """A few delays or amounts that happen to rise can pass for times in the session."""
    times, onsets = np.unique(column.known[column.known > 0]), np.unique(starts.known)
    if 1 < times.size <= onsets.size and times[-1] < onsets[1]:
        roles = {"outcome_time_column": "Delays from each cue", "outcome_column": "Amounts"}
        raise AmbiguityError(
            "event_time_column",
            f"{quoted(column.name)} runs from {span(times)}, all before the second trial. "
            "What does it hold?",
            {",".join(c.name for c in sheet.having("event_time_column")): "Times in the session"},
            [(role, column.name, label) for role, label in roles.items()],
        )


def reach_of(delays: Floats) -> float:
    """A late reward is a trial's outcome if its delay recurs. Otherwise it may be a free one."""
    late = delays[delays > _SOON]
    if late.size == 1 or (late.size and np.ptp(late) > _ALIKE):
        raise AmbiguityError(
            "reward_within",
            f"In {counted(late.size, 'trial')} the first reward comes {span(late)} s after the "
            "cue. Up to how many seconds after a cue is a reward that trial's outcome?",
        )
    return float(late.max(initial=_SOON))


def rewards_agree(stated: Floats, delivered: Floats, reading: Reading) -> None:
    differ = np.isfinite(stated) & ((stated > 0) != (delivered > 0))
    if differ.any() and reading.recipe.reward_from == "auto":
        raise reading.ask(
            "reward_from",
            f"The reward event and the trials' labels disagree in {differ.sum():,} of "
            f"{counted(differ.size, 'trial')}. Which is right?",
        )


def span(values: Floats) -> str:
    return " to ".join(dict.fromkeys(f"{end:.3g}" for end in (values.min(), values.max())))

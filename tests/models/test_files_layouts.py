"""One known recording, saved in random ways, reads back the same or raises a question."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from dopascope.files import AmbiguityError, Reading, Recipe, follow, read
from tests.support.recordings import csv, hdf5, matlab, npz, xlsx

NOISE = np.random.default_rng(5)
CLOCK = np.arange(1300) / 10
TRACE = NOISE.normal(size=CLOCK.size).round(3)
CUES = np.array([9.0, 26.3, 45.1, 61.7, 80.2, 99.9, 118.4])
REWARDED = np.array([1, 0, 1, 1, 0, 0, 1])
TIME = np.arange(-10, 51) / 10
SIGNAL = TRACE[np.rint(10 * (CUES[:, None] + TIME)).astype(int)]
PER_SECOND = {"s": 1, "ms": 1000}
SEEDS = range(100)


class Lab:
    """A lab's habits. `truth` holds the answers to any question about its files."""

    def __init__(self, seed):
        self.random, self.truth = np.random.default_rng(seed), {}

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def heading(self, key, *choices):
        name = self.pick(str, str.upper, str.title)(self.pick(*choices))
        self.truth[key] = name
        return name

    def timed(self, key, unit_key, *choices):
        """A heading for times, and how many of its units make a second."""
        unit = self.truth[unit_key] = self.pick(*PER_SECOND)
        name = self.heading(key, *choices) + self.pick("", f" ({unit})", f"_{unit}")
        self.truth[key] = name
        return name, PER_SECOND[unit]

    def save(self, table, arrays=True):
        if self.pick(True, False, False):
            table = table.iloc[:, self.random.permutation(table.shape[1])]
        is_plain = arrays and all(kind.kind in "fi" for kind in table.dtypes)
        form = self.pick("text", "text", "text", "arrays" if is_plain else "workbook")
        if form == "arrays":
            columns = {name: values.to_numpy() for name, values in table.items()}
            return self.pick(matlab, npz, hdf5)(**columns)
        if form == "workbook":
            return xlsx(data=table)
        marks = self.pick({}, {"sep": "\t"}, {"sep": ";", "decimal": ","}, {"quoting": 1})
        text = csv(table, index=self.pick(True, False), **marks)
        return (self.pick("", "Cohort 3\n\n", "\ufeff") + text).encode()

    def trials(self):
        time, scale = self.timed("time_column", "time_unit", "time", "t", "Zeit", "lag")
        axis = (TIME * scale).round(6)
        labels = {
            self.heading("subject_column", "mouse", "animal id", "Tier"): list("aaaabbb"),
            self.heading("trial_column", "trial", "trial_no", "Durchgang"): [1, 2, 3, 4, 1, 2, 3],
            self.heading("outcome_column", "rewarded", "outcome", "Belohnung"): REWARDED,
        }
        self.truth |= {"rate": 10, "zero": 1, "shape": "trials", "unrewarded_code": "0"}
        layout = self.truth["orientation"] = self.pick("rows", "columns", "long")
        if layout == "columns":
            stem = self.pick("trial_", "sweep ", "r")
            columns = {f"{stem}{i + 1}": row for i, row in enumerate(SIGNAL)}
            return self.save(pd.DataFrame({time: axis} | columns)), None
        wide = pd.DataFrame(labels).join(pd.DataFrame(SIGNAL, columns=axis))
        if layout == "long":
            signal = self.heading("signal", "dff", "z", "value", "GCaMP")
            long = wide.melt(list(labels), var_name=time, value_name=signal).astype({time: float})
            return self.save(self.pick(long, long.sort_values([*labels, time]))), None
        unit = self.truth["time_unit"]
        spell = self.pick("{:g}", "t={:g}", f"{{:g}} {unit}", None)
        names = [spell.format(t) if spell else f"sample_{i}" for i, t in enumerate(axis, 1)]
        return self.save(wide.set_axis([*labels, *names], axis=1), arrays=False), None

    def session(self):
        time, scale = self.timed("time_column", "time_unit", "time", "timestamp", "Zeit", "clock")
        signal = self.heading("signal", "dff", "Region0G", "AIn-1", "470")
        trace = pd.DataFrame({time: (CLOCK * scale).round(6), signal: TRACE})
        if self.pick(True, False):
            trace["other"] = NOISE.normal(size=CLOCK.size)
        cue = self.heading("event", "cue", "tone", "CS", "Ton")
        reward = self.heading("reward_event", "reward", "sucrose", "pump")
        times = {cue: CUES, reward: np.where(REWARDED, CUES + 2, np.nan)}
        layout = self.pick("pulses", "log", "row a trial", "lists")
        if layout == "pulses":
            pulses = {k: 5.0 * np.isin(CLOCK, np.round(t, 1)) for k, t in times.items()}
            return self.save(trace.assign(**pulses)), None
        when, scale = self.timed("event_time_column", "event_time_unit", "time", "onset", "wann")
        table = (pd.DataFrame(times) * scale).round(6)
        if layout == "log":
            what = self.heading("event_column", "event", "behavior", "was")
            table = table.melt(var_name=what, value_name=when).dropna()
            table = self.pick(table, table.sort_values(when))
        elif layout == "lists":
            table[reward] = table[reward].dropna().reset_index(drop=True)
        return self.save(trace), self.save(
            table if layout == "log" else self.pick(table, table.fillna(0))
        )

    def answer(self, question):
        """The truth that a question asks for. A column without a role is given its own."""
        for key, value, _ in question.answers:
            if question.key == "ignore" and self.truth.get(key) == value:
                return {key: value}
        return {question.key: self.truth[question.key]}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_recording_or_a_question(seed):
    lab = Lab(seed)
    file, events = lab.pick(lab.trials, lab.session)()
    files, options = [("file", file), events and ("events", events)], {}
    for _ in range(8):
        try:
            recording = follow(reading := Reading(Recipe(**options)), *files)
            break
        except AmbiguityError as question:
            options |= lab.answer(last := question)
    else:
        pytest.fail(f"The questions never end: {options} {last}")
    for each in (recording, read(*files, reading.explicit_recipe())):
        assert_allclose(each.time, TIME, atol=1e-9)
        order = [np.abs(each.signal - row).sum(axis=1).argmin() for row in SIGNAL]
        assert each.trials == len(SIGNAL)
        assert_allclose(each.signal[order], SIGNAL, atol=1e-9)
        if lab.truth.get("orientation") != "columns":
            assert order == sorted(order) or each.subjects == ["b", "a"]
            assert each.reward[order].tolist() == REWARDED.tolist()

"""Seeded mice whose truth is known, under the drifts that real recordings have."""

from dataclasses import replace

import numpy as np
from scipy.signal import lfilter

from dopascope import Experience
from dopascope.recordings import Recording, Setup
from dopascope.recordings.fitting.assessment import Baseline, assess
from dopascope.recordings.fitting.contenders import Contender
from dopascope.recordings.subject import Subject
from tests.literal.recordings import errors_step_by_step

STEP = 0.2
SETUP = Setup(time_step=STEP)
TIME = np.arange(-5, 25) * STEP
DRIFTS = ("flat", "fading", "growing", "day-to-day gain", "correlated noise")
PREPARATIONS = ("raw", "baseline subtracted", "z-scored by baseline", "z-scored whole")
# These scale each trial too, and leave no exact mark in the file.
UNMARKED = (
    "z-scored, then smoothed",
    "median and MAD",
    "z-scored by earlier samples",
    "z-scored whole, then interpolated",
    "z-scored whole, then binned",
    "dF/F of 10%",
    "dF/F of 30%",
    "dF/F of 100%",
)
RIVALS = ("shared", "microstimuli", "belief", "anccr")


def blank(rng):
    """One or two cues, sure or unsure rewards, and one to four days."""
    trials = rng.choice([60, 100, 160])
    unpaired = rng.random(trials) < rng.choice([0, 0.3])
    return Recording.of(
        TIME,
        np.zeros((trials, TIME.size)),
        session=np.arange(trials) * rng.choice([1, 1, 2, 4]) // trials,
        condition=np.where(unpaired, "CS-", "CS+"),
        reward=~unpaired & (rng.random(trials) < rng.choice([1, 0.85, 0.6])),
        reward_time=2,
    )


def observed(recording, impulses, drift, rng, slow=0.0, noises=(0.05, 0.12, 0.25)):
    """Through an alpha kernel, which the model's sensor only approximates. A unit peaks at 1.

    The impulses may start before the window. `slow` is the height of a tail that takes seconds.
    """
    since = (np.arange(TIME.size) + 0.5) * STEP / rng.uniform(0.15, 0.4)
    evoked = lfilter(since * np.exp(1 - since), 1, impulses)
    if slow:
        evoked += lfilter([slow], [1, -np.exp(-STEP / rng.uniform(1, 6))], impulses)
    trials, days = recording.trials, recording.session.astype(int)
    along, gain = np.linspace(0, 1, trials), np.ones(trials)
    noise = lfilter([1], [1, -0.3], rng.standard_normal(evoked.shape))
    # A straight line, or an exponential that has mostly run its course by half way.
    course = along if rng.random() < 0.5 else 1 - np.exp(-4 * along)
    if drift == "fading":
        gain = 1 - rng.uniform(0.3, 0.7) * course
    elif drift == "growing":
        gain = 1 + rng.uniform(0.3, 1) * course
    elif drift == "day-to-day gain":
        days = np.arange(trials) * 4 // trials
        gain = np.exp(0.4 * rng.standard_normal(4))[days]
    elif drift == "correlated noise":
        # Slow noise runs on from trial to trial, and each response has its own size.
        slow = lfilter([0.2], [1, -0.98], rng.standard_normal(evoked.size))
        noise = 0.7 * (noise + slow.reshape(evoked.shape))
        gain = np.exp(lfilter([0.1], [1, -0.7], rng.standard_normal(trials)))
    signal = gain[:, None] * evoked + rng.choice(noises) * noise
    return replace(recording, signal=signal[:, -recording.time.size :], session=days.astype(str))


def prepared(recording, how):
    """As a lab may have treated each trial before saving it."""
    earlier, signal = np.split(recording.signal, [-TIME.size], axis=1)
    windows = {"z-scored whole": signal, "z-scored by earlier samples": earlier}
    window = windows.get(how.split(",")[0], signal[:, TIME < 0])
    level, spread = window.mean(axis=1, keepdims=True), window.std(axis=1, keepdims=True)
    if how == "median and MAD":
        level = np.median(window, axis=1, keepdims=True)
        spread = np.median(np.abs(window - level), axis=1, keepdims=True)
    elif how.startswith("dF/F"):  # A unit response adds this much to the resting fluorescence.
        spread = 1 + level * float(how.removeprefix("dF/F of ").removesuffix("%")) / 100
    elif how.endswith("binned"):  # The spread included fast noise, which the bins average out.
        spread = np.hypot(spread, 0.25)
    if how != "raw":
        signal = (signal - level) / (1 if how == "baseline subtracted" else spread)
    if how == "z-scored, then smoothed":
        signal = lfilter([0.6, 0.4], 1, signal)
    elif how.endswith("interpolated"):
        signal = np.array([np.interp(TIME + 0.4 * STEP, TIME, trial) for trial in signal])
    return replace(recording, time=TIME, signal=signal.round(4))


def without_learning(drift, seed):
    rng = np.random.default_rng([seed, DRIFTS.index(drift)])
    recording = blank(rng)
    paired, impulses = recording.condition == "CS+", np.zeros_like(recording.signal)
    impulses[:, 5] = np.where(paired, rng.uniform(0, 1), 0.1)
    impulses[:, 15] = np.where(recording.reward, rng.uniform(0.4, 1), -0.2 * paired)
    return observed(recording, impulses, drift, rng)


def without_learning_on_a_clock(drift, seed):
    """Close trials with fixed responses, less for a cued reward. Odd seeds have a slow sensor."""
    rng = np.random.default_rng([seed, DRIFTS.index(drift), 3])
    trials = 80
    free = rng.random(trials) < rng.choice([0.2, 1])
    onset = 150 + np.cumsum(rng.integers(14, 50, trials))
    reward = rng.choice([[1, 1], [0, 1], [1, 3]][seed % 3], trials, p=[0.3, 0.7]) + 0.0
    reward[free] = reward[free].clip(1)
    trace = np.zeros(onset[-1] + TIME.size)
    trace[onset[~free]] = rng.uniform(0.2, 1)
    trace[onset + 10 * ~free] = np.sqrt(reward) * np.where(free, 1, 0.4)
    time = np.arange(-20, 25) * STEP  # `prepared` cuts it down.
    blank = np.zeros((trials, time.size))
    recording = Recording.of(
        time, blank, session=0, reward=reward, reward_time=2 * ~free, onset=STEP * onset
    )
    impulses = trace[onset[:, None] + np.arange(-150, 25)]
    return observed(recording, impulses, drift, rng, slow=seed % 2)


def with_learning(drift, seed):
    """The recording, made by the literal loop, and its true parameters."""
    rng = np.random.default_rng([seed, DRIFTS.index(drift), 1])
    recording = blank(rng)
    truth = {
        "learning_rate": np.exp(rng.uniform(np.log(0.04), np.log(0.3))),
        "trace_decay": rng.uniform(0.3, 0.95),
        "discount_time": rng.uniform(3, 12),
    }
    rate, decay, time = truth.values()
    cues = (recording.condition == "CS-").astype(int)
    discount = np.exp(-STEP / time)
    delta = errors_step_by_step(cues, recording.reward, TIME.size, 6, 15, rate, discount, decay)
    return observed(recording, np.where(delta < 0, 0.5 * delta, delta), drift, rng), truth


def delay_line_fit(recording):
    """The part of a fit that gives its finding and intervals."""
    return assess(Baseline.of(Subject.of(recording, SETUP)), Contender.trial_td(SETUP))[0]


def claims(recording, keys):
    """Whether each of these theories is said to have found learning."""
    baseline = Baseline.of(Subject.of(recording, SETUP))
    fits = [assess(baseline, Contender.of(key, SETUP), sharpen=False)[0] for key in keys]
    return {each.key: each.finding == "better" for each in fits}


def covered(fitted, truth):
    return {key: low <= truth[key] <= high for key, (low, high) in fitted.intervals.items()}


# Settings at which each theory learns within the 120 trials of `made_by`.
GENERATORS = {
    "shared": {"learning_rate": 0.1},
    "compound": {"learning_rate": 0.3},
    "microstimuli": {"learning_rate": 0.1},
    "belief": {"learning_rate": 0.3},
    "anccr": {"learning_rate": 0.05, "baseline_ratio": 0.01, "threshold": 0.4},
}


def made_by(theory, seed, **how):
    """A mouse on a real clock, with sure and free rewards, whose dopamine is the theory's."""
    rng = np.random.default_rng([seed, 2])
    trials, free = 120, rng.random(120) < 0.2
    onset = STEP * np.cumsum(rng.integers(35, 100, trials))
    due = np.where(free, 0, rng.choice([1.0, 2.0], trials))
    rewarded = free | (rng.random(trials) < 0.8)
    cues = [(time + STEP / 2, "tone", 0) for time in onset[~free]]
    outcomes = [
        (time + STEP / 2, "reward" if paid else "omission", float(paid))
        for time, paid in zip(onset + due, rewarded, strict=True)
    ]
    experience = replace(Experience.of(sorted(cues + outcomes)), length=onset[-1] + 10)
    signals = theory.run(experience)
    if signals.delta_in_time is None:
        delta = np.bincount(experience.step_of(STEP), signals.at_events, experience.steps(STEP))
    else:
        delta = signals.delta_in_time[0]
    impulses = delta[np.rint((onset[:, None] + TIME) / STEP).astype(int)]
    recording = Recording.of(
        TIME, impulses, session=0, reward=rewarded, reward_time=due, onset=onset
    )
    impulses = np.where(impulses < 0, 0.5 * impulses, impulses)
    return observed(recording, impulses, "fading", rng, **how)

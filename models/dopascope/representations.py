"""How time since a cue becomes features x(t): the choice that decides what TD can learn.

The three codes are those compared by Ludvig, Sutton & Kehoe (2012). Everything here is in steps.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.experience import Experience
from dopascope.experience.events import count_through, step_at
from dopascope.features import Features
from dopascope.td_learning import Episodes

Code = Literal["delay-line", "presence", "microstimuli"]
CODE_LABELS = {"delay-line": "Delay line", "presence": "Presence", "microstimuli": "Microstimuli"}

# Below this a feature is 0, which keeps its products clear of slow, subnormal numbers.
_NEGLIGIBLE = 1e-40


@dataclass(frozen=True)
class Representation:
    """A code for time. With `reset_on_reward`, a reward ends the features of the cues before it.

    delay-line      one feature for each lag since the onset
    presence        one feature, which is 1 while the cue is on
    microstimuli    x_i = y/√(2π) · exp(−(y − i/m)²/2σ²) for i = 1..m, where the memory y is 1 at
                    the onset and shrinks by `memory_decay` a step (Ludvig, Sutton & Kehoe 2008).
                    A reward starts a set of its own on the next step.

    >>> from dopascope.experience import Event
    >>> trial = [Event(1, "A", duration=1), Event(2, "reward", 1)]
    >>> paired = Experience.of_trials([trial], np.array([0]), length=3)
    >>> Representation("presence").episodes(paired, time_step=1)[0].features.matrix(0).T
    array([[0., 1., 1., 0.]])
    """

    code: Code = "delay-line"
    reset_on_reward: bool = False
    microstimuli: int = 50
    microstimulus_width: float = 0.08
    memory_decay: float = 0.985

    def episodes(
        self, experience: Experience, time_step: float, delay: int = 0
    ) -> tuple[Episodes, dict[str, slice]]:
        """Isolated trials for `td_learning.learn`, and the weights that belong to each stimulus.

        A cue's features start `delay` steps after it. At 1, its δ falls on its own step.
        """
        steps = experience.steps(time_step)
        trial, kind, step = experience.trial, experience.kind, experience.step_of(time_step)
        onset, end = step + delay, np.full(len(step), steps)
        paid = np.flatnonzero(experience.size)
        if self.code == "presence":
            # A cue is still on at the step of the outcome that ends it.
            off = step_at(experience.time + experience.duration, time_step)
            outcomes = (trial * steps + step)[~experience.is_cue]
            end = np.maximum(
                off + np.where(np.isin(trial * steps + off, outcomes), 1, delay), onset + 1
            )
        if self.reset_on_reward:
            rewards = np.append((trial * steps + step)[paid], np.iinfo(np.int64).max - 1)
            following = rewards[np.searchsorted(rewards, trial * steps + onset)]
            end = np.minimum(end, following - trial * steps + 1)
        shown = experience.is_cue
        if self.code == "microstimuli":
            firsts = paid[np.unique(trial[paid], return_index=True)[1]]
            shown[firsts], onset[firsts], end[firsts] = True, step[firsts] + 1, steps
        onset, kind = onset[shown], kind[shown]
        lags = np.zeros(len(experience.names), dtype=np.int64)
        np.maximum.at(lags, kind, steps - onset)
        weights_of, total = {}, 0
        for each in dict.fromkeys(kind.tolist()):
            weights_of[experience.names[each]] = slice(
                total, total := total + self.size(int(lags[each]))
            )
        first = np.array([weights_of[experience.names[each]].start for each in kind], np.int64)
        features = self.features(
            (len(experience.learns), steps, total),
            trial[shown] * steps + onset,
            (end[shown].clip(max=steps) - onset).clip(0),
            first,
        )
        return Episodes.of(experience, time_step, features), weights_of

    def features(
        self,
        shape: tuple[int, int, int],
        onset: Ints,
        length: Ints,
        first: Ints,
        amplitude: float = 1.0,
    ) -> Features:
        """For stimuli that each start on a step, last some steps, and have weights from `first`."""
        stimulus, lag = count_through(length)
        step = onset[stimulus] + lag
        if self.code == "delay-line":
            return Features.of(shape, step, first[stimulus] + lag, amplitude)
        basis = self.basis(int(length.max(initial=1)))
        return Features.of(shape, step, first[stimulus], amplitude, lag, basis)

    def size(self, lags: int) -> int:
        """How many weights a stimulus needs, to cover that many steps."""
        return {"delay-line": lags, "presence": 1, "microstimuli": self.microstimuli}[self.code]

    def basis(self, lags: int, every: int = 1) -> Floats:
        """One stimulus's features, or a sample of them, as [steps since its onset, feature]."""
        if self.code == "delay-line":
            return np.equal.outer(np.arange(lags), np.arange(0, lags, every)).astype(np.float64)
        if self.code == "presence":
            return np.ones((lags, 1))
        memory = self.memory_decay ** np.arange(lags, dtype=np.float64)[:, None]
        centres = np.arange(1, self.microstimuli + 1, every) / self.microstimuli
        distance = (memory - centres) / self.microstimulus_width
        features: Floats = memory / np.sqrt(2 * np.pi) * np.exp(-0.5 * distance**2)
        features[features < _NEGLIGIBLE] = 0
        return features

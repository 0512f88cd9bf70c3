"""How time since a cue becomes features x(t): the choice that decides what TD can learn.

The three codes are those compared by Ludvig, Sutton & Kehoe (2012). Everything here is in steps.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap
from typing import Literal

import numpy as np

from dopascope.arrays import Bools, Floats, Ints, count_through
from dopascope.experience import Experience
from dopascope.experience.events import step_at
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
        self, experience: Experience, time_step: float, delay: int = 0, amplitude: float = 1.0
    ) -> tuple[Episodes, dict[str, slice]]:
        """Isolated trials for `td_learning.learn`, and the weights that belong to each stimulus.

        A cue's features start `delay` steps after it. At 1, its δ falls on its own step.
        """
        steps = experience.steps(time_step)
        shown, onset, end = self._stimuli(experience, time_step, delay)
        onset, end, kind = onset[shown], end[shown], experience.kind[shown].tolist()
        lags: dict[int, int] = {}
        for each, step in zip(kind, onset.tolist(), strict=True):
            lags[each] = max(lags.get(each, 0), steps - step)
        bounds = list(accumulate(map(self.size, lags.values()), initial=0))
        blocks = dict(zip(lags, starmap(slice, pairwise(bounds)), strict=True))
        features = self._features(
            (len(experience.learns), steps, bounds[-1]),
            experience.trial[shown] * steps + onset,
            np.maximum(np.minimum(end, steps) - onset, 0),
            np.array([blocks[each].start for each in kind], dtype=np.int64),
            amplitude,
        )
        weights_of = {experience.names[each]: block for each, block in blocks.items()}
        return Episodes.of(experience, time_step, features), weights_of

    def _stimuli(
        self, experience: Experience, time_step: float, delay: int
    ) -> tuple[Bools, Ints, Ints]:
        """For each event: whether it has features, their first step, and the one after the last."""
        steps, step = experience.steps(time_step), experience.step_of(time_step)
        shown, onset, end = experience.is_cue, step + delay, np.full(len(step), steps)
        # Adding `zero` numbers the steps through all trials.
        zero, paid = experience.trial * steps, np.flatnonzero(experience.size)
        if self.code == "presence":
            # A cue is still on at the step of the outcome that ends it.
            off = step_at(experience.time + experience.duration, time_step)
            at_outcome = np.isin(zero + off, (zero + step)[~shown])
            end = np.maximum(off + np.where(at_outcome, 1, delay), onset + 1)
        if self.reset_on_reward:
            rewards = np.append((zero + step)[paid], (len(experience.learns) + 1) * steps)
            end = np.minimum(end, rewards[np.searchsorted(rewards, zero + onset)] - zero + 1)
        if self.code == "microstimuli":
            firsts = paid[np.unique(experience.trial[paid], return_index=True)[1]]
            shown[firsts], onset[firsts], end[firsts] = True, step[firsts] + 1, steps
        return shown, onset, end

    def _features(
        self,
        shape: tuple[int, int, int],
        onset: Ints,
        length: Ints,
        first: Ints,
        amplitude: float,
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

"""Trials are sorted into hidden causes, each with its own chances of cues and of reward."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import ClassVar

import numpy as np

from dopascope.arrays import Floats
from dopascope.design import compound
from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.theories.theory import Size
from dopascope.theories.trial_rule import State, TrialRule
from dopascope.theories.trial_theory import Wording

_MOST_CAUSES = 10
_CAUSES = np.arange(_MOST_CAUSES)[:, None]
_ONE_HOT = np.eye(_MOST_CAUSES)
# Causes that differ only by rounding are tied, and the oldest wins.
_TIED = 1 - 1e-12


class LatentCause(TrialRule):
    title = "Latent cause"
    citation = "Gershman & Niv (2012)"
    about = (
        "Cause $k$ has had $n_k$ trials, $m_k(f)$ of them with the cue or reward $f$. A fresh "
        "cause counts as $c$ trials. Each trial joins the cause that explains it best, so "
        "extinction makes a new memory. A naive animal responds 0.5."
    )
    equation = r"""
        p_k(f) = \frac{m_k(f) + 1}{n_k + 2} \qquad g_k = n_k \prod_i p_k(x_i)
        v = \sum_k g_k p_k(r) / \sum_k g_k
    """
    wording = Wording(change="by counting")
    shown: ClassVar[Mapping[str, str]] = {"trials": "Trials per cause"}
    linear = False
    counts_absent_cues = True

    concentration: float = parameter(
        1.0,
        "Concentration",
        symbol="c",
        about="How readily a trial is put down to a new cause.",
        bounds=(1e-6, 1e6),
        slider=(0.05, 5, 0.05),
    )

    def start(self, experience: Experience) -> State:
        trials = np.zeros((_MOST_CAUSES, experience.animals))
        state = State(trials=trials, rewards=trials.copy())
        state.cues = np.zeros((len(experience.cues), *trials.shape))
        self._estimate(state)
        return state

    def predict(self, state: State, x: Floats) -> Floats:
        # |1 − x − p| is p if the cue is there, and 1 − p if not.
        state.support = state.prior * np.multiply.reduce(abs(state.absence - x[:, None]))
        return _mean(state.support, state.payment)

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        support = state.support * abs(1 - r - state.payment)
        best = (support >= _TIED * np.maximum.reduce(support)).argmax(axis=0)
        joined = _ONE_HOT.take(best, axis=1)
        state.trials += joined
        state.rewards += joined * r
        state.cues += joined * x[:, None]
        self._estimate(state)

    def _estimate(self, state: State) -> None:
        """Each cause's prior, and its chances of reward and of a cue's absence."""
        fresh = np.add.reduce(state.trials > 0) == _CAUSES
        state.prior = np.where(fresh, self.concentration, state.trials)
        state.payment = (state.rewards + 1) / (trials := state.trials + 2)
        state.absence = 1 - (state.cues + 1) / trials

    def weights(self, state: State) -> Floats:
        odds = 1 / state.absence - 1
        return _mean(state.prior * np.multiply.reduce(state.absence) * odds, state.payment)

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        """Each cause's number, with the cues and the outcome that most of its trials had."""
        return [
            f"#{k + 1} {compound(list(compress(cues, 2 * m > n)))}{'−+'[int(2 * r > n)]}" * bool(n)
            for k, (n, r, m) in enumerate(
                zip(state.trials[:, 0], state.rewards[:, 0], state.cues[..., 0].T, strict=True)
            )
        ]

    def refusal(self, amounts: Sequence[float]) -> str | None:
        others = [amount for amount in amounts if amount not in (0, 1)]
        return (
            f"the latent-cause model knows rewards of 1 or 0, not of {others[0]:g}"
            if others
            else None
        )

    def cost(self, size: Size) -> float:
        return size.trials * 3 * _MOST_CAUSES * (size.cues + 1)


def _mean(support: Floats, chance: Floats) -> Floats:
    """Over the causes."""
    mean: Floats = np.add.reduce(support * chance, axis=-2) / np.add.reduce(support, axis=-2)
    return mean

"""Expand a design into the trials that each animal meets."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np

from dopascope.arrays import Bools, Floats, Ints
from dopascope.design.structure import Design, Group, Phase
from dopascope.design.trial import TrialType

_MOST_KEPT_TRIALS = 20_000


@dataclass(frozen=True, eq=False)
class Schedule:
    """One group's trials, probes included. Trial t of run n is `types[order[n, t]]`.

    `rewarded` and `reward` speak of each trial's first outcome.
    Phase p holds the trials from `phase_bounds[p]` up to `phase_bounds[p + 1]`, counted from 0.
    """

    group: Group
    types: tuple[TrialType, ...]
    order: Ints  # [run, trial]
    rewarded: Bools  # [run, trial]
    phase_bounds: tuple[int, ...]

    @property
    def reward(self) -> Floats:
        """The amount delivered, as [run, trial]."""
        reward = np.array([trial.amount or 0.0 for trial in self.types]).take(self.order)
        reward *= self.rewarded
        reward += 0.0  # A punishment withheld is 0, not −0.
        return reward

    @property
    def is_probe(self) -> Bools:
        """For each of `types`."""
        return np.array([trial.probe for trial in self.types])

    @property
    def outcome_order(self) -> Ints:
        """`order` for a list that holds each type twice: without its reward, then with it."""
        return 2 * self.order + self.rewarded

    @property
    def phase(self) -> Ints:
        """Each trial's phase, counted from 0."""
        return np.repeat(np.arange(len(self.group.phases)), np.diff(self.phase_bounds))


def expand(design: Design, seed: int = 0, runs: int = 1) -> tuple[Schedule, ...]:
    """A schedule per group. Adding runs, phases or groups leaves the earlier ones as they were."""
    return tuple(
        expand_group(group, (seed, index), runs) for index, group in enumerate(design.groups)
    )


def expand_group(group: Group, seed: tuple[int, ...], runs: int) -> Schedule:
    """A dragged slider or a sweep meets the same trials again and again, so small ones are kept."""
    small = runs * group.trials <= _MOST_KEPT_TRIALS
    return (_expand if small else _expand.__wrapped__)(group, seed, runs)


@lru_cache(64)
def _expand(group: Group, seed: tuple[int, ...], runs: int) -> Schedule:
    types = group.types
    chances = np.array([trial.reward_chance for trial in types])
    bounds = (0, *accumulate(phase.trials for phase in group.phases))
    order = np.empty((runs, bounds[-1]), dtype=np.int64)
    rewarded = np.empty(order.shape, dtype=np.bool_)
    for index, phase in enumerate(group.phases):
        if not phase.blocks:
            continue
        span = np.s_[:, bounds[index] : bounds[index + 1]]
        order[span] = _interleave(phase, types)
        if phase.is_random and phase.shuffled:
            _shuffle(order[span], np.random.default_rng([*seed, index, 0]))
        if any(0 < block.trial.reward_chance < 1 for block in phase.blocks):
            draws = np.random.default_rng([*seed, index, 1]).random((runs, phase.trials))
            rewarded[span] = draws < chances.take(order[span])
        else:
            rewarded[span] = (chances == 1).take(order[span])
    order.flags.writeable = rewarded.flags.writeable = False
    return Schedule(group, types, order, rewarded, bounds)


def _shuffle(rows: Ints, rng: np.random.Generator) -> None:
    """Sort by random high bits, then clear them: twice as fast as `rng.permuted`."""
    low_bits = 2**20 - 1  # Enough for a type per trial.
    keys = rng.bit_generator.random_raw(rows.shape).view(np.int64)
    keys &= ~low_bits
    keys |= rows
    keys.sort()
    np.bitwise_and(keys, low_bits, out=rows)


def _interleave(phase: Phase, types: tuple[TrialType, ...]) -> Ints:
    """Trial k of a block of n falls k/n of the way through; ties go in the order written."""
    if len(phase.blocks) == 1:
        return np.full(phase.trials, types.index(phase.blocks[0].trial))
    places = np.concatenate([np.arange(repeats) / repeats for repeats, _ in phase.blocks])
    kinds = np.repeat(
        [types.index(block.trial) for block in phase.blocks],
        [block.repeats for block in phase.blocks],
    )
    return kinds[np.argsort(places, kind="stable")]

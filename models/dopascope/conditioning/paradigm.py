"""An experiment, with a test of whether a run does what animals do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dopascope.conditioning.parameters import Parameters
from dopascope.conditioning.results import GroupResult

# The smallest difference between two responses that counts, as a share of the reward.
MARGIN = 0.05


class Verdict(NamedTuple):
    """Whether the effect is there, and the responses that were ranked.

    If the theory cannot run the paradigm, `shown` is None and `reason` says why.
    """

    shown: bool | None
    responses: dict[str, float]
    reason: str = ""


@dataclass(frozen=True)
class Paradigm:
    """Each pair in `ranking` names a group that responds more to `cue`, then one that responds
    less. None stands for no response at all. Without a `cue`, it ranks the probes of one group.
    """

    name: str
    finding: str
    groups: Mapping[str, str]
    ranking: tuple[tuple[str | None, str | None], ...]
    cue: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, Any]:
        design = "\n".join(f"{name}: {phases}" for name, phases in self.groups.items())
        return {"design": design, **self.settings}

    def parameters(self, **changes: Any) -> Parameters:
        return Parameters(**{**self.values, **changes})

    @property
    def tests(self) -> dict[str, tuple[str, str]]:
        """The group and the probe behind each name in the ranking."""
        if self.cue:
            return {group: (group, self.cue) for group in self.groups}
        (group,) = self.groups
        return {probe: (group, probe) for pair in self.ranking for probe in pair if probe}

    def is_tested_in(self, groups: Sequence[GroupResult]) -> bool:
        """Whether a run, whose design may have been edited, still has these groups and probes."""
        return set(self.tests.values()) <= {(g.name, t.cues) for g in groups for t in g.tests}

    def judge(self, groups: Sequence[GroupResult], reward: float = 1.0) -> Verdict:
        """`reward` is `reward_amount`: under punishment the effect is the mirror image."""
        named = {group.name: group for group in groups}
        responses = {name: named[g].response_to(probe) for name, (g, probe) in self.tests.items()}
        levels: dict[str | None, float] = {None: 0.0}
        levels.update(responses.items())
        shown = all(
            (levels[more] - levels[less]) * reward > MARGIN * reward**2
            for more, less in self.ranking
        )
        return Verdict(shown, responses)

"""What every theory offers."""

import inspect
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from pydantic.fields import FieldInfo

from dopascope.arrays import Floats
from dopascope.experience import Experience
from dopascope.parameters import ParameterSet, declaration
from dopascope.theories.registry import register


@dataclass(frozen=True)
class Search:
    """Where a fit looks for a parameter, as in `Annotated[float, Search(0.001, 1, log=True)]`."""

    low: float
    high: float
    log: bool = False


def plain_slider(plain: FieldInfo) -> tuple[float, float, float] | None:
    """For a field that has only a type and a default, as in `decay: float = 0.1`."""
    return (0, 1, 0.01) if plain.annotation is float and 0 <= plain.default <= 1 else None


class Size(NamedTuple):
    """One animal's experience, as far as it is known before any trial is drawn."""

    trials: int
    cues: int
    trial_types: int = 1
    events: int = 0
    steps: int = 0  # in all trials together
    longest_trial: int = 0  # in steps


class Quantity(NamedTuple):
    """Something that a theory holds inside, as `values` [moment, curve] of the first animal.

    `along` says what the moments are: "trial" (the start, then after each), "event" or "step".
    """

    title: str
    labels: Sequence[str]
    values: Floats
    along: str = "trial"


@dataclass(frozen=True, eq=False, kw_only=True)
class Signals:
    """What a theory made of an experience. Whatever has no axis for animals is the first one's."""

    # Dopamine [event], in the order met. Events on one step each show that step's whole δ.
    at_events: Floats
    # Dopamine [isolated trial, step], or [1, step] in continuous time, if the theory has steps.
    delta_in_time: Floats | None = None
    time_step: float | None = None
    # The reward that is predicted, which stands for behaviour, as [trial, animal].
    response: Floats | None = None
    inside: Mapping[str, Quantity] = field(default_factory=dict)
    # Whether numbers passed 1e100. Trials then stop early, and later dopamine is NaN.
    diverged: bool = False
    # Why the numbers are huge, and what to change.
    warning: str | None = None


class Theory(ParameterSet):
    """A theory's fields are its parameters. Defining a subclass that can run registers it."""

    # Its name in links. This and the title come from the class's name, unless they are given.
    key: ClassVar[str]
    title: ClassVar[str]
    # A plain sentence or two, with LaTeX between `$`; lines of LaTeX; and the source with its year.
    about: ClassVar[str] = ""
    equation: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    # What it knows of the experiment beyond the events.
    told: ClassVar[str] = ""
    # If true, it cannot tell when a cue ends, and a design that gives a duration is told so.
    sees_only_onsets: ClassVar[bool] = False
    # If false, it belongs to one lesson and stays out of the register.
    listed: ClassVar[bool] = True

    @abstractmethod
    def run(self, experience: Experience) -> Signals: ...

    def cost(self, size: Size) -> float:
        """About how many numbers a run updates for each animal. The web limits this."""
        return max(size.trials, size.events) * max(size.cues, 1)

    def refusal(self, amounts: Sequence[float]) -> str | None:
        """Why the theory cannot meet rewards of these sizes, if it cannot."""
        return None

    @classmethod
    def search_ranges(cls) -> dict[str, Search]:
        """What a fit varies: each parameter with a `Search` or, if none has, with a fixed range."""
        marked, ranged = {}, {}
        for name, info in cls.model_fields.items():
            limits = {
                k: getattr(m, k) for m in info.metadata for k in ("ge", "le") if hasattr(m, k)
            }
            control = declaration(info) or {"slider": None if limits else plain_slider(info)}
            span = control.get("slider") or list(limits.values())
            if searches := [each for each in info.metadata if isinstance(each, Search)]:
                marked[name] = searches[-1]
            elif info.annotation is float and len(span) > 1:
                ranged[name] = Search(*span[:2])
        return marked | ranged if not marked or cls.is_own() else marked

    @classmethod
    def is_own(cls) -> bool:
        """Whether it is a user's, rather than the package's."""
        return not cls.__module__.startswith("dopascope.")

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if inspect.isabstract(cls) or cls.__name__.startswith("_") or not cls.listed:
            return
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", cls.__name__)
        cls.title = vars(cls).get("title", words)
        cls.key = vars(cls).get("key", words.lower().replace(" ", "-"))
        register(cls)

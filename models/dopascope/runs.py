"""What every lesson's run can do: state its headline measures, and be drawn."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from dopascope.parameters import ParameterSet


class LessonRun:
    def measures(self) -> dict[str, float]:
        """The few numbers that sum the run up, named as "quantity" or "quantity: of what"."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Jupyter shows a run as its main figure."""
        return plot(self)._repr_mimebundle_(**options)


def named_by_design(
    quantity: str, responses: Sequence[tuple[str, int, str, float]]
) -> dict[str, float]:
    """Measures from (group, phase, trial type, value), with the group and phase where needed.

    >>> named_by_design("response", [("Group 1", 2, "A?", 0.9), ("Group 1", 4, "A?", 0.1)])
    {'response: A? in phase 2': 0.9, 'response: A? in phase 4': 0.1}
    """
    has_groups = len({group for group, *_ in responses}) > 1
    times = Counter((group, trial) for group, _, trial, _ in responses)
    measures = {}
    for group, phase, trial, value in responses:
        name = f"{group} " * has_groups + trial + f" in phase {phase}" * (times[group, trial] > 1)
        measures[f"{quantity}: {name}"] = float(value)
    return measures


def lesson_of(params: ParameterSet) -> ModuleType:
    """The package that declares these parameters, such as `dopascope.td`."""
    if isinstance(params, LessonRun):
        raise TypeError("expected a lesson's parameters, got its run: pass run.params")
    for kind in type(params).__mro__:
        package = ".".join(kind.__module__.split(".")[:2])
        if package.startswith("dopascope.") and hasattr(import_module(package), "simulate"):
            return import_module(package)
    raise TypeError(f"expected a lesson's parameters, as in td.Parameters(), got {params!r:.60}")


def plot(run: LessonRun, panel: str | None = None, trial: int | None = None, **view: Any) -> Any:
    """One of the page's panels as a `plotly.graph_objects.Figure`; by default the main one.

    `panel` is named as `focus` is in a link, and `trial` is the player's position. `view` takes
    a link's view keys for that panel, and `width` and `height` in pixels.
    """
    # The figures need plotly, which importing the models must not load.
    return import_module("dopascope_app.plot").plot(run, panel, trial, **view)

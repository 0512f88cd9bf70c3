"""Which theory does what animals do, judged from runs."""

from functools import lru_cache

from dopascope.conditioning.paradigm import Paradigm, Verdict
from dopascope.conditioning.paradigms import PARADIGMS
from dopascope.conditioning.parameters import Parameters
from dopascope.conditioning.simulation import simulate
from dopascope.parameters import ParameterError
from dopascope.theories import Theory


def scoreboard() -> dict[str, dict[str, Verdict]]:
    """Every paradigm under every theory, a user's own among them.

    >>> scoreboard()["Blocking"]["shared"].shown
    True
    """
    columns = {key: verdicts(theory) for key, theory in Parameters.offered().items()}
    return {
        paradigm.name: {key: column[row] for key, column in columns.items()}
        for row, paradigm in enumerate(PARADIGMS)
    }


@lru_cache(64)
def verdicts(theory: type[Theory]) -> tuple[Verdict, ...]:
    """One for each of `PARADIGMS`, computed once."""
    return tuple(_verdict(paradigm, theory) for paradigm in PARADIGMS)


def _verdict(paradigm: Paradigm, theory: type[Theory]) -> Verdict:
    try:
        run = simulate(paradigm.parameters(model=theory, compare="none"))
    except ParameterError as error:
        return Verdict(None, {}, error.message)
    if not paradigm.is_tested_in(run.groups):
        return Verdict(None, {}, "Learning diverges before the test")
    return paradigm.judge(run.groups)

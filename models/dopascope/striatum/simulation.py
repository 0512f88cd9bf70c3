"""Run whichever experiment the parameters name."""

from dopascope.striatum import drugs, pain
from dopascope.striatum.parameters import Parameters

Run = pain.PainRun | drugs.DrugRun


def simulate(params: Parameters) -> Run:
    """A `PainRun` or a `DrugRun`.

    >>> simulate(Parameters(experiment="drugs")).to_dict()["p_frequent"]["gain"]["placebo"].shape
    (30,)
    """
    return pain.simulate(params) if params.experiment == "pain" else drugs.simulate(params)

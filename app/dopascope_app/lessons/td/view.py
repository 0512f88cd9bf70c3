"""The view options of the `td` page."""

from typing import Literal, Self

from dopascope import td
from dopascope.parameters import ParameterSet, parameter
from dopascope_app.lesson import View


class TDView(View):
    quantity: Literal["delta", "value"] = parameter(
        "delta", "Quantity", about="What the surface shows.", options={"delta": "δ", "value": "v"}
    )
    ridge: bool = parameter(False, "Predicted path", about="Lay the ridge's path on the surface.")
    time: float = parameter(
        200.0,
        "Rule at time",
        symbol="t",
        about="The time at which the rule is worked out.",
        bounds=(0, 1e9),
        slider=(0, "trial_length", "time_step"),
    )
    stepped_trial: int = parameter(
        10,
        "Trial",
        about="The trial that the player steps through.",
        bounds=(1, 10**9),
        slider=(1, "trials", 1),
    )
    derivation: bool = parameter(
        True, "Why this rule?", about="Show the steps from the squared error to the rule."
    )

    def fitted_to(self, params: ParameterSet) -> Self:
        assert isinstance(params, td.Parameters)
        step = min(params.step_at(self.time), params.steps - 1)
        time = float(f"{step * params.time_step:.15g}")
        trial = min(self.stepped_trial, params.trials)
        return self.model_copy(update={"time": time, "stepped_trial": trial})

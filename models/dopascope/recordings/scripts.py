"""The few lines of Python that repeat a fit or a run."""

from collections.abc import Sequence

from dopascope.files import Recipe
from dopascope.parameters import ParameterSet
from dopascope.recordings.model import Model, Setup
from dopascope.theories.own import imports


def fit_script(source: str, setup: Setup, theories: Sequence[str] = ()) -> str:
    """`source` is the code that gives the recording, from `reading_code` or `example_code`."""
    rivals = f", theories={list(theories)!r}" if theories else ""
    return (
        "import pandas as pd\n\n"
        f"{imports('recordings', theories)}\n"
        f"{source}\n"
        f"setup = recordings.Setup({arguments(setup.setup())})\n"
        f"result = recordings.fit(recording, setup{rivals})\n\n"
        "table = pd.DataFrame(result.to_table())\n"
        "regressor = pd.DataFrame(result.regressor())\n"
        'print(table.set_index("subject").T.to_string())\n'
    )


def run_script(source: str, subject: str, model: Model) -> str:
    """The code that sets the model beside one subject."""
    return (
        "import dopascope\nfrom dopascope import recordings\n\n"
        f"{source}\n"
        f"model = recordings.Model({arguments(model)})\n"
        f"run = recordings.simulate(model, recording.take(recording.subject == {subject!r}))\n"
        'print("R² =", run.r2)  # run.to_table() has every number\n'
        "figure = dopascope.plot(run)\n"
        "figure.show()\n"
    )


def reading_code(file: str, events: str | None, recipe: Recipe) -> str:
    return (
        f"recipe = recordings.Recipe({arguments(recipe, exclude_defaults=True)})\n"
        f"recording = recordings.read({file!r}, events={events!r}, options=recipe)"
    )


def example_code(example: str, trials: int, noise: float, seed: int) -> str:
    return f"recording = recordings.synthetic({example!r}, {trials=}, {noise=}, {seed=})"


def arguments(values: ParameterSet, exclude_defaults: bool = False) -> str:
    given = values.model_dump(exclude_defaults=exclude_defaults)
    return ", ".join(f"{key}={value!r}" for key, value in given.items())

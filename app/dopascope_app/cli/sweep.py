"""`dopascope sweep`: a lesson's headline measures over a grid of settings."""

import sys

import click

from dopascope_app.cli.arguments import (
    ALLOWANCE,
    key_value_pairs,
    lesson_and_query,
    theories_option,
)
from dopascope_app.cli.errors import BadInput
from dopascope_app.cli.workers import processes


@click.command()
@click.argument("target", metavar="LESSON|LINK")
@click.argument("settings", metavar="[KEY=VALUES]...", nargs=-1)
@click.option(
    "--format", "form", type=click.Choice(["csv", "json"]), default="csv", show_default=True
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, help="How many processes to use.")
@theories_option
def sweep(target: str, settings: tuple[str, ...], form: str, jobs: int) -> None:
    """Print a row of headline measures for each combination of values.

    VALUES is one value, a list with commas, or LOW..HIGH:COUNT. To sweep text such as a design,
    repeat its key.

    \b
    dopascope sweep td learning_rate=0.1,0.3 discount=0.9..1:5 trials=100
    dopascope sweep conditioning preset=blocking model=shared,kalman
    """
    from dopascope.parameters import ParameterError
    from dopascope_app import exports, sweeps

    lesson, linked = lesson_and_query(target)
    given = key_value_pairs(settings)
    kept = [(key, value) for key, value in linked.items() if key not in dict(given)]
    try:
        keys, runs = sweeps.read(lesson, [*kept, *given], ALLOWANCE)
        with processes(jobs) as pool:
            sys.stdout.buffer.writelines(exports.sweep(keys, runs, form, pool))
    except ParameterError as error:
        raise BadInput(str(error)) from None

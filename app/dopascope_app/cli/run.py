"""`dopascope run`: a lesson's numbers, without a server."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dopascope_app.cli.arguments import ALLOWANCE, key_values, lesson_and_query, theories_option
from dopascope_app.cli.errors import BadInput


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Most of one run's time goes on imports, and a quarter on searching those for garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or the interpreter would search them as it exits.
        gc.enable()


@click.command()
@click.argument("target", metavar="LESSON|LINK")
@click.argument("settings", metavar="[KEY=VALUE]...", nargs=-1)
@click.option(
    "--format", "form", type=click.Choice(["json", "csv"]), default="json", show_default=True
)
@theories_option
@_without_collecting()
def run(target: str, settings: tuple[str, ...], form: str) -> None:
    """Print a run, as the HTTP API would.

    \b
    dopascope run td learning_rate=0.2 omit=15,30 --format csv
    dopascope run 'http://localhost:8050/td?discount=0.95'
    """
    from dopascope.parameters import ParameterError
    from dopascope_app import exports, query

    lesson, linked = lesson_and_query(target)
    values = linked | key_values(settings)
    try:
        result = lesson.simulate(query.read_parameters(lesson, values, ALLOWANCE))
    except ParameterError as error:
        raise BadInput(str(error)) from None
    sys.stdout.buffer.writelines(exports.FORMATS[form](result))
    if warning := lesson.warning(result):
        click.echo(warning, err=True)

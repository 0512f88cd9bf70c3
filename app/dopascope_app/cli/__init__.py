"""The `dopascope` command."""

import io
import sys

import click

from dopascope_app.cli import deck, fit, inspect, run, serve, study, sweep


@click.group(
    invoke_without_command=True,
    commands=[serve.serve, run.run, sweep.sweep, inspect.inspect, fit.fit, deck.deck, study.study],
)
@click.version_option(package_name="dopascope")
@click.pass_context
def main(context: click.Context) -> None:
    """How temporal-difference learning explains dopamine.

    With no command, serve the dashboard and open it in a browser.
    """
    # Windows would write redirected output in a code page that has no δ.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if context.invoked_subcommand is None:
        context.invoke(serve.serve, open_browser=True)

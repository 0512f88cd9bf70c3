"""How `inspect` and `fit` are given a recording."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dopascope_app.cli.errors import BadInput


class _Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from dopascope.files import Recipe

        with formatter.section("Keys"):
            formatter.write_dl(
                (key, str(field.description)) for key, field in Recipe.model_fields.items()
            )

    def invoke(self, ctx: click.Context) -> Any:
        from dopascope.parameters import ParameterError

        try:
            if path := ctx.params.pop("recipe"):
                ctx.params["settings"] = (*saved_settings(path), *ctx.params["settings"])
            return super().invoke(ctx)
        except ParameterError as error:
            lacks_events = error.key == "events" and ctx.params["events"] is None
            raise BadInput(
                f"{error}{' Event times go after --events.' if lacks_events else ''}"
            ) from None


def saved_settings(path: Path) -> list[str]:
    """A saved recipe as KEY=VALUE settings. Those typed after it overrule it."""
    from dopascope.files import Recipe

    return [f"{k}={v}" for k, v in Recipe.load(path).model_dump(exclude_defaults=True).items()]


def recording_command(function: Callable[..., None]) -> click.Command:
    """A command whose function takes `file`, `settings` and `events`."""
    path = click.Path(path_type=Path)
    for add in (
        click.option("--events", type=path, help="Event times for a trace or spikes."),
        click.option("--recipe", type=path, help="A saved recipe. Keys overrule it."),
        click.argument("settings", metavar="[KEY=VALUE]...", nargs=-1),
        click.argument("file", type=path),
    ):
        function = add(function)
    return click.command(cls=_Command)(function)

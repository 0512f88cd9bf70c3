"""`dopascope inspect`: what the reader makes of a recording."""

from pathlib import Path

import click

from dopascope_app.cli.arguments import key_values
from dopascope_app.cli.errors import BadInput
from dopascope_app.cli.recording import recording_command


@recording_command
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)
@click.option(
    "--save-recipe", type=click.Path(path_type=Path), help="Write the recipe to this TOML file."
)
def inspect(
    file: Path, settings: tuple[str, ...], events: Path | None, form: str, save_recipe: Path | None
) -> None:
    """Say how a recording is read. Keys correct the reader, or answer its questions.

    \b
    dopascope inspect trials.csv --format json
    dopascope inspect trace.csv --events events.csv event=CS+,CS- window_end=8
    """
    from dopascope.files import Reading, Recipe, follow
    from dopascope_app.exports import to_json

    reading = Reading(Recipe().replace(**key_values(settings)))
    recording = follow(reading, file, events)
    if save_recipe:
        # So that a slip of the shell cannot replace a recording.
        if save_recipe.suffix != ".toml":
            raise BadInput(f"a recipe's name should end in .toml, got {save_recipe.name!r}")
        reading.explicit_recipe().save(save_recipe)
    if form == "text":
        click.echo("\n".join(recording.understood))
        return
    summary = {
        "trials": recording.trials,
        "subjects": recording.subjects,
        "conditions": recording.conditions,
        "kind": recording.kind,
        "units": recording.units,
        "understood": recording.understood,
        "time": recording.time.tolist(),
        "mean": recording.mean().tolist(),
    }
    click.echo(to_json(summary))

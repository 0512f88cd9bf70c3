"""`dopascope inspect`: what the reader makes of a recording."""

from pathlib import Path

import click

from dopascope_app.cli.arguments import key_values
from dopascope_app.cli.recording import recording_command


@recording_command
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)
def inspect(file: Path, settings: tuple[str, ...], events: Path | None, form: str) -> None:
    """Say how a recording is read. Keys correct the reader, or answer its questions.

    \b
    dopascope inspect trials.csv --format json
    dopascope inspect trace.csv --events events.csv event=CS+,CS- window_end=8
    """
    from dopascope.files import Recipe
    from dopascope.recordings import read
    from dopascope_app.exports import to_json

    recording = read(file, events, Recipe().replace(**key_values(settings)))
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

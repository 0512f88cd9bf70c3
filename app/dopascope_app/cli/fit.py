"""`dopascope fit`: the model fitted to each subject of a recording."""

import os
from pathlib import Path
from typing import Any

import click

from dopascope_app.cli.arguments import key_values, theories_option
from dopascope_app.cli.errors import BadInput
from dopascope_app.cli.recording import recording_command
from dopascope_app.cli.workers import jobs_option, theory_option, workers

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@recording_command
@click.option("--time-step", metavar="SECONDS", help="The bin width and model step. [default: 0.1]")
@click.option(
    "--representation", help="delay-line, presence or microstimuli. [default: delay-line]"
)
@click.option("--cues", help="Which conditions share a cue: named, one or each. [default: named]")
@click.option("--regressor", type=_OUTPUT, help="Write each trial's δ to this CSV file.")
@click.option("--script", type=_OUTPUT, help="Write Python that repeats the fit to this file.")
@theory_option
@theories_option
@jobs_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"]),
    default="text",
    show_default=True,
)
def fit(
    file: Path,
    settings: tuple[str, ...],
    events: Path | None,
    regressor: Path | None,
    script: Path | None,
    theory: tuple[str, ...],
    jobs: int | None,
    form: str,
    **given: Any,
) -> None:
    """Fit TD learning, and any rivals, to each subject, beside a baseline that cannot learn.

    \b
    dopascope fit trials.csv --time-step 0.2 --format json
    dopascope fit trials.csv --theory anccr --theory belief
    dopascope fit trace.csv --events cues.csv reward_time=3 --regressor delta.csv
    """
    from dopascope import recordings
    from dopascope.files import Recipe
    from dopascope.recordings import scripts
    from dopascope_app import exports, fit_table

    _require_safe_to_write([regressor, script], [file, events])
    keys: dict[str, Any] = key_values(settings)
    # `time_step=0.2`, as `dopascope run` spells it, works like `--time-step 0.2`.
    chosen = {key: keys.pop(key, value) for key, value in given.items()}
    setup = recordings.Setup(**{key: value for key, value in chosen.items() if value is not None})
    options = Recipe(**keys)
    recording = recordings.with_outcomes(
        recordings.read(file, events, options), options.reward_time
    )
    with workers(jobs, "Fitting") as spread:
        result = recordings.fit(recording, setup, theories=theory, **spread)
    if form == "json":
        click.echo(exports.to_json(result.to_dict()))
    elif form == "csv":
        click.echo(fit_table.csv(result.to_table()), nl=False)
    else:
        click.echo(fit_table.text(result))
    if regressor:
        regressor.write_bytes(fit_table.csv(result.regressor()).encode())
    if script:
        source = scripts.reading_code(str(file), str(events) if events else None, options)
        script.write_text(scripts.fit_script(source, setup, theory), encoding="utf-8")


def _require_safe_to_write(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Before the fit, so that neither a recording nor the wait is lost."""
    taken = [path for path in inputs if path]
    for path in filter(None, outputs):
        if not (path.parent.is_dir() and (path.exists() or os.access(path.parent, os.W_OK))):
            raise BadInput(f"cannot write {path}: its folder is missing or read-only")
        if any(_is_same(path, other) for other in taken):
            raise BadInput(f"writing {path} would replace a file of this fit; choose another name")
        taken.append(path)


def _is_same(one: Path, other: Path) -> bool:
    both_exist = one.exists() and other.exists()
    return one.samefile(other) if both_exist else one.resolve() == other.resolve()

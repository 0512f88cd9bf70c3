"""`dopascope fit`: the model fitted to each subject of a recording."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dopascope_app.cli.arguments import key_values
from dopascope_app.cli.errors import BadInput
from dopascope_app.cli.recording import recording_command

if TYPE_CHECKING:
    from dopascope.recordings import Fit, Recording, Setup

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@recording_command
@click.option("--time-step", metavar="SECONDS", help="The bin width and model step. [default: 0.1]")
@click.option(
    "--representation", help="delay-line, presence or microstimuli. [default: delay-line]"
)
@click.option("--cues", help="Which conditions share a cue: named, one or each. [default: named]")
@click.option("--regressor", type=_OUTPUT, help="Write each trial's δ to this CSV file.")
@click.option("--script", type=_OUTPUT, help="Write Python that repeats the fit to this file.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes. [default: one per core, up to 8]"
)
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
    jobs: int | None,
    form: str,
    **given: Any,
) -> None:
    """Fit TD learning to each subject, beside a baseline that cannot learn.

    \b
    dopascope fit trials.csv --time-step 0.2 --format json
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
    result = _fit(recording, setup, jobs or min(os.cpu_count() or 1, 8))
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
        script.write_text(scripts.fit_script(source, setup), encoding="utf-8")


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


def _fit(recording: "Recording", setup: "Setup", jobs: int) -> "Fit":
    from concurrent.futures import ProcessPoolExecutor

    from dopascope import recordings
    from dopascope_app.background import CONTEXT, tune_process

    tune_process()
    with (
        ProcessPoolExecutor(jobs, CONTEXT, tune_process) if jobs > 1 else nullcontext() as pool,
        click.progressbar(
            length=1000, label="Fitting", file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar,
    ):
        return recordings.fit(
            recording,
            setup,
            executor=pool,
            progress=lambda now: bar.update(1000 * now.done // now.total - bar.pos),
        )

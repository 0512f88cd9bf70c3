"""`dopascope study`: from a folder of recordings to results across animals."""

from pathlib import Path
from typing import Any

import click

from dopascope_app.cli.arguments import key_values, theories_option
from dopascope_app.cli.errors import BadInput
from dopascope_app.cli.workers import jobs_option, theory_option, workers

_PATH = click.Path(path_type=Path)


class _Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from dopascope.study.settings import PARTS

        for title, part in PARTS.items():
            with formatter.section(f"Keys: {title}"):
                formatter.write_dl((k, str(f.description)) for k, f in part.model_fields.items())


@click.command(cls=_Command)
@click.argument("words", metavar="FOLDER|ZIP|FILE... [KEY=VALUE]...", nargs=-1, required=True)
@click.option("--recipe", type=_PATH, help="A saved recipe. Keys overrule it.")
@click.option("--days", type=_PATH, help="A corrected list of animals and days, as --out saves it.")
@click.option("--out", type=_PATH, help="A folder for the tables, figures, methods and script.")
@theory_option
@theories_option
@jobs_option
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
def study(
    words: tuple[str, ...],
    recipe: Path | None,
    days: Path | None,
    out: Path | None,
    theory: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Analyse many animals and days under one recipe, and rank theories on them.

    \b
    dopascope study mice/ event=cue reward_event=reward against=trial_number --out results
    dopascope study mice.zip --recipe recipe.toml --theory all
    """
    import dopascope.study
    from dopascope.parameters import ParameterError
    from dopascope.study.settings import Settings
    from dopascope_app import exports
    from dopascope_app.study import report

    paths = [word for word in words if "=" not in word or Path(word).exists()]
    try:
        saved = dopascope.study.Recipe.load(recipe) if recipe else dopascope.study.Recipe()
        keys: dict[str, Any] = key_values(tuple(word for word in words if word not in paths))
        given = Settings.of(saved.model_dump(exclude_defaults=True) | keys)
        listed = dopascope.study.load_days(days) if days else given.naming
        if out:
            report.require_usable(out)
        # Starting processes takes longer than reading most studies.
        with workers(jobs or 1, "Reading") as spread:
            read = dopascope.study.read(
                paths, given.recipe, given.preparation, days=listed, **spread
            )
        with workers(jobs, "Fitting") as spread:
            result = dopascope.study.analyse(
                read, given.analysis, theories=theory, setup=given.setup, **spread
            )
        click.echo(exports.to_json(result.to_dict()) if form == "json" else report.text(result))
        if out and (older := report.save(result, out)):
            click.echo(f"Not from this run, in {out}: {', '.join(older)}.", err=True)
    except ParameterError as error:
        raise BadInput(str(error)) from None

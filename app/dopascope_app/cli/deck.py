"""`dopascope deck`: check a deck's file, and export it."""

from pathlib import Path

import click

from dopascope_app.cli.arguments import theories_option
from dopascope_app.cli.errors import BadInput

_TARGET = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--offline", type=_TARGET, help="Write one HTML file that presents and plays.")
@click.option("--handout", type=_TARGET, help="Write an HTML file to print, without answers.")
@click.option("--answers", type=_TARGET, help="Write the handout with its answers.")
@click.option("--link", metavar="ADDRESS", help="Print the deck as a link to this Dopascope.")
@theories_option
def deck(file: Path, link: str | None, **targets: Path | None) -> None:
    """Report every mistake in the deck FILE, and export it."""
    from dopascope_app import decks
    from dopascope_app.decks import export

    try:
        loaded = decks.load(file)
    except decks.DeckError as error:
        raise BadInput(str(error)) from None
    if not loaded.slides:
        raise BadInput(f"{file} has no slides. Start each with the line [[preset]].")
    for doubt in loaded.doubts():
        click.echo(f"Warning: {file}: {doubt}", err=True)
    for form, target in targets.items():
        if target and target.resolve() == file.resolve():
            raise BadInput(f"--{form} would overwrite the deck itself")
        if target:
            try:
                target.write_text(export.page(loaded, form), encoding="utf-8")
            except OSError as error:
                raise BadInput(f"{target}: {error.strerror}") from None
    count = len(loaded.slides)
    click.echo(loaded.link(link) if link else f"{loaded.title}: {count} slide{'s' * (count > 1)}")

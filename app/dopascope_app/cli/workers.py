"""What `fit` and `study` share: the theories to fit, and the processes that do it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

theory_option = click.option(
    "--theory",
    multiple=True,
    metavar="NAME",
    help="A theory to fit and rank, such as anccr, belief or rescorla-wagner, or all. Repeatable.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes. [default: one per core, up to 8]"
)


@contextmanager
def workers(jobs: int | None, label: str) -> Iterator[dict[str, Any]]:
    """The arguments `executor` and `progress`."""
    from concurrent.futures import ProcessPoolExecutor

    from dopascope_app.background import CONTEXT, tune_process

    tune_process()
    jobs = jobs or min(os.cpu_count() or 1, 8)
    hidden = not sys.stderr.isatty()
    with (
        ProcessPoolExecutor(jobs, CONTEXT, tune_process) if jobs > 1 else nullcontext() as pool,
        click.progressbar(length=1000, label=label, file=sys.stderr, hidden=hidden) as bar,
    ):
        yield {
            "executor": pool,
            "progress": lambda now: bar.update(1000 * now.done // now.total - bar.pos),
        }

"""What the long commands share: the theories to fit, and the processes that do it."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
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


def processes(jobs: int) -> AbstractContextManager[Executor | None]:
    """None for one job, which this process does itself."""
    from concurrent.futures import ProcessPoolExecutor

    from dopascope_app.processes import CONTEXT, tune_process

    tune_process()
    return ProcessPoolExecutor(jobs, CONTEXT, tune_process) if jobs > 1 else nullcontext()


@contextmanager
def workers(jobs: int | None, label: str) -> Iterator[dict[str, Any]]:
    """The arguments `executor` and `progress`."""
    hidden = not sys.stderr.isatty()
    with (
        processes(jobs or min(os.cpu_count() or 1, 8)) as pool,
        click.progressbar(length=1000, label=label, file=sys.stderr, hidden=hidden) as bar,
    ):
        yield {
            "executor": pool,
            "progress": lambda now: bar.update(1000 * now.done // now.total - bar.pos),
        }

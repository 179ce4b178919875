"""Running a study into a results folder, for the commands that do."""

import argparse
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mlfs.cli.terminal import notice, printable, progress_bar, showing_progress
from mlfs.errors import InputError, with_flags
from mlfs.export.bundles import FIGURE_FORMATS, files_of_results
from mlfs.export.folders import write_results
from mlfs.export.report import failure_lines
from mlfs.selection.registry import caveats_of
from mlfs.study.opening import STORE
from mlfs.study.results import Results
from mlfs.study.runner import ERRORS, Runner
from mlfs.study.store import shared_store
from mlfs.study.study import Study

_TICK_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="where to write; a rerun resumes")
    add("--figures", choices=FIGURE_FORMATS, help="also write vector figures to DIR/figures")
    add("--jobs", type=_jobs, default=-1, metavar="N", help="cells to run at once (one per core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add(
        "--errors",
        choices=ERRORS,
        default=ERRORS[0],
        help="when a method fails: record why and go on, or raise with the traceback (record)",
    )


def _jobs(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a count from 1 up")
    return int(text)


def run_and_write(
    study: Study,
    options: argparse.Namespace,
    pages_of: Callable[[Results], Mapping[str, str]] | None = None,
) -> Results:
    """`pages_of` gives the files that take the place of the usual report."""
    for line in filter(None, [*caveats_of([m.name for m in study.methods]), study.cost_notice]):
        notice(line)
    runner, store = Runner(study), shared_store(options.out / STORE)
    with _shown(runner):
        results = runner.run(store, options.jobs, options.scheduler, errors=options.errors)
    for line in [f"{runner.progress}.", *failure_lines(results), *results.notes]:
        notice(line)
    with showing_progress("Writing the tables and the report"):
        pages = pages_of(results) if pages_of and not results.summary.empty else None
        files = files_of_results(results, options.figures, options.out, pages)
        made_room = write_results(options.out, files)
    if made_room:
        notice(made_room)
    written = dict.fromkeys("".join(name.partition("/")[:2]) for name in files)
    notice(f"Wrote {', '.join(written)} in {options.out}.")
    if results.summary.empty:
        raise InputError("No method could run; the reasons are above and in failures.csv.")
    return results


def print_verdict(results: Results) -> None:
    print(printable(with_flags(results.standings(k=results.settings.at).conclusion)))


@contextmanager
def _shown(runner: Runner) -> Iterator[None]:
    is_over = threading.Event()
    with progress_bar(str(runner.progress)) as show:

        def tick() -> None:
            while not is_over.wait(_TICK_SECONDS):
                progress = runner.progress
                show(progress.share, str(progress))

        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield
        finally:
            is_over.set()
            ticker.join()

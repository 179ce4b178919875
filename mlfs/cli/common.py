"""Arguments and output that several commands share."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mlfs.atomic import write_atomically
from mlfs.cli.terminal import notice, showing_progress
from mlfs.data.dataset import Dataset
from mlfs.export.report import failure_lines
from mlfs.information.binning import STRATEGIES
from mlfs.io import catalogue
from mlfs.io.loading import load
from mlfs.io.tables.numbers import DECIMALS
from mlfs.selection.registry import caveats_of
from mlfs.study.results import Results
from mlfs.study.runner import Experiment, Progress
from mlfs.study.store import Store

DATA_HELP = "a folder, a file, or a sample or catalogue name"
READING_OPTIONS = ("labels", "decimal", "sheet")


def count_or_share(text: str) -> int | float:
    """k as 12, or as a share: 20% or 0.2."""
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return float(text) if "." in text else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text} is neither a count like 12 nor a share like 20%"
        ) from None


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--labels",
        help="the labels: column names with commas between, 3 for the first three columns, -3 for "
        "the last three, a column of tags, or a file of labels",
    )
    add_decimal_argument(group)
    group.add_argument("--sheet", help="the sheet of a workbook that has several")


def add_decimal_argument(parser: Any) -> None:
    parser.add_argument("--decimal", choices=DECIMALS, help="the decimal mark, if it is ambiguous")


def add_binning_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bins", type=int, default=3, help="bins for each numeric feature (3)")
    parser.add_argument(
        "--strategy", choices=STRATEGIES, default="width", help="equal bins by (width)"
    )


def add_running_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="where to write; a rerun resumes from here",
    )
    parser.add_argument(
        "--jobs", type=_jobs, default=-1, metavar="N", help="cells to run at once (one per core)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _jobs(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a count from 1 up")
    return int(text)


def download(entry: catalogue.Entry) -> Path:
    notice(f"{entry.name}: {entry.credit}")
    with tqdm(
        desc=entry.name, total=entry.size, unit="B", unit_scale=True, disable=entry.is_cached
    ) as bar:
        return catalogue.fetch(entry.name, progress=lambda done, _: bar.update(done - bar.n))


def read(source: str, options: argparse.Namespace, **own: str) -> Dataset:
    entry = catalogue.entries().get(source)
    # `load` would download it too, but with no progress and no credit.
    if entry and not entry.is_cached and not any(Path().glob(f"{source}*")):
        download(entry)
    with showing_progress(f"Reading {source}"):
        data = load(source, **{name: getattr(options, name) for name in READING_OPTIONS} | own)
    for note in data.notes:
        notice(f"{data.name}: {note}")
    return data


def run_experiment(experiment: Experiment, options: argparse.Namespace) -> Results:
    for caveat in caveats_of([entrant.name for entrant in experiment.entrants]):
        notice(caveat)
    store = Store(options.out / "store")
    interval = 0.1 if sys.stderr.isatty() else 5
    with tqdm(
        total=experiment.progress.total,
        bar_format="{bar:24} {desc}",
        mininterval=interval,
        miniters=0,
    ) as bar:

        def show(progress: Progress) -> None:
            bar.set_description_str(str(progress), refresh=False)
            bar.update(progress.done - bar.n)

        results = experiment.run(store, options.jobs, options.scheduler, show)
    for line in failure_lines(results) + results.notes:
        notice(line)
    return results


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
    notice(f"Wrote {', '.join(files)} in {folder}.")

"""Run the comparison that a study.toml describes, and write what `compare` writes."""

import argparse
from pathlib import Path

from mlfs.cli import common, running
from mlfs.cli.terminal import notice, showing_progress
from mlfs.study.opening import STUDY
from mlfs.study.study import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="FILE", help=f"a {STUDY}, or a folder with one")
    running.add_arguments(parser)
    common.add_plugin_argument(parser)


def run(options: argparse.Namespace) -> None:
    path = options.study / STUDY if options.study.is_dir() else options.study
    with showing_progress("Reading the data"):
        study = Study.read(path)
    for data in study.datasets:
        for note in data.notes:
            notice(f"{data.name}: {note}")
    running.print_verdict(running.run_and_write(study, options))

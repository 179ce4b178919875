"""Run the WFRFS paper's experiment, and write its tables and figures beside the published ones."""

import argparse
from dataclasses import replace
from pathlib import Path

from mlfs.cli import common, running
from mlfs.cli.terminal import notice
from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export.reproduction import paper_files
from mlfs.io import catalogue
from mlfs.io.grouping import discover
from mlfs.io.loading import load
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study import paper
from mlfs.study.settings import Settings
from mlfs.study.study import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="use the paper's sets under DIR, and download none"
    )
    parser.add_argument("--protocol", choices=PROTOCOLS, default="paper", help="(paper)")
    running.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    datasets = _found_under(options.data) if options.data else _downloaded()
    study = Study.of(datasets, PAPER_METHODS, Settings(options.protocol))
    results = running.run_and_write(study, options, paper_files)
    print(paper.agreement_sentence(paper.beside_published(results.summary)))


def _downloaded() -> list[Dataset]:
    for name in paper.paper_datasets():
        common.download(catalogue.entry_named(name))
    return [load(name) for name in paper.paper_datasets()]


def _found_under(folder: Path) -> list[Dataset]:
    found = paper.paper_sets_among(discover(folder))
    if not found:
        raise InputError(
            f"{folder} holds none of the paper's sets ({', '.join(paper.paper_datasets())}). "
            "Leave out --data to download them."
        )
    if absent := [name for name in paper.paper_datasets() if name not in found]:
        notice(f"Not under {folder}, so left out: {', '.join(absent)}.")
    return [
        replace(load(path, name=name), description=catalogue.entries()[name].credit)
        for name, path in found.items()
    ]

"""Select features, and print them as CSV: rank, index (from 0), feature, score."""

import argparse
import re
from pathlib import Path
from typing import Any

import pandas as pd

from mlfs.atomic import write_atomically, write_folder
from mlfs.cli.common import (
    DATA_HELP,
    add_binning_arguments,
    add_plugin_argument,
    add_reading_arguments,
    add_sample_argument,
    count_or_share,
    read,
    warn_of_columns,
)
from mlfs.cli.methods import overview
from mlfs.cli.terminal import notice, printable, showing_progress
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError
from mlfs.escaping import spreadsheet_csv
from mlfs.evaluation.splits import sample_of
from mlfs.io.writing import FORMATS, files_of
from mlfs.selection.base import Selector
from mlfs.selection.constancy import constancy_notice
from mlfs.selection.greedy.loop import Greedy, feature_name
from mlfs.selection.registry import caveats_of, with_defaults
from mlfs.selection.selection_time import quadratic_seconds
from mlfs.study.waits import long_wait


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = overview()
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--method", default="wfrfs", metavar="NAME", help="a method below (wfrfs)")
    parser.add_argument("-k", type=count_or_share, help="how many features: 12 or 20%% (20%%)")
    add_binning_arguments(parser)
    parser.add_argument("--save", type=Path, metavar="DIR", help="write the reduced data set here")
    parser.add_argument("--format", choices=FORMATS, default="arff", help="its format (arff)")
    greedy = parser.add_argument_group("greedy methods; a FEATURE is a name or an index")
    greedy.add_argument(
        "--force", action="append", default=[], metavar="[RANK=]FEATURE", help="pick this"
    )
    greedy.add_argument(
        "--exclude", action="append", default=[], metavar="FEATURE", help="never pick this"
    )
    greedy.add_argument("--trace", type=Path, metavar="FILE", help="write each pick's terms as CSV")
    add_sample_argument(parser)
    add_plugin_argument(parser)
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    selector = with_defaults(
        options.method,
        n_features_to_select=options.k,
        n_bins=options.bins,
        strategy=options.strategy,
    )
    if not isinstance(selector, Greedy) and (options.force or options.exclude or options.trace):
        raise InputError(
            f"{selector.about.name} is not greedy: leave out --force, --exclude and --trace."
        )
    loaded = read(options.data, options)
    names = loaded.feature_names
    force = {rank: feature_name(f, names) for rank, f in forced_of(options.force).items()}
    exclude = [feature_name(_feature(text), names) for text in options.exclude]
    data = without_keys(loaded, keep=[*force.values(), *exclude])
    if isinstance(selector, Greedy):
        selector.set_params(force=force, exclude=exclude)
    for note in data.notes[len(loaded.notes) :]:
        notice(f"{data.name}: {note}")
    for caveat in caveats_of([selector.about.name]):
        notice(caveat)
    warn_of_columns(data)
    rows = _rows_to_fit(data, selector, options.sample)
    with showing_progress(f"Selecting with {selector.about.title}"):
        selected = selector.fit_rows(rows).selected_
    chosen = [data.feature_names[index] for index in selected]
    index_of = {name: index for index, name in enumerate(names)}
    indices = [index_of[name] for name in chosen]
    if options.trace:
        trace = selector.trace_.to_frame(data.feature_names, data.label_names)
        write_atomically(options.trace, spreadsheet_csv(trace.assign(index=indices)))
    if options.save:
        _save(files_of(data.keep(selected), options.format), options.save)
    picks = {
        "rank": range(1, len(selected) + 1),
        "index": indices,
        "feature": chosen,
        "score": selector.selected_scores_.round(10) + 0.0,
    }
    print(printable(spreadsheet_csv(pd.DataFrame(picks)).decode("utf-8-sig")), end="")


def _rows_to_fit(data: Dataset, selector: Selector, sample: int | None) -> Rows:
    rows = data.train
    if sample is not None and sample < 2:
        raise InputError(f"Selection needs two rows or more, not a sample of {sample}.")
    if sample and sample < len(rows):
        notice(f"{data.name}: a seeded sample of {sample:,} of its {len(rows):,} training rows.")
        rows = rows.take(sample_of(len(rows), sample, seed=0))
    if wait := long_wait(data.name, len(rows), quadratic_seconds(selector, rows)):
        notice(wait)
    if constancy := constancy_notice(rows):
        notice(f"{data.name}: {constancy}")
    return rows


def _save(files: dict[str, bytes], folder: Path) -> None:
    """The reduced set has the original's file names, so it must never replace another file."""
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise InputError(f"{folder / name} exists already. Give --save another folder.")
    write_folder(folder, files)


def _feature(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def forced_of(entries: list[str]) -> dict[int, Any]:
    forced: dict[int, Any] = {}
    for entry in entries:
        ranked = re.fullmatch(r"(\d+)=(.+)", entry)
        rank = int(ranked[1]) if ranked else max(forced, default=0) + 1
        if rank in forced:
            raise InputError(f"Two features are forced at rank {rank}. Give each its own.")
        forced[rank] = _feature(ranked[2] if ranked else entry)
    return forced

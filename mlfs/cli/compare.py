"""Compare methods on data sets, and write curves, tables and a report."""

import argparse
from typing import Any

from mlfs.cli import common, running
from mlfs.cli.common import count_or_share
from mlfs.cli.methods import overview
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.io.ranking_files import read_ranking
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study.settings import Settings
from mlfs.study.study import Study

_DATA_OPTIONS: tuple[str, ...] = ("name", *common.READING_OPTIONS)
_RANKING_OPTIONS = ("name", "index_base")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = overview()
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help=common.DATA_HELP)
    add(
        "--methods",
        default=",".join(PAPER_METHODS),
        metavar="A,B",
        help="methods below (the paper's seven)",
    )
    add(
        "--ranking",
        action="append",
        default=[],
        metavar="FILE",
        help="add a ranking made elsewhere",
    )
    add("--index-base", type=int, choices=(0, 1), help="what the rankings' indices count from")
    protocols = " ".join(f"{name}: {text}" for name, text in PROTOCOLS.items())
    add("--protocol", choices=PROTOCOLS, default="standard", help=f"{protocols} (standard)")
    add(
        "--classifier",
        choices=CLASSIFIERS,
        default=DEFAULT_CLASSIFIER,
        help=f"({DEFAULT_CLASSIFIER})",
    )
    add("--min-k", type=count_or_share, default=1, metavar="K", help="the smallest k (1)")
    add("--max-k", "-k", type=count_or_share, metavar="K", help="the largest k: 12 or 20%% (20%%)")
    add(
        "--at", type=count_or_share, metavar="K", help="also write the scores at this k to at-k.csv"
    )
    add("--folds", type=int, metavar="N", help="cross-validate, and do not use a given split")
    add(
        "--repeats", type=int, default=1, metavar="N", help="so many splits, or rounds of folds (1)"
    )
    add("--test-size", type=count_or_share, metavar="SIZE", help="rows to hold out: 30%% or 500")
    common.add_sample_argument(parser)
    add("--split-copies", action="store_true", help="let repeated rows fall on both sides")
    add("--seed", type=int, default=0, help="for splits and random methods (0)")
    common.add_binning_arguments(parser)
    running.add_arguments(parser)
    common.add_plugin_argument(parser)
    common.add_reading_arguments(parser)
    add(
        "--for",
        dest="own_options",
        nargs=3,
        action="append",
        default=[],
        metavar=("FILE", "OPTION", "VALUE"),
        help="set the name or a reading option for one data set, or index-base for one ranking",
    )


def run(options: argparse.Namespace) -> None:
    settings = Settings(
        protocol=options.protocol,
        max_k=options.max_k,
        min_k=options.min_k,
        folds=options.folds,
        seed=options.seed,
        classifier=options.classifier,
        n_bins=options.bins,
        strategy=options.strategy,
        repeats=options.repeats,
        test_size=options.test_size,
        sample=options.sample,
        at=options.at,
        split_copies=options.split_copies,
    )
    own = _own_options(options)
    methods = [name for name in options.methods.split(",") if name.strip()]
    rankings = [
        read_ranking(path, **{"index_base": options.index_base} | own[path])
        for path in options.ranking
    ]
    datasets = [
        common.read(source, options, **own[source]) for source in dict.fromkeys(options.data)
    ]
    study = Study.of(datasets, methods + rankings, settings)
    running.print_verdict(running.run_and_write(study, options))


def _own_options(options: argparse.Namespace) -> dict[str, dict[str, Any]]:
    offered = dict.fromkeys(options.data, _DATA_OPTIONS) | dict.fromkeys(
        options.ranking, _RANKING_OPTIONS
    )
    own: dict[str, dict[str, Any]] = {source: {} for source in offered}
    for source, written, value in options.own_options:
        option = written.replace("-", "_")
        if option not in offered.get(source, ()):
            raise InputError(
                f"--for takes one of {listed(own)}, then one of "
                f"{listed(offered.get(source, _DATA_OPTIONS))}; "
                f"not {quoted(source)} and {quoted(written)}."
            )
        own[source][option] = int(value) if option == "index_base" and value.isdecimal() else value
    return own

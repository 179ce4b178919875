"""Compare methods on data sets, and write curves, tables and a report."""

import argparse

from mlfs.cli import common
from mlfs.cli.common import count_or_share
from mlfs.cli.methods import overview
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export.bundles import comparison_files
from mlfs.export.tables import csv_of
from mlfs.io.ranking_files import read_ranking
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study.runner import Experiment
from mlfs.study.settings import Settings

_OWN_OPTIONS = ("name", *common.READING_OPTIONS)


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
    add("--seed", type=int, default=0, help="for splits and random methods (0)")
    common.add_binning_arguments(parser)
    common.add_running_arguments(parser)
    common.add_reading_arguments(parser)
    add(
        "--for",
        dest="own_options",
        nargs=3,
        action="append",
        default=[],
        metavar=("DATA", "OPTION", "VALUE"),
        help="set the name, labels, decimal or sheet for one data set only",
    )


def run(options: argparse.Namespace) -> None:
    settings = Settings(
        options.protocol,
        options.max_k,
        options.min_k,
        options.folds,
        options.seed,
        options.classifier,
        options.bins,
        options.strategy,
    )
    own: dict[str, dict[str, str]] = {source: {} for source in options.data}
    for source, option, value in options.own_options:
        if source not in own or option not in _OWN_OPTIONS:
            raise InputError(
                f"--for takes one of {listed(own)}, then one of {listed(_OWN_OPTIONS)}; "
                f"not {quoted(source)} and {quoted(option)}."
            )
        own[source][option] = value
    datasets = [common.read(source, options, **own[source]) for source in own]
    methods = [name for name in options.methods.split(",") if name.strip()]
    rankings = [read_ranking(path, index_base=options.index_base) for path in options.ranking]
    experiment = Experiment(datasets, methods + rankings, settings)
    if options.at is not None and all(settings.step_at(options.at, d) is None for d in datasets):
        raise InputError(
            f"--at {options.at} is not among the values of k. Choose one in the range."
        )
    results = common.run_experiment(experiment, options)
    files = comparison_files(results)
    # One left by an earlier run would pass for this run's.
    (options.out / "at-k.csv").unlink(missing_ok=True)
    if options.at is not None:
        files["at-k.csv"] = csv_of(results.at(options.at))
    common.write_files(options.out, files)
    if results.summary.empty:
        raise InputError("No method could run; the reasons are above and in failures.csv.")

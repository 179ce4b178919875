"""Test whether methods differ over data sets."""

import argparse
import json
from pathlib import Path

from mlfs.cli.common import add_decimal_argument
from mlfs.cli.terminal import notice, printable
from mlfs.export.recipes import PUBLISHED
from mlfs.export.tables import pairs_table
from mlfs.selection.registry import title_of
from mlfs.statistics.significance import TESTS, significance
from mlfs.study.paper import published


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help=f"summary.csv, any long or wide table of scores, or {PUBLISHED}",
    )
    add("--metric", metavar="NAME", help="the metric to test")
    add("--test", choices=TESTS, default="nemenyi", help="the post-hoc test (nemenyi)")
    add("--alpha", type=float, default=0.05, help="the level (0.05)")
    add("--control", metavar="METHOD", help="Bonferroni-Dunn's control (the first method)")
    add("-k", type=int, help="test the value at this k, from a file like curves.csv")
    direction = parser.add_mutually_exclusive_group()
    for word, value in ("higher", True), ("lower", False):
        direction.add_argument(
            f"--{word}-is-better",
            dest="higher",
            action="store_const",
            const=value,
            help="for a metric of your own",
        )
    add_decimal_argument(parser)
    add("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> None:
    is_published = options.file == PUBLISHED and not Path(PUBLISHED).is_file()
    result = significance(
        published() if is_published else options.file,
        options.metric,
        test=options.test,
        alpha=options.alpha,
        control=options.control,
        k=options.k,
        higher_is_better=options.higher,
        decimal=options.decimal,
    )
    for note in result.notes:
        notice(note)
    if options.json:
        print(json.dumps(result.to_dict(), indent=2))
        return
    ranks = [f"{rank:6.2f}  {title_of(method)}" for method, rank in result.average_ranks.items()]
    lines = [result.conclusion, "", "Average ranks", *ranks, "", result.friedman_line]
    if result.critical_difference is not None:
        lines.append(f"Critical difference: {result.critical_difference:.3f}")
    lines += ["", pairs_table(result).cells.reset_index().to_string(index=False)]
    print(printable("\n".join(lines)))

"""Test whether methods differ over data sets."""

import argparse
import csv
import json
from pathlib import Path

from mlfs.cli.common import add_decimal_argument
from mlfs.cli.terminal import notice, printable
from mlfs.errors import ChoiceNeededError, InputError
from mlfs.export.recipes import PUBLISHED
from mlfs.export.significance_tables import effects_table, pairs_table
from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.across import Significance, significance
from mlfs.statistics.pairs import TESTS
from mlfs.study.paper import published


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help=f"a results folder, any long or wide table of scores, or {PUBLISHED}",
    )
    add("--metric", metavar="NAME", help="the metric to test")
    add("--test", choices=TESTS, default="nemenyi", help="the post-hoc test (nemenyi)")
    add("--alpha", type=float, default=0.05, help="the level (0.05)")
    add(
        "--control",
        metavar="METHOD",
        help="the method to hold the others against (the best; for Bonferroni-Dunn the first)",
    )
    add(
        "--rope",
        type=float,
        metavar="SIZE",
        help="the largest difference that does not matter (1%% of the median score)",
    )
    add("-k", "--k", type=int, help="test the value at this k, from a folder or its curves.csv")
    direction = parser.add_mutually_exclusive_group()
    for word, value in ("higher", True), ("lower", False):
        direction.add_argument(
            f"--{word}-is-better",
            dest="higher",
            action="store_const",
            const=value,
            help="for a metric of your own",
        )
    add("--methods", type=_names, metavar="A,B", help="test exactly these methods")
    add("--datasets", type=_names, metavar="A,B", help="test on exactly these data sets")
    add(
        "--methods-in",
        metavar="WHERE",
        help="columns, rows, or the heading of the column that names a table's methods",
    )
    add_decimal_argument(parser)
    add("--json", action="store_true", help="print JSON")


def _names(text: str) -> list[str]:
    """Quotes keep a name with a comma whole."""
    cells = next(csv.reader([text], skipinitialspace=True), [])
    return [name.strip() for name in cells if name.strip()]


def run(options: argparse.Namespace) -> None:
    result = _tested(options)
    for note in filter(None, [result.reading * (options.files != [PUBLISHED]), *result.notes]):
        notice(note)
    if options.json:
        print(json.dumps(result.to_dict(), indent=2))
        return
    ranks = [f"{rank:6.2f}  {title_of(method)}" for method, rank in result.average_ranks.items()]
    lines = [result.conclusion, "", "Average ranks", *ranks, "", result.friedman_line]
    if result.critical_difference is not None:
        lines.append(f"Critical difference: {result.critical_difference:.3f}")
    effects = effects_table(result)
    lines += ["", _text(pairs_table(result)), "", result.practical_conclusion]
    lines += ["", _text(effects), effects.caption]
    print(printable("\n".join(lines)))


def _tested(options: argparse.Namespace) -> Significance:
    names = "test", "alpha", "control", "k", "decimal", "rope", "methods", "datasets", "methods_in"
    try:
        return significance(
            [
                published() if file == PUBLISHED and not Path(file).is_file() else file
                for file in options.files
            ],
            options.metric,
            higher_is_better=options.higher,
            **{name: getattr(options, name) for name in names},
        )
    except ChoiceNeededError as question:
        if question.option != "higher_is_better":
            raise
        # This one option has two flags.
        raise InputError(f"{str(question).removesuffix('.')} or --lower-is-better.") from None


def _text(table: TextTable) -> str:
    return table.cells.reset_index().to_string(index=False)

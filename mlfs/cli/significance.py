"""Test whether methods differ over data sets."""

import argparse
import csv
import json
from pathlib import Path
from typing import Any

from mlfs.cli.common import add_decimal_argument, count_or_share
from mlfs.cli.terminal import notice, printable
from mlfs.errors import ChoiceNeededError, InputError
from mlfs.export.recipes import PUBLISHED
from mlfs.export.result_tables import standings_table
from mlfs.export.significance_tables import effects_table, pairs_table
from mlfs.selection.registry import title_of
from mlfs.statistics.across import Significance, significance
from mlfs.statistics.pairs import TESTS
from mlfs.statistics.scores import metric_among, opened
from mlfs.statistics.standings import Standings
from mlfs.study.paper import published
from mlfs.study.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help=f"a results folder, any long or wide table of scores, or {PUBLISHED}",
    )
    add("--metric", metavar="NAME", help="the metric to test, or a table's column of scores")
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
    add("-k", "--k", type=count_or_share, help="test the scores at this k, not their mean over k")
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
        help="where a table names its methods: columns, rows, files, or a column's heading",
    )
    add("--datasets-in", metavar="WHERE", help="likewise its data sets: columns, rows or a heading")
    add_decimal_argument(parser)
    add("--json", action="store_true", help="print JSON")


def _names(text: str) -> list[str]:
    """Quotes keep a name with a comma whole."""
    cells = next(csv.reader([text], skipinitialspace=True), [])
    return [name.strip() for name in cells if name.strip()]


def run(options: argparse.Namespace) -> None:
    sources = list(map(_source, options.files))
    standings = _standings(sources, options)
    # One data set has no test across sets, but its splits can still be tested.
    is_within_only = standings and not standings.significance and not options.json
    result = None if is_within_only else _tested(sources, options)
    if result:
        for note in filter(None, [result.reading * (options.files != [PUBLISHED]), *result.notes]):
            notice(note)
    if result and options.json:
        found = result.to_dict()
        if standings:
            rows = json.loads(standings.table.to_json(orient="records", double_precision=15))
            found["standings"] = {"conclusion": standings.conclusion, "table": rows}
        print(json.dumps(found, indent=2))
        return
    blocks = _across_sets(result) if result else []
    if standings:
        table = standings_table(standings)
        blocks += [f"{table.to_text()}\n{table.caption}", standings.conclusion]
    print(printable("\n\n".join(blocks)))


def _across_sets(result: Significance) -> list[str]:
    ranks = [f"{rank:6.2f}  {title_of(method)}" for method, rank in result.average_ranks.items()]
    cd, effects = result.critical_difference, effects_table(result)
    return [
        result.conclusion,
        "\n".join(["Average ranks", *ranks]),
        result.friedman_line + ("" if cd is None else f"\nCritical difference: {cd:.3f}"),
        pairs_table(result).to_text(),
        result.practical_conclusion,
        f"{effects.to_text()}\n{effects.caption}",
    ]


def _source(file: str) -> Any:
    return published() if file == PUBLISHED and not Path(file).is_file() else opened(file)


def _standings(sources: list[Any], options: argparse.Namespace) -> Standings | None:
    """Only a results folder on its own holds the splits that the tests within a set need."""
    results, *others = sources
    if others or not isinstance(results, Results) or options.higher is not None:
        return None
    view = {n: getattr(options, n) for n in ("alpha", "methods", "datasets", "test", "control")}
    return results.standings(metric_among(options.metric, results.metrics), options.k, **view)


def _tested(sources: list[Any], options: argparse.Namespace) -> Significance:
    names = "test", "alpha", "control", "k", "decimal", "rope", "methods", "datasets"
    try:
        given = {name: getattr(options, name) for name in (*names, "methods_in", "datasets_in")}
        return significance(sources, options.metric, higher_is_better=options.higher, **given)
    except ChoiceNeededError as question:
        if question.option != "higher_is_better":
            raise
        # This one option has two flags.
        raise InputError(f"{str(question).removesuffix('.')} or --lower-is-better.") from None

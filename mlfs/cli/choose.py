"""Find the fewest columns that come within a margin of the best score, and what that costs.

With --out, `mlfs apply DIR/choice.json NEW.csv` then keeps the same columns of a new file.
"""

import argparse
import json
import os
from collections.abc import Sequence
from pathlib import Path

from mlfs.atomic import settle, write_folder
from mlfs.choosing import choice_text
from mlfs.choosing.choice import FILE_NAME, Choice
from mlfs.choosing.constraints import MARGIN, MAX_K, SAMPLE
from mlfs.choosing.costs import read_costs
from mlfs.choosing.search import choose
from mlfs.cli.common import DATA_HELP, add_reading_arguments, read
from mlfs.cli.terminal import notice, printable, showing_progress
from mlfs.data.dataset import Dataset
from mlfs.data.names import names_in
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import InputError, listed, quoted, with_flags

_REPORT = "report.html"
_MOST_LABELS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    for flag, meaning in ("--keep", "to insist on"), ("--forbid", "that must not be used"):
        parser.add_argument(
            flag, action="append", metavar="A,B", help=f"columns {meaning}; may be repeated"
        )
    parser.add_argument(
        "--costs",
        action="append",
        metavar="A=5,B=0.5",
        help="what columns cost (others cost 1), or a table of names and costs; the cheapest set "
        "then wins, not the smallest",
    )
    parser.add_argument(
        "--margin", type=float, default=MARGIN, help=f"the AUC you would give up ({MARGIN})"
    )
    for flag, default, meaning in [
        ("--max-k", MAX_K, "the most columns to keep"),
        ("--sample", SAMPLE, "the most rows to use"),
        ("--seed", 0, "for the splits and the sample"),
    ]:
        parser.add_argument(
            flag, type=int, default=default, metavar="N", help=f"{meaning} ({default})"
        )
    parser.add_argument(
        "--split-copies",
        action="store_true",
        help="let copies of a row fall on both sides of a split",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write choice.json and report.html")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    if options.out:
        _check_folder(options.out)
    data = read(options.data, options)
    known = data.schema.columns
    with showing_progress("Choosing columns"):
        choice = choose(
            data,
            keep=_parts(options.keep, known),
            forbid=_parts(options.forbid, known),
            costs=_costs(options.costs, data),
            **{
                name: getattr(options, name)
                for name in ("margin", "max_k", "sample", "seed", "split_copies")
            },
        )
    if options.out:
        # Plotly is slow to import.
        from mlfs.export.choice_report import choice_report

        texts = {_REPORT: choice_report(choice, data), FILE_NAME: choice.to_json()}
        write_folder(options.out, {name: text.encode() for name, text in texts.items()})
    if options.json:
        print(json.dumps(choice.to_dict(with_flags), indent=2))
    else:
        print(printable("\n".join(_summary(choice))))
    for line in [*(f"Warning: {line}" for line in warning_lines(choice.warnings)), *choice.notes]:
        notice(line)
    if options.out:
        notice(f"Wrote {FILE_NAME} and {_REPORT} to {options.out}.")


def _check_folder(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give `out=` a folder.")
    settle(folder)
    if (folder / _REPORT).exists() and not (folder / FILE_NAME).exists():
        raise InputError(f"{folder} has a {_REPORT} of something else. Give `out=` another folder.")


def _parts(texts: list[str] | None, known: list[str]) -> list[str]:
    return [name for text in texts or [] for name in names_in(text, known)]


def _costs(texts: list[str] | None, data: Dataset) -> dict[str, float]:
    costs = {}
    for text in texts or []:
        for name, cost in _priced(text, data):
            if name in costs:
                raise InputError(f"`costs=` names {quoted(name)} twice. Give it one cost.")
            costs[name] = cost
    return costs


def _priced(text: str, data: Dataset) -> list[tuple[str, float]]:
    if os.path.isfile(text):  # noqa: PTH113 (pathlib raises on a list too long to be a name)
        return list(read_costs(text, data).items())
    # One column's name may hold commas.
    parts = [text] if text.rpartition("=")[0] in data.schema.columns else text.split(",")
    try:
        pairs = (part.rsplit("=", 1) for part in parts)
        return [(name.strip(), float(number)) for name, number in pairs]
    except ValueError:
        raise InputError(
            f"`costs=` is {quoted(text)}, which is no file. Name a table of names and costs, or "
            "write them as income=5,age=0.5."
        ) from None


def _summary(choice: Choice) -> list[str]:
    doubts = map(with_flags, choice_text.doubts(choice))
    lines = [choice_text.answer(choice), *doubts, *choice_text.limits(choice), ""]
    if choice.columns:
        table = [("column", "serves", "chosen in splits", "stand-ins")] + [
            (
                column.name,
                choice_text.served(column),
                choice_text.stability(choice, column),
                ", ".join(choice_text.stand_in_words(column)),
            )
            for column in choice.columns
        ]
        uses = [(column.name, choice_text.how_used(column)) for column in choice.columns]
        lines += [*_aligned(table), *(f"{name}: {use}" for name, use in uses if use), ""]
        lines += [*_label_table(choice), ""]
    if choice.constraints.costs:
        prices = [(choice_text.amount(p.cost), str(p.k), f"{p.score:.3f}") for p in choice.frontier]
        lines += [*_aligned([("cost", "columns", "score while choosing"), *prices]), ""]
    lines += [*_aligned(choice_text.figures(choice)), choice_text.score_words(choice)]
    if other := choice.without_leaks:
        lines += ["", f"Without suspected leaks: {listed(other.features, 20) or 'no column'}."]
        lines += _aligned(choice_text.figures(other)[:2])
    return lines


def _label_table(choice: Choice) -> list[str]:
    """The labels that score lowest, if there are too many to show."""
    labels = sorted(choice.labels, key=lambda label: -label.score)[-_MOST_LABELS:]
    table = [("label", "score", "all columns", "")] + [
        (
            choice_text.label_title(it),
            f"{it.score:.3f}",
            f"{it.score_all_features:.3f}",
            choice_text.label_remark(it),
        )
        for it in labels
    ]
    more = len(choice.labels) - len(labels)
    return _aligned(table) + [f"{more:,} more labels score higher; --json has all."] * bool(more)


def _aligned(rows: Sequence[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

"""Arguments and output that several commands share."""

import argparse
from pathlib import Path
from typing import Any

from mlfs.cli.terminal import notice, printable, showing_progress
from mlfs.data.dataset import Dataset
from mlfs.data.dates import ORDERS
from mlfs.data.feature import TYPES
from mlfs.data.numerals import DECIMALS
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import InputError, with_flags
from mlfs.information.binning import STRATEGIES
from mlfs.io import catalogue
from mlfs.io.loading import load
from mlfs.io.reading_options import ReadingOptions
from mlfs.progress import advance
from mlfs.selection.plugins import load_plugin

DATA_HELP = "a folder, a file, or a sample or catalogue name"
READING_OPTIONS = tuple(vars(ReadingOptions()))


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
    add = group.add_argument
    add("--positive", metavar="VALUE", help="which of the labels' two values means yes")
    add(
        "--groups",
        metavar="COLUMN",
        help="keep rows with one value of this on one side of a split; none for no groups",
    )
    add("--time", metavar="COLUMN", help="test on rows that are later by this column")
    add(
        "--drop",
        action=_Joined,
        metavar="COLUMNS",
        help="columns or labels to leave out, with commas between",
    )
    add(
        "--types",
        action=_Joined,
        metavar="COLUMN=TYPE,...",
        help=f"the types are {', '.join(TYPES)}",
    )
    add("--missing", action=_Joined, metavar="VALUES", help="further cells that mean no value")
    add("--dates", choices=ORDERS, help="the order in dates like 01/02/2024")
    add("--encoding", help="of a text file, such as cp1251")
    add("--separator", metavar="CHARACTER", help="between cells, such as ; or tab")
    add("--header", metavar="LINES", help="the header's lines, counted from 1, or none")
    add("--skip", action=_Joined, metavar="LINES", help="lines to leave out")
    add("--unskip", action=_Joined, metavar="LINES", help="lines that are data after all")


class _Joined(argparse.Action):
    """A flag that is given twice adds to its list."""

    def __call__(self, _: Any, options: argparse.Namespace, value: Any, __: Any = None) -> None:
        earlier = getattr(options, self.dest)
        setattr(options, self.dest, f"{earlier},{value}" if earlier else value)


def add_decimal_argument(parser: Any) -> None:
    parser.add_argument("--decimal", choices=DECIMALS, help="the decimal mark, if it is ambiguous")


def add_binning_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bins", type=int, default=3, help="bins for each numeric feature (3)")
    parser.add_argument(
        "--strategy", choices=STRATEGIES, default="width", help="equal bins by (width)"
    )


def add_plugin_argument(parser: argparse.ArgumentParser) -> None:
    """The file is loaded as the flag is read, so that its methods have names from then on."""

    def loaded(path: str) -> Path:
        try:
            load_plugin(path)
        except InputError as error:
            raise argparse.ArgumentTypeError(printable(with_flags(str(error)))) from error
        return Path(path)

    parser.add_argument(
        "--plugin",
        type=loaded,
        action="append",
        default=[],
        metavar="FILE.py",
        help="run this file, and add its selector classes as methods, named in lower case",
    )


def add_sample_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sample", type=int, metavar="ROWS", help="use a seeded sample of at most so many rows"
    )


def download(entry: catalogue.Entry) -> Path:
    notice(f"{entry.name}: {entry.credit}")
    with showing_progress(f"Downloading {entry.name}"):
        return catalogue.fetch(entry.name, progress=lambda done, _: advance(done / entry.size))


def read(source: str, options: argparse.Namespace, **own: str) -> Dataset:
    entry = catalogue.entries().get(source)
    # `load` would download it too, but with no progress and no credit.
    if entry and not entry.is_cached and not any(Path().glob(f"{source}*")):
        download(entry)
    reading = {name: getattr(options, name) for name in READING_OPTIONS}
    with showing_progress(f"Reading {source}"):
        data = load(source, **{k: v for k, v in (reading | own).items() if v is not None})
    for note in data.notes:
        notice(f"{data.name}: {with_flags(note)}")
    return data


def warn_of_columns(data: Dataset) -> None:
    for line in warning_lines(column_warnings(data)):
        notice(f"{data.name}: {line}")

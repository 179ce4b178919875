"""Keep the identifier and the chosen columns of a new file, with every cell as it was written.

The file needs no labels, and may have its columns in any order, extra ones, and new categories.
"""

import argparse
import sys
from pathlib import Path

from mlfs.atomic import write_atomically
from mlfs.choosing.choice_file import load_choice
from mlfs.cli.terminal import notice, printable, showing_progress
from mlfs.errors import InputError
from mlfs.export.kept_csv import kept_csv
from mlfs.io.loading import read_cells

_SEPARATORS = {".csv": None, ".txt": None, "": None, ".tsv": "\t"}
_LAYOUT = {
    "sheet": "the sheet of a workbook that has several",
    "encoding": "of a text file, such as cp1251",
    "separator": "between cells, such as ; or tab",
    "header": "the header's lines, counted from 1",
    "skip": "lines to leave out",
    "unskip": "lines that are data after all",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("choice", metavar="CHOICE", help="the choice.json that `choose` wrote")
    parser.add_argument("data", metavar="NEW", type=Path, help="a table with the chosen columns")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a .csv or .tsv to write (standard output)"
    )
    for name, meaning in _LAYOUT.items():
        parser.add_argument(f"--{name}", help=meaning)


def run(options: argparse.Namespace) -> None:
    choice, out = load_choice(options.choice), options.out
    if out and out.suffix.lower() not in _SEPARATORS:
        raise InputError(
            f"Cells are written as text, so end `out=` in .csv or .tsv, not {out.suffix}."
        )
    if out and out.exists() and out.samefile(options.data):
        raise InputError(f"Writing over {out} would lose its other columns. Change `out=`.")
    with showing_progress(f"Reading {options.data}"):
        cells = read_cells(options.data, **{name: getattr(options, name) for name in _LAYOUT})
    kept, notes = choice.cut(cells)
    content = kept_csv(kept, out and _SEPARATORS[out.suffix.lower()])
    for note in notes:
        notice(note)
    if out:
        write_atomically(out, content)
        notice(f"Wrote {len(kept):,} rows and {kept.shape[1]:,} columns to {out}.")
    else:
        text = content.decode("utf-8-sig")
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)

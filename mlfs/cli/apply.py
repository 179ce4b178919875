"""Keep the identifier and the chosen columns of a new file, with every cell as it was written.

The file needs no labels, and may have its columns in any order, extra ones, and new categories.
"""

import argparse
import sys
from pathlib import Path

from mlfs.atomic import write_atomically
from mlfs.choosing.applying import as_text, kept_cells
from mlfs.choosing.choice_file import load_choice
from mlfs.cli.terminal import notice, printable, showing_progress
from mlfs.errors import InputError
from mlfs.io.loading import read_cells

_SEPARATORS = {".csv": None, ".txt": None, "": None, ".tsv": "\t"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("choice", metavar="CHOICE", help="the choice.json that `choose` wrote")
    parser.add_argument("data", metavar="NEW", type=Path, help="a table with the chosen columns")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a .csv or .tsv to write (standard output)"
    )
    parser.add_argument("--sheet", help="the sheet of a workbook that has several")


def run(options: argparse.Namespace) -> None:
    choice, out = load_choice(options.choice), options.out
    if out and out.suffix.lower() not in _SEPARATORS:
        raise InputError(
            f"Cells are written as text, so end `out=` in .csv or .tsv, not {out.suffix}."
        )
    if out and out.exists() and out.samefile(options.data):
        raise InputError(f"Writing over {out} would lose its other columns. Change `out=`.")
    with showing_progress(f"Reading {options.data}"):
        cells = read_cells(options.data, options.sheet)
    kept, notes = kept_cells(choice, cells)
    text = as_text(kept, out and _SEPARATORS[out.suffix.lower()])
    for note in notes:
        notice(note)
    if out:
        write_atomically(out, text.encode())
        notice(f"Wrote {len(kept):,} rows and {kept.shape[1]:,} columns to {out}.")
    else:
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)

"""`load`: from whatever names a data set to a `Dataset`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError
from mlfs.io.budget import admit
from mlfs.io.files import DATA_SUFFIXES, File
from mlfs.io.formats import kind_of
from mlfs.io.frames import dataset_from
from mlfs.io.locating import locate, with_label_file
from mlfs.io.roles import Reading
from mlfs.io.set_files import read_group, read_table


def load(
    source: Any,
    labels: Any = None,
    *,
    name: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    groups: str | None = None,
    time: str | None = None,
    drop: str | Sequence[str] | None = None,
    positive: Any = None,
) -> Dataset:
    """Read a data set. docs/formats.md lists the forms, and docs/data.md how cells are read.

    Parameters
    ----------
    source : a folder, a file, a list of files, a sample's or catalogue set's name; or a
        DataFrame, array or sparse matrix, or a training and a test one in a list
    labels : column names; a count from the start or, if negative, from the end; a label file;
        or, for data in memory, the label matrix or a list of tags for each row
    name : replaces the name taken from the files
    decimal : "point" or "comma", for a table whose numbers can be read both ways
    sheet : the sheet to read, for a workbook with several
    groups : a column; rows with the same value in it stay on one side of a split
    time : a column of dates or numbers; test rows are later than training rows
    drop : columns to leave out
    positive : the value that means yes, for labels written as two words of your own

    >>> load("teaching")
    <Dataset teaching: 32 rows, 5 features, 2 labels>
    >>> load([[0.1, 5], [0.7, 3]], labels=[[0, 1], [1, 1]], name="mine")
    <Dataset mine: 2 rows, 2 features, 2 labels>
    """
    labels = os.fspath(labels) if isinstance(labels, os.PathLike) else labels
    reading = Reading(labels, decimal, sheet, groups, time, drop, positive)
    paths = source if isinstance(source, list | tuple) and source else [source]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return dataset_from(source, reading, name or "data")
    try:
        group, description = locate(paths)
        if isinstance(labels, str) and File(labels, b"").suffix in (*DATA_SUFFIXES, ".xml"):
            group, reading = with_label_file(group, File.at(labels)), replace(reading, labels=None)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    data = renamed(read_group(group, reading), name)
    given = tuple(map(os.fspath, paths))
    return replace(
        data,
        description=description,
        source=given if len(given) > 1 else given[0],
        options={**data.options, **({} if labels is None else {"labels": labels})},
    )


def read_cells(source: str | os.PathLike[str] | File, sheet: str | None = None) -> pd.DataFrame:
    """One file's cells as text, by line number. `attrs` holds its `file` and `separator`."""
    file = source if isinstance(source, File) else File.at(os.fspath(source))
    if file.suffix not in DATA_SUFFIXES or kind_of(file) not in ("table", "arff"):
        raise InputError(
            f"{file.name} is not a table with named columns. Give a CSV, Excel, Parquet or "
            "ARFF file."
        )
    admit([file])
    table = read_table(file, sheet)
    frame = pd.DataFrame({name: table.cells(j).written() for j, name in enumerate(table.names)})
    frame.index = pd.Index(table.lines, name=table.unit)
    frame.attrs = {"file": file.name, "separator": table.separator}
    return frame

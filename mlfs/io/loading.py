"""`load`: from whatever names a data set to a `Dataset`."""

import os
from dataclasses import replace
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.errors import InputError
from mlfs.io.files import DATA_SUFFIXES, File
from mlfs.io.frames import dataset_from
from mlfs.io.locating import locate, with_label_file
from mlfs.io.reading import Reading, read_group


def load(
    source: Any,
    labels: Any = None,
    *,
    name: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a data set. docs/data.md lists the forms.

    Parameters
    ----------
    source : a folder, a file, a list of files, a sample's or catalogue set's name; or a
        DataFrame, array or sparse matrix
    labels : column names; a count from the start or, if negative, from the end; a label file;
        or, for data in memory, the label matrix
    name : replaces the name taken from the files
    decimal : "point" or "comma", for a table whose numbers can be read both ways
    sheet : the sheet to read, for a workbook with several

    >>> load("teaching")
    <Dataset teaching: 32 rows, 5 features, 2 labels>
    >>> load([[0.1, 5], [0.7, 3]], labels=[[0, 1], [1, 1]], name="mine")
    <Dataset mine: 2 rows, 2 features, 2 labels>
    """
    paths = source if isinstance(source, list | tuple) and source else [source]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return dataset_from(source, labels, name or "data")
    labels = os.fspath(labels) if isinstance(labels, os.PathLike) else labels
    reading = Reading(labels, decimal, sheet)
    try:
        group, description = locate(paths)
        if isinstance(labels, str) and File(labels, b"").suffix in (*DATA_SUFFIXES, ".xml"):
            group, reading = with_label_file(group, File.at(labels)), Reading(None, decimal, sheet)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    data = renamed(read_group(group, reading), name)
    return replace(
        data,
        description=description,
        source=str(source) if len(paths) == 1 and paths is not source else None,
        options={**data.options, **({} if labels is None else {"labels": labels})},
    )

"""`load`: from whatever names a data set to a `Dataset`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mlfs.data.dataset import Dataset, renamed
from mlfs.data.words import TRUTH
from mlfs.errors import ChoiceNeededError, InputError
from mlfs.io.budget import admit
from mlfs.io.files import DATA_SUFFIXES, File
from mlfs.io.formats import is_data_file, kind_of
from mlfs.io.in_memory import dataset_from
from mlfs.io.locating import locate, with_label_file
from mlfs.io.one_file import read_table
from mlfs.io.reading_options import ReadingOptions, merged
from mlfs.io.set_files import read_group

_ONE_FEATURE = {"date": "number", "tags": "category", "text": "identifier"}
Lines = int | str | Sequence[int] | None


def load(
    source: Any,
    labels: Any = None,
    *,
    name: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    groups: str | bool | None = None,
    time: str | bool | None = None,
    drop: str | Sequence[str] | None = None,
    positive: Any = None,
    types: Mapping[str, str] | str | None = None,
    missing: Any = None,
    dates: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: Lines = None,
    skip: Lines = None,
    unskip: Lines = None,
) -> Dataset:
    """Read a data set. docs/formats.md lists the forms, and docs/data.md how cells are read.

    Parameters
    ----------
    source : a folder, a file, a list of files, a sample's or catalogue set's name; or a
        DataFrame, Polars or Arrow table, array or sparse matrix, or
        a training and a test one in a list
    labels : column names; a count from the start or, if negative, from the end; a label file;
        or, for data in memory, the label matrix or a list of tags for each row
    name : replaces the name taken from the files
    decimal : "point" or "comma", for a table whose numbers can be read both ways
    sheet : the sheet to read, for a workbook with several
    groups : a column; rows with the same value in it stay on one side of a split. False
        says that no column is a group
    time : a column of dates or numbers; test rows are later than training rows
    drop : columns or labels to leave out
    positive : the value that means yes, for labels written as two words of your own
    types : for some columns: number, category, date, tags, text or identifier
    missing : further cells that mean no value, such as ["-99", "not run"]
    dates : "day-first" or "month-first", for dates that can be read both ways
    encoding, separator : of a text file, in place of those that were found
    header : the header's line or lines, counted from 1; [] for none
    skip, unskip : lines to leave out; lines that are data although they would be left out

    >>> load("teaching")
    <Dataset teaching: 32 rows, 5 features, 2 labels>
    >>> load([[0.1, 5], [0.7, 3]], labels=[[0, 1], [1, 1]], name="mine")
    <Dataset mine: 2 rows, 2 features, 2 labels>
    """
    labels = os.fspath(labels) if isinstance(labels, os.PathLike) else labels
    layout = encoding, separator, header, skip, unskip
    options = ReadingOptions(
        labels, decimal, sheet, groups, time, drop, positive, types, missing, dates, *layout
    )
    paths = source if isinstance(source, list | tuple) and source else [source]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        data = dataset_from(source, options, name or "data")
        return replace(data, options=replace(options, labels=None).given)
    try:
        group, description = locate(paths)
        if isinstance(labels, str) and File(labels, b"").suffix in (*DATA_SUFFIXES, ".xml"):
            group, options = with_label_file(group, File.at(labels)), replace(options, labels=None)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    data = renamed(read_group(group, options), name)
    given = tuple(map(os.fspath, paths))
    return replace(
        data,
        description=description,
        source=given if len(given) > 1 else given[0],
        options={**data.options, **({} if labels is None else {"labels": labels})},
    )


def load_recorded(source: Any, options: Mapping[str, Any], checksum: str | None) -> Dataset:
    """A set as a stored study read it, perhaps before dates, tags, text and ticks were known."""
    name, options = options.get("name"), {k: v for k, v in options.items() if k != "name"}
    try:
        data = load(source, name=name, **options)
    except ChoiceNeededError as question:
        answer = {"types": {question.column: "category"}}
        if checksum is None or answer not in question.answers.values():
            raise
        return load_recorded(source, {**merged(options, answer), "name": name}, checksum)
    if checksum in (None, data.checksum) or not data.reading:
        return data
    several = [c for c in data.reading.described if c.role == "feature" and c.type in _ONE_FEATURE]
    types = {column.name: _ONE_FEATURE[column.type] for column in several}
    for tick in (feature for feature in data.features if feature.kind == "tick"):
        types[tick.column] = "number" if tick.value.casefold() in TRUTH else "category"
    if not types:
        return data
    plain = load(source, name=name, **merged(options, {"types": types}))
    return plain if plain.checksum == checksum else data


def read_cells(
    source: str | os.PathLike[str] | File, sheet: str | None = None, **layout: Any
) -> pd.DataFrame:
    """One file's cells as text, by line number. `attrs` holds its `file` and `separator`."""
    options = ReadingOptions(sheet=sheet, **layout)
    file = source if isinstance(source, File) else File.at(os.fspath(source))
    file = replace(file, encoding=options.encoding)
    if not is_data_file(file) or kind_of(file) not in ("table", "arff"):
        raise InputError(
            f"{file.name} is not a table with named columns. Give a CSV, Excel, Parquet or "
            "ARFF file."
        )
    admit([file])
    table = read_table(file, options)
    frame = pd.DataFrame({name: table.named(name).written() for name in table.names})
    frame.index = pd.Index(table.place.lines, name=table.place.unit)
    frame.attrs = {"file": file.name, "separator": table.layout.separator}
    return frame

"""A `Dataset` to files that load back the same."""

import csv
import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array
from mlfs.atomic import write_folder
from mlfs.data.dataset import Dataset, Rows, dense
from mlfs.data.dates import iso_dates
from mlfs.data.feature import Feature
from mlfs.errors import InputError, quoted
from mlfs.escaping import for_file_name, for_spreadsheet
from mlfs.io.arff.label_xml import Declarations, xml_text
from mlfs.io.arff.quoting import quote
from mlfs.progress import tracked

FORMATS = ("arff", "csv")
_AT_ONCE = 256
# By the length of a date in ISO 8601.
_JAVA_DATES = {10: "yyyy-MM-dd", 19: "yyyy-MM-dd'T'HH:mm:ss"}


def save(data: Dataset, folder: str | Path, format: str = "arff") -> list[Path]:
    """Write a data set as ARFF or CSV, with an XML file that names its labels."""
    contents = files_of(data, format)
    write_folder(Path(folder), contents)
    return [Path(folder) / name for name in contents]


def files_of(data: Dataset, format: str) -> dict[str, bytes]:
    if format not in FORMATS:
        raise InputError(f"The format must be arff or csv, not {quoted(format)}.")
    stem, write = for_file_name(data.name), _arff if format == "arff" else _csv
    # A tag may share its name with a feature, but two columns may not.
    aside = pd.DataFrame(index=range(data.n_rows)) if data.aside is None else data.aside
    aside = aside[
        [n for n in aside if n in (*data.identifiers, data.group_column, data.time_column)]
    ]
    taken = {*data.feature_names, *aside}
    labels = [f"{name} (label)" if name in taken else name for name in data.label_names]
    parts = {"": data.train} if data.test is None else {"-train": data.train, "-test": data.test}
    asides = aside[: len(data.train)], aside[len(data.train) :]
    dates = {j: _dates_of(data, j) for j, feature in enumerate(data.features) if feature.is_date}
    texts = {
        f"{stem}{role}.{format}": write(_Part(stem, rows, keys, labels, dates))
        for (role, rows), keys in zip(parts.items(), asides, strict=False)
    }
    texts[f"{stem}.xml"] = xml_text(_declarations(data, labels, format))
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    return {
        name: text.encode("utf-8-sig" if name.endswith(".csv") else "utf-8")
        for name, text in texts.items()
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@dataclass(frozen=True)
class _Part:
    """One file's rows. `dates` has the spelling of each value of each column of dates."""

    name: str
    rows: Rows
    keys: pd.DataFrame
    labels: list[str]
    dates: dict[int, dict[float, str]]

    def each_row(self) -> Iterator[tuple[list[str], Array]]:
        """The keys as text, and the features and labels as numbers."""
        for first in tracked(range(0, len(self.rows), _AT_ONCE), 1 + len(self.rows) // _AT_ONCE):
            block = slice(first, first + _AT_ONCE)
            numbers = np.hstack([dense(self.rows.values[block]), self.rows.Y[block]])
            yield from zip(self.keys[block].to_numpy().tolist(), numbers, strict=True)


def _dates_of(data: Dataset, feature: int) -> dict[float, str]:
    parts = filter(None, [data.train, data.test])
    seconds = np.unique(np.concatenate([rows.column(feature) for rows in parts]))
    seconds = seconds[~np.isnan(seconds)]
    return dict(zip(seconds.tolist(), iso_dates(seconds).tolist(), strict=True))


def _declarations(data: Dataset, labels: list[str], format: str) -> Declarations:
    nominal = {f.name: f for f in data.features if f.categories not in (None, ("0", "1"))}
    roles = [("identifier", name) for name in data.identifiers]
    # Its weekday, month and hour are columns of their own by now, if they were kept.
    roles += [("number", feature.name) for feature in data.features if feature.is_date]
    keys = ("groups", data.group_column), ("time", data.time_column)
    roles += [(role, name) for role, name in keys if name is not None]
    return Declarations(labels, nominal if format == "csv" else {}, roles)


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _arff(part: _Part) -> str:
    lines = [f"@relation {quote(part.name)}", ""]
    lines += [f"@attribute {quote(name)} string" for name in part.keys]
    spellings: list[dict[float, str]] = []
    for j, column in enumerate(
        [*part.rows.features, *(Feature(n, ("0", "1")) for n in part.labels)]
    ):
        spelling = {float(code): quote(word) for code, word in enumerate(column.categories or ())}
        kind = f"{{{','.join(spelling.values())}}}" if spelling else "numeric"
        # Weka cannot hold a microsecond, so such dates stay numbers.
        if pattern := _JAVA_DATES.get(len(next(iter(part.dates.get(j, {}).values()), ""))):
            spelling, kind = part.dates[j], f'date "{pattern}"'
        spellings.append(spelling)
        lines.append(f"@attribute {quote(column.name)} {kind}")

    def cell(spelling: dict[float, str], value: float) -> str:
        return "?" if isnan(value) else spelling[value] if spelling else _number(value)

    lines += ["", "@data"]
    for keys, row in part.each_row():
        cells = [quote(key) if key else "?" for key in keys]
        if sparse.issparse(part.rows.values):
            stored = np.flatnonzero(row).tolist()
            entries = [
                *enumerate(cells),
                *((len(keys) + j, cell(spellings[j], row[j])) for j in stored),
            ]
            lines.append("{" + ",".join(f"{index} {text}" for index, text in entries) + "}")
        else:
            lines.append(",".join([*cells, *map(cell, spellings, row.tolist())]))
    return "\n".join(lines) + "\n"


def _csv(part: _Part) -> str:
    features = part.rows.features
    spellings = [
        part.dates.get(j) or dict(enumerate(map(for_spreadsheet, feature.categories or ())))
        for j, feature in enumerate(features)
    ] + [{}] * len(part.labels)
    # An empty cell in a label's column could be read as no.
    gaps = [""] * len(features) + ["NA"] * len(part.labels)

    def cell(spelling: Mapping[Any, str], gap: str, value: float) -> str:
        return gap if isnan(value) else spelling[value] if spelling else _number(value)

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(for_spreadsheet, [*part.keys, *(f.name for f in features), *part.labels]))
    for keys, row in part.each_row():
        writer.writerow([*map(for_spreadsheet, keys), *map(cell, spellings, gaps, row.tolist())])
    return buffer.getvalue()

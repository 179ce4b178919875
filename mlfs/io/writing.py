"""A `Dataset` to files that load back the same."""

import csv
import io
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
from scipy import sparse

from mlfs.data.dataset import Dataset, Rows, dense
from mlfs.data.feature import Feature
from mlfs.errors import InputError, quoted
from mlfs.escaping import for_file_name, for_spreadsheet
from mlfs.io.arff.quoting import quote

FORMATS = ("arff", "csv")


def save(data: Dataset, folder: str | Path, format: str = "arff") -> list[Path]:
    """Write a data set as ARFF or CSV, with an XML file that names its labels."""
    contents = files_of(data, format)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (Path(folder) / name).write_bytes(content)
    return [Path(folder) / name for name in contents]


def files_of(data: Dataset, format: str) -> dict[str, bytes]:
    if format not in FORMATS:
        raise InputError(f"The format must be arff or csv, not {quoted(format)}.")
    stem, write = for_file_name(data.name), _arff if format == "arff" else _csv
    # A tag may share its name with a feature, but two columns may not.
    taken = set(data.feature_names)
    labels = [f"{name} (label)" if name in taken else name for name in data.label_names]
    parts = {"": data.train} if data.test is None else {"-train": data.train, "-test": data.test}
    texts = {f"{stem}{role}.{format}": write(stem, rows, labels) for role, rows in parts.items()}
    texts[f"{stem}.xml"] = _xml(labels, data.features if format == "csv" else ())
    return {name: text.encode() for name, text in texts.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _xml(labels: list[str], features: tuple[Feature, ...]) -> str:
    entries = "".join(f"  <label name={quoteattr(name)}/>\n" for name in labels)
    for feature in features:
        if feature.categories not in (None, ("0", "1")):
            inner = "".join(
                f"<category name={quoteattr(name)}/>" for name in feature.categories or ()
            )
            entries += f"  <feature name={quoteattr(feature.name)}>{inner}</feature>\n"
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<labels xmlns="http://mulan.sourceforge.net/labels">\n{entries}</labels>\n'
    )


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _arff(name: str, rows: Rows, labels: list[str]) -> str:
    columns = [*rows.features, *(Feature(label, ("0", "1")) for label in labels)]
    spellings = [c.categories and [quote(category) for category in c.categories] for c in columns]

    def cell(column: int, value: float) -> str:
        spelling = spellings[column]
        return "?" if np.isnan(value) else spelling[int(value)] if spelling else _number(value)

    lines = [f"@relation {quote(name)}", ""]
    for column, spelling in zip(columns, spellings, strict=True):
        kind = f"{{{','.join(spelling)}}}" if spelling else "numeric"
        lines.append(f"@attribute {quote(column.name)} {kind}")
    lines += ["", "@data"]
    for row in _each_row(rows):
        if sparse.issparse(rows.values):
            entries = (f"{j} {cell(int(j), row[j])}" for j in np.flatnonzero(row))
            lines.append(f"{{{','.join(entries)}}}")
        else:
            lines.append(",".join(cell(j, value) for j, value in enumerate(row)))
    return "\n".join(lines) + "\n"


def _csv(_: str, rows: Rows, labels: list[str]) -> str:
    categories = [feature.categories for feature in rows.features] + [None] * len(labels)

    def cell(names: tuple[str, ...] | None, value: float) -> str:
        if np.isnan(value):
            return ""
        return for_spreadsheet(names[int(value)]) if names else _number(value)

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(for_spreadsheet, [feature.name for feature in rows.features] + labels))
    writer.writerows(map(cell, categories, row) for row in _each_row(rows))
    return buffer.getvalue()


def _each_row(rows: Rows) -> Iterator[np.ndarray]:
    for first in range(0, len(rows), 256):
        block = slice(first, first + 256)
        yield from np.hstack([dense(rows.values[block]), rows.Y[block]])

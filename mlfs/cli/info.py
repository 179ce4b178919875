"""Describe a data set."""

import argparse
import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import pandas as pd

from mlfs.cli.common import DATA_HELP, add_reading_arguments, read
from mlfs.cli.terminal import printable
from mlfs.data.reading import Reading
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.set_aside import with_roles_in_effect, without_keys
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import InputError, listed, with_flags
from mlfs.escaping import shortened
from mlfs.exploration.label_measures import summary_of
from mlfs.information.diagnostics import BinnedData

_MOST_COLUMNS, _MOST_SKIPPED, _FIRST_ROWS = 60, 10, 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    data = read(options.data, options)
    cautions = [caution.text for caution in BinnedData(data).cautions]
    warnings = column_warnings(data)
    reading = data.reading
    with suppress(InputError):  # A set of nothing but identifiers can still be described.
        reading = reading and with_roles_in_effect(reading, data, without_keys(data))
    facts = {
        "name": data.name,
        "rows": data.n_rows,
        "train_rows": len(data.train),
        "test_rows": len(data.test) if data.test else 0,
        "features": data.n_features,
        "labels": data.n_labels,
        "cardinality": data.cardinality,
        "density": data.density,
    }
    if options.json:
        names = {"label_names": data.label_names, "feature_names": data.feature_names}
        rest = {
            "label_counts": data.label_counts.tolist(),
            "notes": data.notes,
            "cautions": cautions,
            "warnings": [warning.as_data(with_flags) for warning in warnings],
        }
        last = {"reading": reading and _as_data(reading), "checksum": data.checksum}
        print(json.dumps(facts | summary_of(data) | names | rest | last, indent=2))
        return
    lines = [
        f"{name.replace('_', ' '):<13}{round(value, 3) if isinstance(value, float) else value}"
        for name, value in (facts | {"label names": listed(data.label_names, 20)}).items()
    ]
    lines += [data.description, *(_as_lines(reading) if reading else []), *cautions]
    lines += [f"Warning: {with_flags(line)}" for line in warning_lines(warnings)]
    print(printable("\n".join(filter(None, lines))).rstrip())


def _as_data(reading: Reading) -> dict[str, Any]:
    return asdict(reading.layout) | {
        "skipped": [row._asdict() for row in reading.layout.skipped],
        "columns": [column._asdict() for column in reading.described],
        "yes": reading.yes,
        "first_rows": reading.top,
    }


def _as_lines(reading: Reading) -> list[str]:
    """A line for each column. Of a wide table, plain features and labels show only at the ends."""
    layout, columns = reading.layout, reading.columns
    separator = {"\t": "tab", " ": "space"}.get(layout.separator or "", layout.separator)
    header = ",".join(map(str, layout.header))
    said = {
        "sheet": layout.sheet,
        "encoding": layout.encoding,
        "separator": separator,
        "header": header,
    }
    lines = [f"{name:<13}{value}" for name, value in said.items() if value]
    lines += [
        f"{'left out':<13}line {row.line}, {row.why}: {shortened(row.text, 50)}"
        for row in layout.skipped[:_MOST_SKIPPED]
    ]
    if (more := len(layout.skipped) - _MOST_SKIPPED) > 0:
        lines.append(f"{'left out':<13}{more:,} more lines")
    if len(columns) > _MOST_COLUMNS:
        alike = columns.groupby(["type", "role"])
        columns = columns[(alike.cumcount() < 8) | (alike.cumcount(ascending=False) < 2)]
    top = {name: list(cells.values())[:_FIRST_ROWS] for name, cells in reading.top.items()}
    first = [
        " | ".join(shortened(cell, 14) for cell in top.get(name, [])) for name in columns["name"]
    ]
    shown = columns.map(shortened, limit=60).assign(**{"first rows": first})
    shown = pd.concat([pd.DataFrame([shown.columns], columns=shown.columns), shown])
    padded = shown.apply(lambda cells: cells.str.ljust(cells.str.len().max()))
    table = ["  ".join(row).rstrip() for row in padded.itertuples(index=False)]
    if hidden := len(reading.described) - len(columns):
        table.append(f"... and {hidden:,} more columns like these, which --json lists")
    return [*lines, "\n".join(["", *table, ""])]

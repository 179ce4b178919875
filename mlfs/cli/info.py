"""Describe a data set."""

import argparse
import json

from mlfs.cli.common import DATA_HELP, add_reading_arguments, read
from mlfs.cli.terminal import printable
from mlfs.data.suspects.finding import column_warnings
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import listed, with_flags
from mlfs.information.diagnostics import BinnedData


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    data = read(options.data, options)
    cautions = [caution.text for caution in BinnedData(data).cautions]
    warnings = column_warnings(data)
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
        print(json.dumps(facts | names | rest | {"checksum": data.checksum}, indent=2))
        return
    lines = [
        f"{name.replace('_', ' '):<13}{round(value, 3) if isinstance(value, float) else value}"
        for name, value in (facts | {"label names": listed(data.label_names, 20)}).items()
    ]
    lines += [data.description, *cautions]
    lines += [f"Warning: {with_flags(line)}" for line in warning_lines(warnings)]
    print(printable("\n".join(filter(None, lines))))

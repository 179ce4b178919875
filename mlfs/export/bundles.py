"""The files of a results folder, by name."""

import json
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted
from mlfs.escaping import spreadsheet_csv
from mlfs.export.figures import figure_files
from mlfs.export.latex import table_files
from mlfs.export.report import report
from mlfs.io.writing import files_of
from mlfs.study.opening import RECORD, STUDY
from mlfs.study.records import record_of
from mlfs.study.results import Results
from mlfs.study.study import Study
from mlfs.study.study_file import study_text

FIGURE_FORMATS = ("pdf",)


def files_of_results(
    results: Results,
    figures: str | None = None,
    folder: Path | None = None,
    pages: Mapping[str, str] | None = None,
) -> dict[str, bytes]:
    """Paths in study.toml are relative to `folder`. `pages` take the place of the report."""
    if figures not in (None, *FIGURE_FORMATS):
        raise InputError(f'Figures are written with `figures="pdf"`, not {quoted(figures)}.')
    frames = {
        "curves": results.curves,
        "summary": results.summary,
        "by-split": results.by_split,
        "rankings": results.rankings,
        "all-features": results.baseline,
        "no-features": results.no_features,
        "timings": results.timings,
        "failures": results.failures,
    }
    frames |= {} if results.tuned.empty else {"tuned": results.tuned}
    frames |= {} if results.settings.at is None else {"at-k": results.at(results.settings.at)}
    files, copies = _copies_of_data(results)
    files |= {f"{name}.csv": _csv(frame) for name, frame in frames.items()}
    texts = {STUDY: study_text(results.study, folder, copies)}
    if not results.summary.empty:
        texts |= table_files(results) | dict(pages or {"report.html": report(results)})
    files |= {name: text.encode() for name, text in texts.items()}
    if figures and not results.summary.empty:
        files |= {f"figures/{name}": pdf for name, pdf in figure_files(results).items()}
    record = {"files": list(files)} | record_of(results)
    return files | {RECORD: json.dumps(record, separators=(",", ":")).encode()}


def _csv(frame: pd.DataFrame) -> bytes:
    # As categories, each name is made safe once and not in each of a million rows.
    names = frame.columns.intersection(["dataset", "method", "metric"])
    content = spreadsheet_csv(frame.astype(dict.fromkeys(names, "category")))
    # Programs read these too, and only text beyond ASCII needs the mark that can trip them.
    bare = content.removeprefix(BOM_UTF8)
    return bare if bare.isascii() else content


def _copies_of_data(results: Results) -> tuple[dict[str, bytes], dict[str, dict[str, Any]]]:
    """The files, and the entries in study.toml, of the sets that no path leads to."""
    files: dict[str, bytes] = {}
    entries = {}
    for data in results.study.datasets if isinstance(results.study, Study) else ():
        if data.source is None:
            own = {f"data/{name}": content for name, content in files_of(data, "arff").items()}
            files |= own
            entries[data.name] = {"path": list(own), "name": data.name, **_overruled(data)}
    return files, entries


def _overruled(data: Dataset) -> dict[str, Any]:
    """The options that say that a column is no group or identifier, which ARFF cannot say."""
    types = {n: t for n, t in data.options.get("types", {}).items() if n in data.feature_names}
    no_groups = {"groups": False} if data.options.get("groups") is False else {}
    return no_groups | ({"types": types} if types else {})

"""The files of a results folder, by name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from mlfs import plots
from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted
from mlfs.evaluation.metrics import METRICS, PAPER_METRICS
from mlfs.export import report
from mlfs.export.tables import TextTable, beside_published_table, csv_of, friedman_text_table
from mlfs.io.writing import files_of
from mlfs.study import paper
from mlfs.study.records import record_of
from mlfs.study.results import Results
from mlfs.study.study_file import study_text

RECORD, STUDY = "results.json", "study.toml"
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
        "timings": results.timings,
        "failures": results.failures,
    }
    frames |= {} if results.tuned.empty else {"tuned": results.tuned}
    frames |= {} if results.settings.at is None else {"at-k": results.at(results.settings.at)}
    files, copies = _copies_of_data(results)
    texts = {f"{name}.csv": csv_of(frame) for name, frame in frames.items()}
    texts |= {"summary.tex": "\n".join(report.table_of(results, m).to_latex() for m in METRICS)}
    texts |= pages or {"report.html": report.report(results)}
    texts[STUDY] = study_text(results.study, folder, copies)
    files |= {name: text.encode() for name, text in texts.items()}
    record = {"files": list(files)} | record_of(results)
    return files | {RECORD: json.dumps(record, separators=(",", ":")).encode()}


def _copies_of_data(results: Results) -> tuple[dict[str, bytes], dict[str, dict[str, Any]]]:
    """The files, and the entries in study.toml, of the sets that no path leads to."""
    files, entries = {}, {}
    for data in results.datasets:
        if isinstance(data, Dataset) and data.source is None:
            own = {f"data/{name}": content for name, content in files_of(data, "arff").items()}
            files |= own
            entries[data.name] = {"path": list(own), "name": data.name}
    return files, entries


def comparison_files(results: Results) -> dict[str, str]:
    return {name: content.decode() for name, content in files_of_results(results).items()}


def reproduction_files(results: Results) -> dict[str, str]:
    both, files = paper.beside_published(results.summary), {}
    tables = paper_tables(results)
    for number, table in tables.items():
        files |= {f"table-{number}.csv": table.to_csv(), f"table-{number}.tex": table.to_latex()}
    figures: list[report.Block] = []
    for number, name in paper.FIGURES.items():
        if name in pd.unique(results.summary["dataset"]):
            curves = plots.curves(results, name, as_share=True)
            figures += [
                ("heading", f"Fig. {number}: {name}"),
                report.chart(curves, f"fig-{number}"),
            ]
    sections = {
        "Tables 2-6": [
            ("text", paper.agreement_sentence(both)),
            *map(report.table, tables.values()),
        ],
        "Figs. 3-5": figures,
        "Fig. 6, ours": report.diagrams(results, list(PAPER_METRICS), "fig-6-ours"),
        "Fig. 6, published": report.diagrams(
            paper.published(), list(PAPER_METRICS), "fig-6-published"
        ),
    }
    page = report.page("The WFRFS paper, recomputed", sections | report.sections_of(results))
    return files | {"beside-published.csv": csv_of(both), "report.html": page}


def paper_tables(results: Results) -> dict[int, TextTable]:
    """The paper's Tables 2-6 by number, with our cells beside the published ones."""
    both = paper.beside_published(results.summary)
    tables = {paper.table_number(m): beside_published_table(both, m) for m in PAPER_METRICS}
    return tables | {6: friedman_text_table(paper.friedman_table(results.summary))}

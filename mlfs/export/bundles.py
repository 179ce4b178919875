"""The files that `mlfs compare` and `mlfs reproduce` write, by name."""

import pandas as pd

from mlfs import plots
from mlfs.evaluation.metrics import METRICS, PAPER_METRICS
from mlfs.export import report
from mlfs.export.tables import TextTable, beside_published_table, csv_of, friedman_text_table
from mlfs.study import paper
from mlfs.study.results import Results


def comparison_files(results: Results) -> dict[str, str]:
    return _data_files(results) | {"report.html": report.report(results)}


def reproduction_files(results: Results) -> dict[str, str]:
    both, files = paper.beside_published(results.summary), _data_files(results)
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


def _data_files(results: Results) -> dict[str, str]:
    frames = {
        "curves": results.curves,
        "summary": results.summary,
        "rankings": results.rankings,
        "all-features": results.baseline,
        "failures": results.failures,
    }
    latex = "\n".join(report.table_of(results, metric).to_latex() for metric in METRICS)
    return {f"{name}.csv": csv_of(frame) for name, frame in frames.items()} | {"summary.tex": latex}

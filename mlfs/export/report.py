"""One HTML file with a whole comparison in it, which opens offline."""

from collections.abc import Iterable, Mapping
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
import plotly.io
from plotly.offline import get_plotlyjs

from mlfs.errors import with_flags
from mlfs.escaping import for_file_name
from mlfs.evaluation.metrics import METRICS
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export import result_tables
from mlfs.export.recipes import standings_recipe
from mlfs.export.significance_tables import effects_table
from mlfs.export.tables import TextTable
from mlfs.export.web import save_buttons
from mlfs.locations import own_text
from mlfs.plots import panels
from mlfs.plots.drawings import Drawing, Panels
from mlfs.plots.ranks import diagram_of
from mlfs.plots.screen import spec_of
from mlfs.plots.slide import slide_of
from mlfs.selection.registry import caveats_of, title_of
from mlfs.statistics.across import Significance
from mlfs.statistics.standings import Standings
from mlfs.study.results import Results

# A kind ("heading", "text", "note", "code" or "html") and its content.
Block = tuple[str, str]


def report(results: Results, metric: str = "macro_f1", k: int | float | None = None) -> str:
    """A self-contained HTML page: the verdict, then tables, tests, curves, features and settings.

    The verdict is for `metric`. It and the tables are at `k`, by default the study's `at` or else
    the mean over k.
    """
    standings = results.standings(metric, results.settings.at if k is None else k)
    return page("Feature selection compared", sections_of(standings), standings.conclusion)


def sections_of(first: Standings) -> dict[str, list[Block]]:
    results = first.results
    every = [first, *(results.standings(m, first.k) for m in results.metrics if m != first.metric)]
    tables = [table(result_tables.standings_table(one)) for one in every]
    scored = list(pd.unique(results.summary["dataset"]))
    sections = {
        "Bear in mind": _notes([*failure_lines(results), *results.notes, *_warnings(results)]),
        "Standings": [tables[0], chart(slide_of(first).panels, f"standings-{first.metric}")],
        "Other metrics": tables[1:],
        "Significance": diagrams(filter(None, (one.significance for one in every)), "ranks"),
        "Curves": _curves(results, scored),
        "Parameters": [*_if_any(result_tables.tuned_table(results)), *_sweeps(first)],
        "How many features?": _if_any(result_tables.smallest_k_table(results, first.metric, 0.05)),
        "Selected features": [table(result_tables.selected_table(results, n)) for n in scored],
        "Run times": [table(result_tables.timings_table(results))],
        "Settings": _settings(first),
    }
    return {heading: blocks for heading, blocks in sections.items() if blocks}


def page(title: str, sections: dict[str, list[Block]], lead: str = "") -> str:
    """`lead` is the answer, set large above everything else."""
    template = jinja2.Environment(autoescape=True).from_string(own_text("export/report.html.jinja"))
    scripts = {"plotly_js": get_plotlyjs(), "save_js": own_text("export/save_figure.js")}
    return template.render(
        title=title, lead=lead, sections=sections, css=own_text("export/shared.css"), **scripts
    )


def table(content: TextTable) -> Block:
    return "html", content.to_html()


def chart(figure: go.Figure | Drawing, name: str) -> Block:
    content = figure.to_dict() if isinstance(figure, go.Figure) else spec_of(figure)
    drawn = plotly.io.to_html(
        content,
        full_html=False,
        include_plotlyjs=False,
        div_id=for_file_name(name),
        config={"displayModeBar": False},
        validate=False,
    )
    return "html", f"<figure>{drawn}{save_buttons(name)}</figure>"


def _if_any(content: TextTable | None) -> list[Block]:
    return [table(content)] if content else []


def diagrams(tests: Iterable[Significance], stem: str) -> list[Block]:
    blocks: list[Block] = []
    for result in tests:
        blocks += [
            ("heading", METRICS[result.metric].title),
            ("text", result.conclusion),
            *(note for note in _notes(result.notes) if note not in blocks),
            chart(diagram_of(result), f"{stem}-{result.metric}"),
            ("text", result.friedman_line),
        ]
        if not result.has_too_few_sets:
            blocks += [("text", result.practical_conclusion), table(effects_table(result))]
    return blocks


def failure_lines(results: Results) -> list[str]:
    distinct = results.failures.drop_duplicates(["dataset", "method"])
    return [
        f"{title_of(row.method)} has no result on {row.dataset}: {row.reason}"
        for row in distinct.itertuples()
    ]


def _notes(texts: Iterable[str]) -> list[Block]:
    return [("note", with_flags(text)) for text in texts]


def _warnings(results: Results) -> list[str]:
    return [f"{facts.name}: {line}" for facts in results.facts for line in facts.warnings]


def _curves(results: Results, scored: list[str]) -> list[Block]:
    blocks: list[Block] = [("text", panels.BANDS)] * (results.n_splits > 1 and bool(scored))
    for name, curves in panels.curves_by_set(results, scored, results.metrics).items():
        blocks += [("heading", name), chart(Panels(curves), f"curves-{name}")]
    return blocks


def _sweeps(standings: Standings) -> list[Block]:
    results, blocks = standings.results, []
    for varied in panels.main_sweeps(results):
        drawing = panels.sensitivity_panels(results, varied, standings.metric, None)
        blocks += [
            ("heading", f"Sensitivity to {' and '.join(varied)}"),
            ("text", "These are scores on test rows, so the best of them flatters its setting."),
            chart(drawing, f"sensitivity-{'-'.join(varied)}"),
        ]
    return blocks


def _settings(standings: Standings) -> list[Block]:
    results, settings = standings.results, standings.results.settings
    chosen = {name: "default" if value is None else value for name, value in vars(settings).items()}
    checksums = {facts.name: facts.checksum for facts in results.facts}
    blocks = [
        ("text", f"Protocol {settings.protocol}: {PROTOCOLS[settings.protocol]}"),
        *(("text", caveat) for caveat in caveats_of(results.methods)),
        _listing("Settings and seed", "Setting", "Value", chosen),
        table(result_tables.datasets_table(results)),
        *(
            ("text", f"{facts.name}: {with_flags(line)}")
            for facts in results.facts
            for line in filter(None, [facts.description, *facts.notes])
        ),
        _listing("Checksums of the data sets' content", "Data set", "SHA-256", checksums),
        _listing("Versions that computed these results", "Package", "Version", results.versions),
    ]
    if recipe := standings_recipe(standings):
        codes = filter(None, [recipe.study, recipe.command, recipe.python])
        blocks += [("heading", "Reproduce"), *(("code", code) for code in codes)]
    return blocks


def _listing(caption: str, key: str, heading: str, values: Mapping[str, Any]) -> Block:
    cells = pd.Series({name: str(value) for name, value in values.items()}, name=heading)
    return table(TextTable(caption, cells.rename_axis(key).to_frame(), is_text=True))

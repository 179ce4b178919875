"""One HTML file with a whole comparison in it, which opens offline."""

import platform
from importlib.metadata import version
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mlfs import plots
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError
from mlfs.escaping import for_file_name
from mlfs.evaluation.metrics import METRICS
from mlfs.evaluation.protocols import PROTOCOLS
from mlfs.export.recipes import compare_recipe
from mlfs.export.tables import TextTable, summary_table
from mlfs.export.web import asset, save_buttons
from mlfs.selection.registry import caveats_of
from mlfs.statistics.significance import significance
from mlfs.study.results import Results

Block = tuple[str, str]
_LIBRARIES = (
    "mlfs-dashboard",
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "scikit-multilearn-ng",
    "numba",
    "plotly",
)


def report(results: Results) -> str:
    """A self-contained HTML page: tables, diagrams, curves, settings, checksums and versions."""
    return page("Feature selection compared", sections_of(results))


def sections_of(results: Results) -> dict[str, list[Block]]:
    curves = [
        block
        for name in pd.unique(results.summary["dataset"])
        for block in [
            ("heading", name),
            chart(plots.curves(results, name, list(METRICS)), f"curves-{name}"),
        ]
    ]
    return {
        "Tables": _failures(results) + [table(table_of(results, metric)) for metric in METRICS],
        "Significance": diagrams(results, list(METRICS), "ranks"),
        "Curves": curves,
        "Settings": _settings(results),
    }


def page(title: str, sections: dict[str, list[Block]]) -> str:
    template = jinja2.Environment(autoescape=True).from_string(asset("report.html.jinja"))
    scripts = {"plotly_js": get_plotlyjs(), "save_js": asset("save_figure.js")}
    return template.render(title=title, sections=sections, css=asset("shared.css"), **scripts)


def table_of(results: Results, metric: str) -> TextTable:
    folds = results.settings.folds
    over = f"k, after averaging {folds} folds" if folds else "k"
    over += f" ({results.settings.protocol} protocol)"
    return summary_table(
        results.summary, metric, [d.name for d in results.datasets], results.methods, over
    )


def table(content: TextTable) -> Block:
    return "html", content.to_html()


def chart(figure: go.Figure, name: str) -> Block:
    drawn = figure.update_layout(template="plotly_white").to_html(
        full_html=False,
        include_plotlyjs=False,
        div_id=for_file_name(name),
        config={"displayModeBar": False},
        default_height=figure.layout.height,
    )
    return "html", f"<figure>{drawn}{save_buttons(name)}</figure>"


def diagrams(scores: Any, metrics: list[str], stem: str) -> list[Block]:
    blocks: list[Block] = []
    for metric in metrics:
        try:
            result = significance(scores, metric)
        except InputError as error:
            blocks += [] if ("text", str(error)) in blocks else [("text", str(error))]
            continue
        blocks += [("heading", METRICS[metric].title), ("text", result.conclusion)]
        blocks += [("text", note) for note in [result.friedman_line, *result.notes]]
        blocks.append(chart(plots.critical_difference(result), f"{stem}-{metric}"))
    return blocks


def _failures(results: Results) -> list[Block]:
    return [("text", line) for line in failure_lines(results) + results.notes]


def failure_lines(results: Results) -> list[str]:
    distinct = results.failures.drop_duplicates(["dataset", "method"])
    return [
        f"{row.method} has no result on {row.dataset}: {row.reason}"
        for row in distinct.itertuples()
    ]


def _settings(results: Results) -> list[Block]:
    settings = results.settings
    sets = pd.DataFrame(
        [
            {
                "Data set": data.name,
                "Rows": data.n_rows,
                "Features": data.n_features,
                "Labels": data.n_labels,
                "k": "{} to {}".format(*settings.ks_for(data)[[0, -1]]),
                "Split": f"{settings.folds} folds"
                if settings.folds
                else "given"
                if data.test
                else "seeded",
                "SHA-256": data.checksum,
            }
            for data in results.datasets
        ]
    )
    chosen = {name: "default" if value is None else value for name, value in vars(settings).items()}
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    blocks = [
        ("text", f"Protocol {settings.protocol}: {PROTOCOLS[settings.protocol]}"),
        *(("text", caveat) for caveat in caveats_of(results.methods)),
        table(
            TextTable(
                "Settings and seed",
                pd.Series(chosen, name="Value").rename_axis("Setting").to_frame(),
            )
        ),
        table(TextTable("Data sets, with checksums of their content", sets.set_index("Data set"))),
        *(("text", f"{d.name}: {d.description}") for d in results.datasets if d.description),
        table(
            TextTable(
                "Versions", pd.Series(versions, name="Version").rename_axis("Package").to_frame()
            )
        ),
    ]
    if _is_repeatable(results):
        recipe = compare_recipe(results)
        blocks += [("heading", "Reproduce"), ("code", recipe.command), ("code", recipe.python)]
    return blocks


def _is_repeatable(results: Results) -> bool:
    """Whether names and files say it all; objects made in Python have no recipe."""
    methods = [entrant.method for entrant in results._entrants]
    return (
        all(isinstance(m, str) or (isinstance(m, Ranking) and m.source) for m in methods)
        and all(data.source for data in results.datasets)
        and isinstance(results.settings.classifier, str)
    )

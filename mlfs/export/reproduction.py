"""The WFRFS paper's tables and figures, ours beside the published ones."""

import pandas as pd

from mlfs.escaping import spreadsheet_csv
from mlfs.evaluation.metrics import METRICS, PAPER_METRICS
from mlfs.export import report
from mlfs.export.score_grid import number, ranked_table, titled, wide, with_spread
from mlfs.export.tables import TextTable
from mlfs.plots.panels import curve_panels
from mlfs.statistics.across import significance
from mlfs.statistics.hypotheses import f_threshold, iman_davenport
from mlfs.statistics.scores import ScoreTable, score_table
from mlfs.statistics.sentences import counted
from mlfs.study import paper
from mlfs.study.results import Results

WITH_AND_WITHOUT = ("wfrfs", "wfrfs-static")


def paper_files(results: Results) -> dict[str, str]:
    """What `mlfs reproduce` writes beside a comparison's files, and its report."""
    both, protocol = paper.beside_published(results.summary), results.settings.protocol
    tables = {
        paper.table_number(metric): beside_published_table(both, metric, protocol)
        for metric in PAPER_METRICS
    }
    tables[6] = friedman_table(results.summary, protocol)
    files = {"beside-published.csv": spreadsheet_csv(both).decode()}
    for place, table in tables.items():
        files |= {f"table-{place}.csv": table.to_csv(), f"table-{place}.tex": table.to_latex()}
    figures: list[report.Block] = []
    for place, name in paper.FIGURES.items():
        if name in pd.unique(results.summary["dataset"]):
            panels = curve_panels(results, name, PAPER_METRICS, as_share=True)
            figures += [("heading", f"Fig. {place}: {name}"), report.chart(panels, f"fig-{place}")]
    ours = filter(None, (results.standings(metric).significance for metric in PAPER_METRICS))
    theirs = (significance(paper.published(), metric) for metric in PAPER_METRICS)
    sections = {
        "Tables 2-6": [("note", paper.KNOWN_DIFFERENCES), *map(report.table, tables.values())],
        "Figs. 3-5": figures,
        "Fig. 6, ours": report.diagrams(ours, "fig-6-ours"),
        "Fig. 6, published": report.diagrams(theirs, "fig-6-published"),
    }
    sections |= report.sections_of(results.standings())
    lead = f"Under the {protocol} protocol, {paper.agreement_sentence(both)}"
    page = report.page("The WFRFS paper, recomputed", sections, lead)
    return files | {"report.html": page}


def published_table(metric: str) -> TextTable:
    rows, ranked = (
        paper.published().query("metric == @metric"),
        score_table(paper.published(), metric),
    )
    cells = with_spread(ranked.scores, wide(rows, "std", *ranked.scores.axes))
    caption = (
        f"{METRICS[metric].axis_title}, as published, under the paper's protocol: mean ± standard "
        "deviation over k, which says nothing about chance."
    )
    return ranked_table(caption, ranked, cells)


def beside_published_table(both: pd.DataFrame, metric: str, protocol: str) -> TextTable:
    """From `paper.beside_published`: two rows per data set, with our disagreeing cells marked."""
    rows = both[both["metric"] == metric]
    order = list(pd.unique(rows["dataset"])), list(pd.unique(both["method"]))
    mean, std, their_mean, their_std, agrees = (
        wide(rows, column, *order)
        for column in ("mean", "std", "published_mean", "published_std", "agrees")
    )
    sides = {"published": with_spread(their_mean, their_std), "ours": with_spread(mean, std)}
    cells = pd.concat(sides).swaplevel().loc[order[0]]
    differs = pd.concat({"ours": agrees == 0}).swaplevel().reindex(cells.index, fill_value=False)
    caption = (
        f"{METRICS[metric].axis_title}, as in the paper's Table {paper.table_number(metric)} and "
        f"ours under the {protocol} protocol: mean ± standard deviation over k, which says nothing "
        f"about chance. A star marks a cell that is not {paper.AGREEMENT}."
    )
    cells.index = cells.index.map(", ".join)
    return TextTable(caption, titled(cells), signs=differs.map(lambda is_off: "*" * is_off))


def friedman_table(summary: pd.DataFrame, protocol: str) -> TextTable:
    """Table 6: the printed statistic, the one that the printed Tables 2-5 give, and ours."""
    published, n_published = paper.published(), len(paper.paper_datasets())
    rows, sizes = {}, set()
    for metric in PAPER_METRICS:
        whole = score_table(published, metric)
        row = rows[METRICS[metric].title] = {
            "Published": paper.printed_statistic(metric),
            "From published cells": _statistic(whole),
        }
        if summary.empty or min((ours := score_table(summary, metric)).scores.shape) < 2:
            continue
        n_sets, n_methods = ours.scores.shape
        if ours.scores.shape != whole.scores.shape:
            sizes.add(f"{n_methods} methods on {n_sets} data sets")
            same = score_table(
                published, metric, methods=ours.scores.columns, datasets=ours.scores.index
            )
            row["Published cells, same sets"] = _statistic(same)
        row |= {"Ours": _statistic(ours), "Critical value": f_threshold(n_sets, n_methods, 0.05)}
    caption = (
        "Iman and Davenport's F, as in the paper's Table 6: its formula is not corrected for ties. "
        "The paper starts from ranks rounded to two decimals, so its own cells give slightly "
        f"different values. Ours is under the {protocol} protocol."
    )
    if sizes:
        caption += (
            f" Ours rests on {' or '.join(sorted(sizes))}, and the published F on all "
            f"{n_published} sets. F grows with the number of sets, so hold ours against the "
            "published cells of the same sets only."
        )
    cells = pd.DataFrame.from_dict(rows, orient="index").map(number, decimals=3)
    return TextTable(caption, cells.rename_axis("Metric"))


def _statistic(table: ScoreTable) -> float:
    return iman_davenport(table.average_ranks.to_numpy(), len(table.scores))


def weight_effect(results: Results, metric: str) -> tuple[str, TextTable]:
    """What WFRFS's weight changes, from a study of `WITH_AND_WITHOUT` on one split."""
    standings = results.standings(metric, test="wilcoxon")
    counts, scores = {}, standings.view.scores
    for name in scores.index:
        own = results.rankings[results.rankings["dataset"] == name]
        weighted, equal = (own["index"][own["method"] == m].to_numpy() for m in WITH_AND_WITHOUT)
        counts[name] = len(equal), sum(weighted != equal), len(set(weighted) - set(equal))
    picks = pd.DataFrame(counts, ["Picks", "Changed picks", "Changed in the final list"]).T
    n_picks, n_moved, n_new = picks.sum()
    outcomes = standings.outcomes(WITH_AND_WITHOUT[0])[WITH_AND_WITHOUT[1]]
    wins, ties, losses = (sum(outcomes == outcome) for outcome in (1, 0, -1))
    differences = scores.iloc[:, 0] - scores.iloc[:, 1]
    sentence = (
        f"Over {counted(len(scores), 'data set')}, the weights change {n_moved / n_picks:.0%} of "
        f"the picks, but {n_new / n_picks:.0%} of the features in the final lists. They move "
        f"{standings.view_words}, by {differences.mean():+z.4f} on average. They win on {wins}, "
        f"tie on {ties} and lose on {losses}"
    )
    if result := standings.significance:
        is_real = result.pairs["significant"][0]
        sentence += (
            f", which is {'' if is_real else 'not '}significant (Wilcoxon's p = "
            f"{result.pairs['p_value'][0]:.2g}){'; the sets are too few' * result.has_too_few_sets}"
        )
    cells = picks.join(with_spread(scores, None).set_axis(["WFRFS", "WFRFS static"], axis=1))
    cells["Difference"] = differences.map("{:+z.4f}".format)
    caption = (
        "WFRFS static has no ratio: every label's weight is the number of picks. The stepper's "
        "equal weights are the mean ratio, so its counts differ. Scores are "
        f"{METRICS[metric].axis_title} under the {results.settings.protocol} protocol."
    )
    return f"{sentence}.", TextTable(caption, cells.rename_axis("Data set"))

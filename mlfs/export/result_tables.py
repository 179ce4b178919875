"""A comparison as tables: its scores, data sets, run times, choices and features."""

import pandas as pd

from mlfs.evaluation.metrics import metric_named
from mlfs.export.score_grid import ABSENT, best_of_rows, ranked_table, titled, wide, with_spread
from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.across import check_level
from mlfs.statistics.scores import method_among
from mlfs.statistics.sentences import joined
from mlfs.statistics.within import CORRECTED_TEST, split_scores
from mlfs.study.results import SMALLEST_K_CAUTION, Results

MOST_LISTED = 30
_SIGNS = {1: "•", -1: "◦"}


def comparison_table(
    results: Results,
    metric: str,
    control: str | None = None,
    k: int | float | None = None,
    alpha: float = 0.05,
    decimals: int = 4,
) -> TextTable:
    """`mlfs.to_latex` describes it."""
    check_level(alpha)
    scores, is_repeated = split_scores(results, metric, k), results.n_splits > 1
    means, spreads = scores.means, scores.spreads if is_repeated else None
    scored = list(means.dropna(axis=1, how="all").columns) or results.methods
    control = method_among(
        scored[0] if control is None else control, results.methods, "The control"
    )
    at = f"at k = {k:.0%} of the features" if isinstance(k, float) else f"at k = {k}"
    if is_repeated:
        each = "its mean over k" if k is None else f"its score {at}"
        what = (
            f"mean ± standard deviation across splits ({_splitting(results)}), each split giving "
            f"{each}"
        )
    elif k is None:
        what = "mean ± standard deviation over k, on one split"
        rows = results.summary[results.summary["metric"] == metric]
        spreads = wide(rows, "std", scores.datasets, results.methods)
    else:
        what = f"{at}, on one split"
    caption = f"{metric_named(metric).axis_title}: {what}; {results.settings.protocol} protocol."
    signs, tally = None, None
    if len(results.methods) > 1:
        outcomes, name = scores.outcomes(control, alpha), title_of(control)
        tally = outcomes.apply(_tally).rename("Win/tie/loss")
        tally[control] = "control"
        if is_repeated:
            signs = outcomes.map(lambda outcome: _SIGNS.get(outcome, ""))
            caption += (
                f" {name} is significantly better (•) or worse (◦) than the marked method by "
                f"{CORRECTED_TEST} at the {alpha:g} level, not adjusted for the number of tests. "
                "Win/tie/loss counts these marks."
            )
        else:
            caption += f" Win/tie/loss counts where {name} is better, equal and worse, untested."
    cells = with_spread(means, spreads, decimals)
    return ranked_table(caption, means, scores.higher_is_better, cells, signs, tally, metric)


def _tally(outcomes: pd.Series) -> str:
    counts = "/".join(str((outcomes == outcome).sum()) for outcome in (1, 0, -1))
    return counts if outcomes.notna().any() else ABSENT


def _splitting(results: Results) -> str:
    return "; ".join(dict.fromkeys(results.split_words(facts.name) for facts in results.facts))


def datasets_table(results: Results) -> TextTable:
    sizes = results.splits.groupby("dataset")[["train_rows", "test_rows"]].mean()
    sizes = sizes.reindex(_names(results)).map(lambda n: ABSENT if pd.isna(n) else f"{n:,.0f}")
    cells = pd.DataFrame(
        {
            "Rows": f"{facts.n_rows:,}",
            "Features": f"{facts.n_features:,}",
            "Labels": f"{facts.n_labels:,}",
            "Cardinality": f"{facts.cardinality:.2f}",
            "Density": f"{facts.density:.3f}",
            "Training": sizes["train_rows"][facts.name],
            "Test": sizes["test_rows"][facts.name],
            "k": "{} to {}".format(*results.settings.ks_for(facts)[[0, -1]]),
            "Split": results.split_words(facts.name),
        }
        for facts in results.facts
    ).set_axis(pd.Index(_names(results), name="Data set"))
    caption = (
        "Data sets: cardinality is the mean number of labels of a row, and density is that as a "
        "share of all labels."
    )
    caption += " Training and test rows are means over the splits." * (results.n_splits > 1)
    if most := results.settings.sample:
        caption += f" Larger sets were cut to a seeded sample of {most:,} rows."
    return TextTable(caption, cells, label="datasets")


def timings_table(results: Results) -> TextTable:
    by_cell = results.timings.groupby(["dataset", "method"], as_index=False)
    means = by_cell[["select_seconds", "evaluate_seconds"]].mean()
    selecting, evaluating = (
        wide(means, f"{step}_seconds", _names(results), results.methods)
        for step in ("select", "evaluate")
    )
    cells = titled(selecting.map(_seconds))
    marked = best_of_rows(selecting, higher_is_better=False).assign(**{" scoring": False})
    cells.insert(cells.shape[1], "Scoring", evaluating.mean(axis=1).map(_seconds), True)
    caption = (
        "Run times: seconds to select the largest k, tuning included"
        f"{', as a mean over the splits' * (results.n_splits > 1)}. The quickest is bold. Scoring "
        "is the mean time to evaluate one selection at every k."
    )
    return TextTable(caption, cells, marked, label="timings")


def _seconds(seconds: float) -> str:
    if pd.isna(seconds):
        return ABSENT
    return f"{seconds:,.{3 if seconds < 1 else 2 if seconds < 10 else 1}f}"


def tuned_table(results: Results) -> TextTable | None:
    if results.tuned.empty:
        return None

    def chosen(values: pd.Series) -> str:
        texts = values.map(lambda value: f"{value:g}" if isinstance(value, float) else str(value))
        counts = texts.value_counts().items()
        return ", ".join(f"{text} ({n})" if len(values) > 1 else text for text, n in counts)

    found = results.tuned.groupby(["dataset", "method", "parameter"], sort=False)["value"]
    cells = found.agg(chosen).unstack(["method", "parameter"]).fillna(ABSENT)
    cells.columns = [f"{title_of(method)}: {parameter}" for method, parameter in cells.columns]
    cells = cells.loc[[name for name in _names(results) if name in cells.index]]
    caption = "What tuning chose: by inner splits of the training rows alone."
    caption += " In brackets, on how many splits." * (results.n_splits > 1)
    return TextTable(caption, cells.rename_axis("Data set"), label="tuned")


def selected_table(results: Results, dataset: str) -> TextTable:
    """Each method's first features. With several splits, those that most splits select."""
    rows = results.rankings[results.rankings["dataset"] == dataset]
    most, n_splits = rows["rank"].max(), rows["fold"].nunique()
    count = min(most, MOST_LISTED)
    picks = rows[rows["rank"] <= count].groupby(["method", "feature"], sort=False)["rank"]
    found = picks.agg(["count", "mean"]).reset_index()
    found = found.sort_values(["count", "mean"], ascending=[False, True], kind="stable")
    if n_splits > 1:
        found["feature"] += found["count"].map(f" ({{}}/{n_splits})".format)
    found["Place"] = found.groupby("method").cumcount() + 1
    cells = found.pivot(index="Place", columns="method", values="feature")[:count].fillna("")
    caption = (
        f"{dataset}: the features most often among each method's first {count}, and on how many "
        "splits."
        if n_splits > 1
        else f"{dataset}: each method's first {count} features, selected on the training rows."
    )
    caption += f" The results folder's rankings.csv has all {most}." * bool(most > count)
    cells = cells[pd.unique(rows["method"])].rename(columns=title_of)
    return TextTable(caption, cells, is_text=True)


def smallest_k_table(results: Results, metric: str, margin: float) -> TextTable:
    found, order = results.smallest_k(metric, margin), (_names(results), results.methods)
    ks, shares = (wide(found, column, *order) for column in ("k", "share"))
    is_done = wide(found.assign(done=1), "done", *order).notna()
    ends = pd.Series({f.name: f"over {results.settings.ks_for(f)[-1]}" for f in results.facts})
    cells = ks.map("{:.0f}".format) + shares.map(" ({:.0%})".format)
    cells = cells.where(ks.notna(), ends, axis=0).where(is_done, ABSENT)
    caption = (
        f"The smallest k, and its share of the features, whose {metric_named(metric).title} is "
        f"within {margin:.0%} of that with all features. {SMALLEST_K_CAUTION}"
    )
    if short := list(pd.unique(found["dataset"][found["k"].isna()])):
        caption += (
            f" On {joined(short)}, some answers lie past the largest k that was tried: raise it, "
            "or widen the margin."
        )
    return TextTable(caption, titled(cells), best_of_rows(ks, higher_is_better=False))


def _names(results: Results) -> list[str]:
    return [facts.name for facts in results.facts]

"""A comparison as tables: its scores, data sets, run times, choices and features."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.evaluation.metrics import metric_named
from mlfs.export.score_grid import (
    ABSENT,
    best_of_rows,
    number,
    ranked_table,
    titled,
    wide,
    with_spread,
)
from mlfs.export.tables import TextTable
from mlfs.selection.registry import title_of
from mlfs.statistics.scores import method_among
from mlfs.statistics.sentences import joined
from mlfs.statistics.standings import REFERENCES, WORSE, Standings
from mlfs.study.results import ALL_FEATURES, Results

MOST_LISTED = 30
WORSE_SIGN = "▼"
_SIGNS = {1: "•", -1: "◦"}


def standings_table(
    standings: Standings, control: str | None = None, decimals: int = 4
) -> TextTable:
    """Marked against each row's best or, as papers do, against a `control`."""
    results, view, metric = standings.results, standings.view, metric_named(standings.metric)
    means = standings.means
    is_unranked = ~np.outer(means.index.isin(view.scores.index), means.columns.isin(view.scores))
    is_unranked &= ~means.columns.isin(REFERENCES) & means.notna().to_numpy()
    cells = with_spread(means, standings.spreads, decimals)
    if is_unranked.any():
        cells = cells.mask(is_unranked, "(" + with_spread(means, None, decimals) + ")")
        notes = [*view.notes, "Scores in brackets are not ranked."]
    else:
        notes = view.notes
    cells = cells.drop(columns=[name for name in REFERENCES if means[name].isna().all()])
    is_repeated = results.n_splits > 1
    splitting = "; ".join(dict.fromkeys(map(results.split_words, means.index)))
    what = f"mean ± standard deviation across splits ({splitting})"
    caption = (
        f"{standings.view_words} ({'higher' if metric.higher_is_better else 'lower'} is better): "
        f"{what if is_repeated else 'on one split, so chance is unmeasured'}; "
        f"{results.settings.protocol} protocol."
    )
    test = (
        f"by Nadeau and Bengio's corrected t-test at the {standings.alpha:g} level, with Holm's "
        "correction within each row"
    )
    signs, tally, has_rivals = None, None, view.scores.shape[1] > 1
    if control is not None:
        control = method_among(control, list(view.scores.columns), "The control")
    if has_rivals and control is not None:
        outcomes, name = standings.outcomes(control), title_of(control)
        counts = np.array([(outcomes.to_numpy() == outcome).sum(axis=0) for outcome in (1, 0, -1)])
        tally = {m: "{}/{}/{}".format(*n) for m, n in zip(outcomes, counts.T, strict=True)}
        tally[control] = "control"
        if is_repeated:
            signs = outcomes.map(lambda outcome: _SIGNS.get(outcome, ""))
            caption += (
                f" {name} is significantly better (•) or worse (◦) than the marked method {test}. "
                "Win/tie/loss counts these marks."
            )
        else:
            caption += f" Win/tie/loss counts where {name} is better, equal and worse, untested."
    elif has_rivals and is_repeated:
        marks = np.where(standings.table["versus_best"] == WORSE, WORSE_SIGN, "")
        signs = pd.DataFrame(marks.reshape(view.scores.shape), *view.scores.axes, object)
        caption += f" {WORSE_SIGN} is worse than the row's best {test}."
    caption = " ".join([caption, *notes])
    return ranked_table(caption, view, cells.rename(columns=REFERENCES), signs, tally)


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


def feature_lists(standings: Standings, rows: Mapping[str, Dataset | None]) -> pd.DataFrame:
    """Each method's features at the view's k. Without a set's `rows`, those of its first split."""
    results, lists = standings.results, []
    for name, method in product(*standings.view.scores.axes):
        k, is_given = standings.k_on(name), name in results.study.on_given_splits
        if is_given or rows[name]:
            chosen = results.selected(name, method, k, rows[name])
            source = "the training rows" if is_given else "all rows"
        else:
            saved = results.rankings.query("dataset == @name and method == @method and fold == 0")
            chosen, source = saved["index"].to_numpy()[:k], "the first split's training rows"
        names = results.study.facts_of(name).feature_names
        lists += [(name, method, n, j, names[j], source) for n, j in enumerate(chosen, 1)]
    return pd.DataFrame(
        lists, columns=["dataset", "method", "rank", "index", "feature", "chosen_on"]
    )


def smallest_k_table(results: Results, metric: str, margin: float) -> TextTable | None:
    """None for one split, where k could only be picked on the rows that then score it."""
    found, order = results.smallest_k(metric, margin), (_names(results), results.methods)
    if results.n_splits == 1 or found.empty:
        return None
    ks, held_out = (wide(found, column, *order) for column in ("k", "held_out"))
    is_done = wide(found.assign(done=1), "done", *order).notna()
    ends = pd.Series({f.name: f"over {results.settings.ks_for(f)[-1]}" for f in results.facts})
    cells = ks.map("{:.0f}".format) + held_out.map(" ({:.3f})".format)
    cells = cells.where(ks.notna(), ends, axis=0).where(is_done, ABSENT)
    with_all = found.groupby("dataset")["all_features"].first().reindex(cells.index)
    cells[REFERENCES[ALL_FEATURES]] = with_all.map(lambda score: number(score, 3))
    caption = (
        f"The smallest k whose {metric_named(metric).title} is within {margin:.0%} of that with "
        "all features. In brackets, what a split scores at the k chosen on the other splits."
    )
    if short := list(pd.unique(found["dataset"][found["k"].isna()])):
        caption += (
            f" On {joined(short)}, some answers lie past the largest k that was tried: raise it, "
            "or widen the margin."
        )
    marked = best_of_rows(ks, higher_is_better=False).reindex_like(cells).eq(True)
    return TextTable(caption, titled(cells), marked)


def _names(results: Results) -> list[str]:
    return [facts.name for facts in results.facts]

"""A whole comparison in one sentence."""

from mlfs.errors import InputError
from mlfs.evaluation.metrics import metric_named
from mlfs.selection.registry import title_of
from mlfs.statistics.across import significance
from mlfs.statistics.scores import merit_of
from mlfs.statistics.sentences import counted, named, subject_after
from mlfs.statistics.within import CORRECTED_TEST, SplitScores, split_scores
from mlfs.study.results import Results

_LEVEL = 0.05


def answer(results: Results, metric: str = "macro_f1") -> str:
    """Which method did best, and whether that could be chance. Empty if nothing has a score."""
    title, scores = metric_named(metric).title, split_scores(results, metric)
    means = scores.means.dropna(how="all").dropna(axis=1, how="all")
    if means.empty:
        return ""
    if means.shape[1] == 1:
        where = means.index[0] if len(means) == 1 else counted(len(means), "data set")
        baseline = results.baseline.query("metric == @metric").groupby("dataset")["value"].mean()
        with_all = baseline.reindex(means.index).mean(skipna=False)
        beside = f", against {with_all:.4f} with all features" * bool(with_all >= 0)
        return (
            f"On {where}, the {title} of {title_of(means.columns[0])} is "
            f"{means.mean(axis=None):.4f} as a mean over k{beside}."
        )
    try:
        return f"On {title}: {significance(results, metric).conclusion}"
    except InputError:
        return _on_one_set(scores, means.count(axis=1).idxmax(), title)


def _on_one_set(scores: SplitScores, dataset: str, title: str) -> str:
    means = scores.means.loc[dataset]
    merit = merit_of(scores.means, scores.higher_is_better).loc[dataset].dropna()
    order = list(merit.sort_values(ascending=False, kind="stable").index)
    best = [method for method in order if merit[method] == merit.max()]
    opening = (
        f"On {dataset}, {named(best)} {'has' if len(best) == 1 else 'share'} the best {title} "
        f"({means[best[0]]:.4f} as a mean over k)"
    )
    if not (others := order[len(best) :]):
        return f"{opening}."
    n_splits = len(scores.scores.loc[dataset])
    if n_splits == 1:
        return (
            f"{opening}, ahead of {title_of(others[0])} ({means[others[0]]:.4f}); one split cannot "
            "show whether that lead is chance."
        )
    wins = scores.outcomes(best[0], _LEVEL).loc[dataset] > 0
    relations = {
        "is significantly better than": [method for method in others if wins[method]],
        "cannot be told apart from": [method for method in others if not wins[method]],
    }
    standing = ", and ".join(f"{text} {named(some)}" for text, some in relations.items() if some)
    return (
        f"{opening}; by {CORRECTED_TEST} over {n_splits} splits at the {_LEVEL} level, "
        f"{subject_after(best[0], best)} {standing}."
    )

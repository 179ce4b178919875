"""`choose`: the fewest columns that come within a margin of the best score."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import NamedTuple

import numpy as np

from mlfs.choosing.candidates import material_of
from mlfs.choosing.choice import Choice, Point
from mlfs.choosing.constraints import (
    MARGIN,
    MAX_K,
    SAMPLE,
    Constraints,
    wishes_for,
)
from mlfs.choosing.orders import Pool
from mlfs.choosing.scoring import mean_auc
from mlfs.choosing.stand_ins import kept_columns
from mlfs.choosing.trials import (
    Bench,
    Curves,
    Trial,
    best_buy,
    folds_of,
    mean_of,
    nested_trial,
    trial_of,
)
from mlfs.compute.threads import each, one_blas_thread
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.suspects.finding import column_warnings
from mlfs.errors import InputError
from mlfs.evaluation.splits import Split
from mlfs.progress import stage, tracked

FOLDS = 5


def choose(
    data: Dataset,
    *,
    keep: str | Iterable[str] | None = None,
    forbid: str | Iterable[str] | None = None,
    costs: Mapping[str, float] | str | PathLike[str] | None = None,
    margin: float = MARGIN,
    max_k: int = MAX_K,
    sample: int = SAMPLE,
    seed: int = 0,
) -> Choice:
    """The fewest columns whose mean AUC is within `margin` of the best, and an estimate to believe.

    `keep` names columns to insist on, and `forbid` those that must not be used. With `costs`, by
    name or in a file, the cheapest columns win instead of the fewest. At most `max_k` columns are
    kept, and a longer table is cut to a seeded `sample` of rows.
    """
    if not isinstance(data, Dataset):
        raise InputError("choose takes a data set. Read yours first with mlfs.load(...).")
    wishes = wishes_for(
        data, keep, forbid, costs, margin=margin, max_k=max_k, sample=sample, seed=seed
    )
    # Its matrices are small, so that threads would only wait for each other.
    with one_blas_thread():
        return _with_and_without_leaks(data, wishes)


def _with_and_without_leaks(data: Dataset, wishes: Constraints) -> Choice:
    leaks = [warning.column for warning in column_warnings(data) if warning.kind == "leak"]
    share = 0.5 if set(leaks) - set(wishes.forbid) else 1
    with stage(0, share):
        choice = _search(data, wishes)
    if set(leaks).isdisjoint(choice.features):
        return choice
    with stage(share, 1):
        return replace(choice, without_leaks=_search(data, wishes.without(leaks)))


class _Outcome(NamedTuple):
    """`picks` are the columns that each split chose."""

    points: list[Point]
    best: Point
    picks: list[list[str]]
    trials: list[Trial]


def _search(data: Dataset, asked: Constraints) -> Choice:
    material = material_of(data, asked)
    wishes, test = asked.without(material.keys), material.test
    with stage(0, 0.05):
        splits, bench = (
            folds_of(material.rows, FOLDS, wishes.seed),
            Bench(material.rows, wishes),
        )
    with stage(0.05, 0.95):
        found = _nested(bench, splits) if test is None else _on_given_test(bench, splits, test)
    with stage(0.95, 1):
        kept = bench.order_at(found.best)
        described = kept_columns(bench.pool, kept, material.label_names, found.picks)
        columns = list(tracked(described, len(kept)))
    features, allowed = [c.name for c in columns], set(data.feature_names) - set(wishes.forbid)
    keys = [*data.identifiers, material.group_column, *material.keys, data.time_column]
    return Choice(
        name=data.name,
        columns=columns,
        score=mean_of([mean_auc(trial.predicted, trial.truth) for trial in found.trials]),
        spread=_spread(found.trials, test),
        score_all_features=mean_of([mean_auc(t.predicted_from_all, t.truth) for t in found.trials]),
        group_column=material.group_column,
        time_column=data.time_column,
        has_given_test=test is not None,
        n_splits=len(splits),
        method=found.best.method,
        points=found.points,
        n_features=len(allowed),
        total_cost=wishes.cost_of(allowed),
        label_names=material.label_names,
        identifiers=[name for name in dict.fromkeys(keys) if name is not None],
        schema=data.schema.keep(features),
        wishes=asked,
        warnings=tuple(w for w in column_warnings(data) if w.column not in asked.forbid),
        notes=material.notes + _limits_met(bench.pool),
    )


def _nested(bench: Bench, splits: list[Split]) -> _Outcome:
    """The whole choice is made again within each split, and scored on that split's test rows."""

    def within(split: Split) -> tuple[Trial, Curves]:
        train, test = split.parts(bench.rows)
        return nested_trial(train, test, bench.wishes)

    with stage(0, 0.95):
        trials, curves = map(list, zip(*each(within, splits), strict=True))
    with stage(0.95, 1):
        points, picks = bench.points(curves), [trial.features for trial in trials]
    return _Outcome(points, best_buy(points, bench.wishes.margin), picks, trials)


def _on_given_test(bench: Bench, splits: list[Split], test: Rows) -> _Outcome:
    with stage(0, 0.65):
        orders, curves = map(list, zip(*each(bench.tried_on, splits), strict=True))
    with stage(0.65, 0.75):
        points = bench.points(curves)
    best = best_buy(points, bench.wishes.margin)
    picks = [order[best.method][: best.k] for order in orders]
    with stage(0.75, 1):
        return _Outcome(points, best, picks, [trial_of(bench, best, splits[-1], test)])


def _spread(trials: list[Trial], test: Rows | None) -> float | None:
    """The standard deviation over the held-out folds, or over as many parts of given test rows."""
    if test is None:
        scores = [mean_auc(trial.predicted, trial.truth) for trial in trials]
    else:
        part = (np.arange(len(test)) if test.groups is None else test.groups) % FOLDS
        predicted = trials[0].predicted
        scores = [mean_auc(predicted[part == at], test.Y[part == at]) for at in range(FOLDS)]
    known = [score for score in scores if not np.isnan(score)]
    return float(np.std(known, ddof=1)) if len(known) > 1 else None


def _limits_met(pool: Pool) -> list[str]:
    notes, max_k = [], pool.wishes.max_k
    if pool.n_beating_chance > len(pool.columns):
        notes.append(
            f"{pool.n_beating_chance:,} columns beat chance, and the strongest "
            f"{len(pool.columns):,} of them were tried."
        )
    if any(len(order) == max_k < len(pool.columns) for order in pool.orders.values()):
        notes.append(
            f"The search stopped at {max_k} columns, and more might score higher. Raise `max_k=` "
            "to see."
        )
    return notes

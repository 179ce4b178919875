"""`choose`: the fewest columns that come within a margin of the best score."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike

import numpy as np

from mlfs.choosing.choice import Choice
from mlfs.choosing.constraints import MARGIN, MAX_K, SAMPLE, Constraints, constraints_for
from mlfs.choosing.estimate import nested, on_given_test
from mlfs.choosing.preparation import Prepared, prepare
from mlfs.choosing.stand_ins import kept_columns
from mlfs.choosing.training import Training, cheapest_within
from mlfs.compute.threads import one_blas_thread
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.warning import Kind
from mlfs.errors import InputError
from mlfs.progress import stage, tracked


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
    split_copies: bool = False,
) -> Choice:
    """The fewest columns whose mean AUC is within `margin` of the best, and an estimate to believe.

    `keep` names columns to insist on, and `forbid` those that must not be used. With `costs`, by
    name or in a file, the cheapest columns win instead of the fewest. At most `max_k` columns are
    kept, and a longer table is cut to a seeded `sample` of rows. Copies of a row stay on one side
    of each split, unless `split_copies` is set.
    """
    if not isinstance(data, Dataset):
        raise InputError("choose takes a data set. Read yours first with mlfs.load(...).")
    constraints = constraints_for(
        data,
        keep,
        forbid,
        costs,
        margin=margin,
        max_k=max_k,
        sample=sample,
        seed=seed,
        split_copies=split_copies,
    )
    prepared = prepare(data, constraints)
    leaks = {w.column: w.stands_out for w in prepared.warnings if w.kind == "leak"}
    left_out = [name for name in leaks if leaks[name] and name not in constraints.keep]
    n_searches = 1 + bool(left_out) + (len(leaks) > len(left_out))
    # Its matrices are small, so that threads would only wait for each other.
    with one_blas_thread():
        with stage(0, 1 / n_searches):
            choice = _search(prepared, constraints, left_out)
        if left_out:
            with stage(1 / n_searches, 2 / n_searches):
                choice = replace(choice, with_leaks=_search(prepared, constraints, []))
        if not set(leaks).isdisjoint(choice.features):
            with stage(1 - 1 / n_searches, 1):
                choice = replace(
                    choice, without_leaks=_search(prepared, constraints.without(leaks), [])
                )
    return choice


def _search(prepared: Prepared, asked: Constraints, leaks: list[str]) -> Choice:
    data, rows, test = prepared.data, prepared.rows, prepared.test
    # Where the table has no copies, its parts need not be searched for any.
    constraints = replace(asked.without(leaks), split_copies=not prepared.has_copies)
    with stage(0, 0.95):
        found = on_given_test(rows, test, constraints) if test else nested(rows, constraints)
    training, best = found.training, cheapest_within(found.points, constraints.margin)
    steps, candidates = training.steps_at(best), training.candidates
    with stage(0.95, 1):
        described = kept_columns(
            candidates, steps, data.features, prepared.label_names, found.picks
        )
        columns = list(tracked(described, len(steps)))
    names = [step.column for step in steps]
    members = [candidates.features[candidates.members[c]] for s in steps for c in s.candidates]
    features = [data.features[a] for a, b in members if a == b]
    features.sort(key=lambda feature: names.index(feature.column))
    untried: dict[str, Kind] = {
        name: "categories" for name in _too_finely_cut(training, data) if name not in names
    }
    untried |= prepared.untried
    untried |= dict.fromkeys(leaks, "leak")
    untried = {name: why for name, why in untried.items() if name not in asked.forbid}
    tried = set(data.schema.columns) - {*constraints.forbid, *untried}
    return Choice(
        name=data.name,
        columns=columns,
        score=found.means[0],
        spread=found.spread,
        score_all_features=found.means[1],
        group_column=data.group_column,
        time_column=data.time_column,
        has_given_test=test is not None,
        n_splits=len(found.picks),
        method=best.method,
        points=found.points,
        n_features=len(tried),
        total_cost=constraints.cost_of(tried),
        label_names=prepared.label_names,
        identifiers=[name for name in prepared.identifiers if name not in names],
        schema=data.schema.keep(feature.name for feature in features),
        constraints=asked,
        warnings=tuple(w for w in prepared.warnings if w.column not in asked.forbid),
        notes=prepared.notes + _limits_met(training, constraints.max_k),
        labels=found.by_label(prepared.label_names, data.label_yes),
        pairs=[(data.feature_names[a], data.feature_names[b]) for a, b in members if a != b],
        untried=untried,
    )


def _too_finely_cut(training: Training, data: Dataset) -> list[str]:
    """Columns that the model hardly sees, since most of their values are in rare categories."""
    seen = training.levels.counts[:, :-1].sum(axis=1) / training.levels.counts[0].sum()
    return [
        feature.name
        for at, feature in enumerate(data.features)
        if feature.is_nominal
        and feature.name == feature.column
        and seen[at] < np.isfinite(data.train.column(at)).mean() / 2
    ]


def _limits_met(training: Training, max_k: int) -> list[str]:
    notes, candidates, reach = [], training.candidates, training.reach
    if candidates.n_cut:
        notes.append(
            f"More features beat chance than the search can hold, so the weakest "
            f"{candidates.n_cut:,} could not be kept. The score of all columns does use them."
        )
    if reach.is_limited:
        notes.append(
            f"Pairs were sought among {len(reach.features):,} features, for the "
            f"{len(reach.labels):,} commonest labels. Forbid columns to reach others."
        )
    if any(len(order) == max_k < len(candidates.columns) for order in candidates.orders.values()):
        notes.append(
            f"The search stopped at {max_k} columns, and more might score higher. Raise `max_k=` "
            "to see."
        )
    return notes

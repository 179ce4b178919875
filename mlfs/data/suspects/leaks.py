"""Columns from which one rule gives a label almost without fault."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import entr

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Feature, Rows, dense
from mlfs.data.suspects.warning import ColumnWarning
from mlfs.errors import quoted

LEAST_F1 = 0.9
# Where so many labels have such a column, the columns are keywords or motifs.
LABELS_THAT_MAKE_A_RULE = 5
MOST_ROWS = 20_000
_MOST_CELLS = 5_000_000
_FEWEST_ROWS_SAMPLED = 2_000
# At LEAST_F1, the rarer class sits on one side of the median by at least this much more.
_LEAST_LEAN = 0.6


class _Match(NamedTuple):
    f1: float
    label: int
    rule: str
    hits: int
    claimed: int


def leak_warnings(rows: Rows, label_names: list[str], skipped: set[int]) -> list[ColumnWarning]:
    """The rule is a threshold, a set of categories, or whether the value is missing.

    Each label is matched on the rows where it is known.
    """
    values, Y = _sample(rows)
    is_flipped = (Y == 1).sum(axis=0) > (Y == 0).sum(axis=0)
    rarer, other = np.equal(Y, ~is_flipped), np.equal(Y, is_flipped)
    labels = _too_common_for_luck(rarer, other, values.shape[1])
    if not len(labels):
        return []
    rarer, other = rarer[:, labels], other[:, labels]
    contrast = (rarer / rarer.sum(axis=0) - other / other.sum(axis=0)).astype(np.float32)
    is_hopeful = _leaning(values, contrast) | rows.nominal[:, None]
    values = values.tocsc() if sparse.issparse(values) else values
    found: list[tuple[Feature, int, str]] = []
    for index in sorted(set(np.flatnonzero(is_hopeful.any(axis=1)).tolist()) - skipped):
        hopeful, column = np.flatnonzero(is_hopeful[index]), dense(values[:, [index]]).ravel()
        best = max(_matches(column, rows.nominal[index], rarer[:, hopeful], other[:, hopeful]))
        if best.f1 >= LEAST_F1:
            label, total = labels[hopeful[best.label]], rarer[:, hopeful[best.label]].sum()
            finding = (
                f"all but equals the label {quoted(label_names[label])}, so it may be a leak: "
                f"{best.rule} alone finds {best.hits / total:.0%} of the rows "
                f"{'without' if is_flipped[label] else 'with'} that label, and is right in "
                f"{best.hits / best.claimed:.0%} of those it picks."
            )
            found.append((rows.features[index], label, finding))
    are_rare = len({label for _, label, _ in found}) < LABELS_THAT_MAKE_A_RULE
    warnings: dict[str, ColumnWarning] = {}
    for feature, _, finding in found:
        # A word that gives its label is what free text is for.
        stands_out, evidence = (
            are_rare and feature.kind != "word",
            f"{quoted(feature.name)} {finding}",
        )
        warnings.setdefault(
            feature.column, ColumnWarning(feature.column, "leak", evidence, stands_out)
        )
    return list(warnings.values())


def _sample(rows: Rows) -> tuple[Matrix, Array]:
    affordable = _MOST_CELLS * len(rows) // max(rows.values.size, 1)
    size = min(MOST_ROWS, max(affordable, _FEWEST_ROWS_SAMPLED))
    if size >= len(rows):
        return rows.values, rows.Y
    drawn = np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False))
    return rows.values[drawn], rows.Y[drawn]


def _too_common_for_luck(rarer: Array, other: Array, n_columns: int) -> Array:
    """Among many columns, some will match a label of three rows by luck."""
    n_known = (rarer | other).sum(axis=0)
    share = rarer.sum(axis=0) / n_known.clip(1)
    surprise = n_known * (entr(share) + entr(1 - share))
    return np.flatnonzero(surprise / 2 >= np.log(100 * n_columns * rarer.shape[1]))


def _leaning(values: Matrix, contrast: Array) -> Array:
    """Columns x labels: where a threshold or a gap could match. It spares sorting the rest."""
    if not sparse.issparse(values):
        is_missing = np.isnan(values)
        ordered, middle = np.sort(values, axis=0), (~is_missing).sum(axis=0) // 2
        medians = ordered[middle, np.arange(values.shape[1])]
        sides = (values > medians).astype(np.float32) - (values < medians)
        return np.maximum(abs(sides.T @ contrast), abs(is_missing.T @ contrast)) >= _LEAST_LEAN
    sides, is_missing = values.copy(), values.copy()
    sides.data, is_missing.data = np.nan_to_num(np.sign(values.data)), np.isnan(values.data)
    leaning = np.maximum(abs(sides.T @ contrast), abs(is_missing.T @ contrast)) >= _LEAST_LEAN
    # Only a column that is mostly filled can have a median other than 0.
    filled = np.bincount(values.indices, minlength=values.shape[1]) >= len(contrast) / 2
    leaning[filled] = _leaning(dense(values[:, filled]), contrast)
    return leaning


def _matches(column: Array, is_nominal: bool, rarer: Array, other: Array) -> Iterator[_Match]:
    """The best rule of each form for any of the labels."""
    order = np.argsort(column)
    distinct, starts = np.unique(column[order], return_index=True)
    hits, totals = np.add.reduceat(rarer[order], starts, dtype=np.int64), rarer.sum(axis=0)
    sizes = hits + np.add.reduceat(other[order], starts, dtype=np.int64)

    def best(rule: str, found: Array, claimed: Array) -> _Match:
        found, claimed = np.broadcast_arrays(np.atleast_2d(found), claimed)
        f1 = 2 * found / (claimed + totals)
        at = np.unravel_index(f1.argmax(), f1.shape)
        return _Match(float(f1[at]), int(at[1]), rule, int(found[at]), int(claimed[at]))

    if has_gaps := np.isnan(distinct[-1]):
        yield best("whether it is empty", hits[-1], sizes[-1])
        yield best("whether it is empty", totals - hits[-1], sizes[:-1].sum(axis=0))
    if is_nominal or len(distinct) <= 2:
        is_taken = 2 * hits > sizes
        yield best("its value", (hits * is_taken).sum(axis=0), (sizes * is_taken).sum(axis=0))
        return
    present = slice(-1 if has_gaps else None)
    for step in 1, -1:
        found, claimed = (np.cumsum(part[present][::step], axis=0) for part in (hits, sizes))
        yield best("a threshold on it", found, claimed)

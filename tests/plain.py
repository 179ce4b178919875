"""Slow twins of the fast code, written straight from the formulas."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations
from math import log2

import numpy as np


def H(*variables):
    counts = Counter(zip(*(np.asarray(v).tolist() for v in variables), strict=True))
    total = counts.total()
    return -sum(count / total * log2(count / total) for count in counts.values())


def where_known(measure):
    """The measure on the rows where none of its variables is NaN."""

    def on_known_rows(*variables):
        known = ~np.isnan(variables).any(axis=0)
        return measure(*(np.asarray(variable)[known] for variable in variables))

    return on_known_rows


@where_known
def mi(a, b):
    return H(a) + H(b) - H(a, b)


@where_known
def cmi(a, b, given):
    return H(a, given) + H(b, given) - H(a, b, given) - H(given)


@where_known
def i3(a, b, c):
    return mi(a, b) - cmi(a, b, c)


def bins(column, n_bins=3, nominal=False):
    """In exact decimal arithmetic. Missing is -1."""
    present = sorted({Fraction(str(v)) for v in column if not np.isnan(v)})

    def code(value):
        if nominal or len(present) <= n_bins:
            return present.index(value)
        return min(int((value - present[0]) / (present[-1] - present[0]) * n_bins), n_bins - 1)

    return np.array([-1 if np.isnan(v) else code(Fraction(str(v))) for v in column])


def ratio(label, S):
    left = where_known(lambda label, s: (H(label, s) - H(s)) / H(label) if H(label) else 0.0)
    return sum(left(label, s) for s in S)


def rel(f, L):
    return sum(mi(f, label) for label in L)


def red(f, S):
    return sum(mi(f, s) for s in S)


def wfrfs(f, S, L):
    return sum(ratio(label, S) * mi(f, label) for label in L) - red(f, S) if S else rel(f, L)


def d2f(f, S, L):
    return rel(f, L) - sum(i3(f, s, label) for s in S for label in L)


GREEDY = {
    "wfrfs": wfrfs,
    "wfrfs-static": lambda f, S, L: max(len(S), 1) * rel(f, L) - red(f, S),
    "d2f": d2f,
    "pmu": lambda f, S, L: d2f(f, S, L) - sum(i3(f, a, b) for a, b in combinations(L, 2)),
    "scls": lambda f, S, L: rel(f, L) * (1 - red(f, S) / H(f)) if H(f) else 0.0,
    "lrfs": lambda f, S, L: (
        sum(cmi(f, a, b) for a, b in permutations(L, 2)) - red(f, S) / max(len(S), 1)
    ),
    "mdmr": lambda f, S, L: (
        rel(f, L) - sum(mi(f, s) - sum(cmi(f, label, s) for label in L) for s in S) / max(len(S), 1)
    ),
}


def greedy(score, constant, k):
    """`score` takes a feature's index and the picks so far."""
    picks, scores = [], []
    for _ in range(k):
        left = {f: score(f, picks) for f in range(len(constant)) if f not in picks}
        picks.append(min(left, key=lambda f: (constant[f], -round(left[f], 10), f)))
        scores.append(left[picks[-1]])
    return picks, scores


def scaled(X, nominal):
    out = X.copy()
    for j, column in enumerate(X.T):
        if nominal[j]:
            out[:, j] = np.nan_to_num(column, nan=-1)
        else:
            low, high = np.nanmin(column), np.nanmax(column)
            out[:, j] = (np.nan_to_num(column, nan=np.nanmean(column)) - low) / ((high - low) or 1)
    return out


def blocks(X, nominal):
    """Each feature's columns for a linear method: scaled, or one for each category."""

    def indicators(column):
        seen, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        shown = seen[1:] if len(seen) == 2 else seen
        return (np.nan_to_num(column, nan=seen[counts.argmax()])[:, None] == shown) * 1.0

    Z = scaled(X, nominal)
    return [indicators(X[:, j]) if nominal[j] else Z[:, [j]] for j in range(X.shape[1])]


def differences(Z, nominal, row):
    return np.where(nominal, Z[row] != Z, np.abs(Z - Z[row]))


def relieff(Z, nominal, classes, count):
    weights, n = np.zeros(Z.shape[1]), len(Z)
    for i in range(n if len(set(classes)) > 1 else 0):
        gaps = differences(Z, nominal, i)
        order = sorted(set(range(n)) - {i}, key=lambda j: (round(gaps[j].sum(), 10), j))
        for c in set(classes):
            if near := [j for j in order if classes[j] == c][:count]:
                prior = np.mean(classes == c) / np.mean(classes != classes[i])
                weights += (-1 if c == classes[i] else prior) * gaps[near].mean(axis=0) / n
    return weights


def radii(Z, nominal, Y, combine):
    out = []
    for i in range(len(Z)):
        distance, margins = np.sqrt((differences(Z, nominal, i) ** 2).sum(axis=1)), []
        for y in Y.T:
            hits = [distance[j] for j in range(len(Z)) if j != i and y[j] == y[i]]
            misses = distance[y != y[i]]
            if hits and len(misses):
                margins.append(max(min(misses) - min(hits), 0))
        out.append(combine(margins) if margins else 0.0)
    return out


def nmi(a, b):
    """From two lists of neighbourhoods, as sets."""
    return np.mean([log2(len(a) * len(x & y) / len(x) / len(y)) for x, y in zip(a, b, strict=True)])


def mlknn(train, Y, test, as_paper):
    count = min(10, len(train) - (not as_paper))

    def votes(x, skip=None):
        distances = ((train - x) ** 2).sum(axis=1).round(10)
        near = [j for j in np.argsort(distances, kind="stable") if j != skip][:count]
        return Y[near].sum(axis=0)

    seen = np.array([votes(x, None if as_paper else i) for i, x in enumerate(train)])
    asked = np.array([votes(x) for x in test])
    joint = np.zeros((2, *asked.shape))
    for value, (row, label) in ((v, at) for v in (0, 1) for at in np.ndindex(asked.shape)):
        among = seen[Y[:, label] == value, label]
        likelihood = (1 + (among == asked[row, label]).sum()) / (count + 1 + len(among))
        joint[value, row, label] = (1 + len(among)) / (2 + len(Y)) * likelihood
    predicted = joint[1] >= joint[0] if as_paper else joint[1] > joint[0]
    predicted = np.where(Y.min(axis=0) == Y.max(axis=0), Y[0], predicted)
    return predicted, joint[1] if as_paper else joint[1] / joint.sum(axis=0)

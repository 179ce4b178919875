"""One feature's training rows, with and without one label."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlfs.arrays import Array
from mlfs.information.bin_names import MISSING, interval_names, value_name
from mlfs.information.diagnostics import BinnedData

MOST_CATEGORIES = 12
_BARS, _DAMPING_ROWS = 18, 10


class Bar(NamedTuple):
    """The numbers of the rows with some values: those without the label, and those with it."""

    name: str
    without: Array
    having: Array


class Bin(NamedTuple):
    """An interval has several bars, for equal widths or for each of a few values."""

    name: str
    bars: list[Bar]

    @property
    def having(self) -> int:
        return sum(len(bar.having) for bar in self.bars)

    @property
    def size(self) -> int:
        return self.having + sum(len(bar.without) for bar in self.bars)


class Pointing(NamedTuple):
    """The bin that most favours a label, with the label's share of the rows in and outside it.

    `way` is 1 for a feature's top bin, -1 for its lowest, and 0 for any other.
    """

    bin: str
    way: int
    inside: float
    outside: float


def bins_of(binned: BinnedData, feature: int, label: int) -> list[Bin]:
    """From low to high. Of many categories, the largest, and then the rest together."""
    described, values = binned.data.features[feature], binned.data.train.column(feature)
    y, codes = binned.data.train.Y[:, label], binned.binning.codes(values, feature)

    def bar(name: str, is_in: Array) -> Bar:
        return Bar(name, np.flatnonzero(is_in & (y == 0)), np.flatnonzero(is_in & (y == 1)))

    def whole(name: str, is_in: Array) -> Bin:
        return Bin(name, [bar(name, is_in)])

    if not binned.is_cut(feature):
        found, first, sizes = np.unique(codes, return_index=True, return_counts=True)
        kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES])
        bins = [whole(value_name(values[first[i]], described), codes == found[i]) for i in kept]
        rest = whole(f"{len(found) - len(kept):,} more", ~np.isin(codes, found[kept]))
        return bins + [rest] * (len(found) > len(kept))
    cuts, is_missing = binned.binning.cuts[feature], np.isnan(values)
    present, bins = values[~is_missing], []
    shares = np.linspace(0, 1, max(_BARS // (len(cuts) + 1), 1) + 1)[1:-1]
    # Equal widths would leave gaps between a few whole numbers.
    is_few = len(np.unique(present)) <= _BARS
    edges = pairwise([present.min(), *cuts, present.max()])
    names = interval_names(cuts, present, described.is_date)
    for code, (name, (low, high)) in enumerate(zip(names, edges, strict=True)):
        own = np.unique(values[codes == code])
        inner = own[1:] if is_few else low * (1 - shares) + high * shares
        part, bars = np.searchsorted(inner, values, side="right"), []
        for place in range(len(inner) + 1):
            is_in = (codes == code) & (part == place)
            inside = np.sort(values[is_in])
            span = dict.fromkeys(value_name(end, described) for end in (*inside[:1], *inside[-1:]))
            bars.append(bar(" to ".join(span), is_in))
        bins.append(Bin(name, bars))
    return bins + [whole(MISSING, is_missing)] * bool(is_missing.any())


def pointing(binned: BinnedData, feature: int, label: int) -> Pointing:
    table = binned.count_table(feature, label)
    having, sizes = table[1].to_numpy(), table.sum(axis=1).to_numpy()
    # The excess over the usual share, damped so that a bin of a few rows does not win by luck.
    best = ((having * sizes.sum() - sizes * having.sum()) / (sizes + _DAMPING_ROWS)).argmax()
    ordered = np.flatnonzero(table.index != MISSING).tolist()
    has_order = binned.data.features[feature].categories in (None, ("0", "1")) and len(ordered) > 1
    return Pointing(
        table.index[best],
        {ordered[0]: -1, ordered[-1]: 1}.get(best, 0) if has_order else 0,
        having[best] / max(sizes[best], 1),
        (having.sum() - having[best]) / max(sizes.sum() - sizes[best], 1),
    )

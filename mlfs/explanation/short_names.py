"""Long names cut down to the words in which they differ."""

import re
from collections import defaultdict

_FITTING = 20
_WORD = re.compile(r"([^\W_]+)")
_GAP = re.compile(r"[\s_.-]*…[\s_.…-]*")


def short_names(names: list[str]) -> dict[int, str]:
    """By place, the long names that lose something. The commonest words go first.

    >>> short_names(["Mean_Acc1298_Mem40_Centroid", "Std_Acc1298_Mem40_Centroid", "BHSUM1"])
    {0: 'Mean…Mem40_Centroid', 1: 'Std…Mem40_Centroid'}
    """
    pieces = {at: _WORD.split(name) for at, name in enumerate(names) if len(name) > _FITTING}
    holders: dict[str, set[int]] = defaultdict(set)
    for at, parts in pieces.items():
        for word in parts[1::2]:
            holders[word].add(at)
    short: dict[int, str] = {}
    taken = set(names)
    for word, places in sorted(holders.items(), key=lambda item: -len(item[1])):
        if len(places) == 1:
            break
        if all(len(short.get(at, names[at])) <= _FITTING for at in places):
            continue
        # Names of one family lose the same words, so that they can be compared.
        cut = {at: ["…" if part == word else part for part in pieces[at]] for at in places}
        written = {at: _GAP.sub("…", "".join(parts)) for at, parts in cut.items()}
        distinct = set(written.values()) - {"…"}
        if len(distinct) == len(written) and taken.isdisjoint(distinct):
            pieces |= cut
            short |= written
            taken |= distinct
    return short

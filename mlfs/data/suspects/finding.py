"""All the warnings about a data set's columns."""

from weakref import WeakKeyDictionary

from mlfs.data.dataset import Dataset
from mlfs.data.suspects.identifiers import key_warnings
from mlfs.data.suspects.leaks import leak_warnings
from mlfs.data.suspects.warning import KINDS, ColumnWarning

_found: WeakKeyDictionary[Dataset, tuple[ColumnWarning, ...]] = WeakKeyDictionary()


def column_warnings(data: Dataset) -> tuple[ColumnWarning, ...]:
    """At most one warning a column, by kind and then in the columns' order."""
    if data not in _found:
        rows = data.all_rows()
        keys = key_warnings(rows)
        # With few rows to each value, a column matches any label by heart.
        leaks = leak_warnings(rows, data.label_names, skipped=set(keys))
        every = [*keys.values(), *leaks]
        _found[data] = tuple(sorted(every, key=lambda warning: KINDS.index(warning.kind)))
    return _found[data]

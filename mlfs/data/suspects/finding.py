"""All the warnings about a data set's columns."""

from weakref import WeakKeyDictionary

from mlfs.data.dataset import Dataset
from mlfs.data.names import find_column
from mlfs.data.suspects.identifiers import key_warnings
from mlfs.data.suspects.leaks import leak_warnings
from mlfs.data.suspects.warning import KINDS, ColumnWarning

_found: WeakKeyDictionary[Dataset, tuple[ColumnWarning, ...]] = WeakKeyDictionary()


def column_warnings(data: Dataset) -> tuple[ColumnWarning, ...]:
    """At most one warning a column, by kind and then in the columns' order."""
    if data not in _found:
        rows = data.all_rows()
        kinds = [kind for kind in KINDS if kind != "group" or may_have_groups(data)]
        stated = stated_columns(data)
        keys = {
            index: warning
            for index, warning in key_warnings(rows, kinds).items()
            if warning.kind == "categories" or warning.column not in stated
        }
        # With few rows to each value, a column matches any label by heart.
        leaks = leak_warnings(rows, data.label_names, skipped=set(keys))
        every = [*keys.values(), *leaks]
        _found[data] = tuple(sorted(every, key=lambda warning: KINDS.index(warning.kind)))
    return _found[data]


def may_have_groups(data: Dataset) -> bool:
    return data.options.get("groups") is not False


def stated_columns(data: Dataset) -> set[str]:
    """The columns whose type the user gave, which makes them features whatever they look like."""
    names = data.column_names
    found = (find_column(name, names) for name in data.options.get("types") or ())
    return {names[position] for position in found if position is not None}

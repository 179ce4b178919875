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
        keys = suspected_keys(data)
        # With few rows to each value, a column matches any label by heart.
        leaks = leak_warnings(data.all_rows(), data.label_names, skipped=set(keys))
        every = [*keys.values(), *leaks]
        _found[data] = tuple(sorted(every, key=lambda warning: KINDS.index(warning.kind)))
    return _found[data]


def suspected_keys(data: Dataset) -> dict[int, ColumnWarning]:
    """By feature, all warnings but those of leaks, which take far longer to find."""
    kinds = [kind for kind in KINDS if kind != "group" or may_have_groups(data)]
    stated = stated_columns(data)
    return {
        index: warning
        for index, warning in key_warnings(data.all_rows(), kinds).items()
        if warning.kind == "categories" or warning.column not in stated
    }


def may_have_groups(data: Dataset) -> bool:
    return data.options.get("groups") is not False


def stated_columns(data: Dataset) -> set[str]:
    """The columns whose type the user gave, which makes them features whatever they look like."""
    names = data.column_names
    found = (find_column(name, names) for name in data.options.get("types") or ())
    return {names[position] for position in found if position is not None}

"""What the server holds in memory for all visitors: a stated size, for a stated time."""

import gc
import hashlib
import os
import sys
import threading
import time
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset

MOST_BYTES = int(os.environ.get("MLFS_MEMORY_MB", 2_000)) * 10**6
# Smaller objects are not told apart, so one that two entries share counts twice.
_LARGE_BYTES = 2**14


@dataclass
class _Entry:
    """`large` gives the bytes of each large object by its id, and `rest` those of all others."""

    value: object
    large: dict[int, int]
    rest: int
    used: float


class Cache:
    """Keeps values alive, and lets the least recently used go. Whoever needs one holds it too."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._entries: dict[int, _Entry] = {}
        self._lock = threading.Lock()

    def keep(self, value: object) -> None:
        entry = _Entry(value, *_sizes_in(value), time.monotonic())
        if entry.rest + sum(entry.large.values()) > self._most_bytes:
            return
        with self._lock:
            self._entries[id(value)] = entry
            while self._size() > self._most_bytes:
                del self._entries[min(self._entries, key=lambda key: self._entries[key].used)]

    def touch(self, value: object) -> None:
        if entry := self._entries.get(id(value)):
            entry.used = time.monotonic()

    def drop_idle(self, seconds: float) -> None:
        with self._lock:
            oldest = time.monotonic() - seconds
            self._entries = {key: e for key, e in self._entries.items() if e.used > oldest}

    def _size(self) -> int:
        entries = self._entries.values()
        large = {key: size for entry in entries for key, size in entry.large.items()}
        return sum(large.values()) + sum(entry.rest for entry in entries)


def _sizes_in(value: object) -> tuple[dict[int, int], int]:
    large, rest, seen, found = {}, 0, set(), [value]
    while found:
        item = found.pop()
        if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        # An array counts its data only if it owns them, and a frame counts all that it holds.
        if (size := sys.getsizeof(item)) >= _LARGE_BYTES:
            large[id(item)] = size
        else:
            rest += size
        if isinstance(item, np.ndarray):
            found.append(item.base)
        elif not isinstance(item, pd.DataFrame | pd.Series | pd.Index):
            found += gc.get_referents(item)
    return large, rest


_digests: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def by_content(key: Any) -> Hashable:
    """A key that is equal for equal data sets, lists and dictionaries."""
    if isinstance(key, Dataset):
        if key not in _digests:
            _digests[key] = _digest_of(key)
        return _digests[key]
    if isinstance(key, Mapping):
        return frozenset((name, by_content(value)) for name, value in key.items())
    if isinstance(key, list | tuple):
        return tuple(map(by_content, key))
    # With its type, since a share of 1.0 is not the count 1.
    return type(key).__name__, key


def _digest_of(data: Dataset) -> str:
    """Beyond the checksum, all that a result may show: one visitor must not see another's."""
    shown = data.name, data.features, data.label_names, data.notes, data.source, data.options
    digest = hashlib.sha256(repr((data.checksum, shown)).encode())
    if data.aside is not None and not data.aside.empty:
        digest.update(pd.util.hash_pandas_object(data.aside).to_numpy().tobytes())
    return digest.hexdigest()

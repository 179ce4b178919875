"""Finished cells on disk, one JSON file each. docs/studies.md describes the format."""

import contextlib
import hashlib
import json
import os
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.arrays import Array
from mlfs.atomic import write_atomically
from mlfs.errors import InputError
from mlfs.locations import cache_folder
from mlfs.selection.own_selectors import stored_name
from mlfs.selection.registry import METHODS, parse_method
from mlfs.study.cells import Cell

FORMAT = 2
MOST_SHARED_BYTES = 500_000_000
Key = dict[str, Any]


class Store:
    """Cells are saved in `folder` and in `shared`, and found in either."""

    def __init__(self, folder: Path | None, shared: Path | None = None) -> None:
        self._own = None if folder is None else _CellFolder(folder)
        self._shared = None if shared is None else _CellFolder(shared)
        if folder is not None:
            folder.mkdir(parents=True, exist_ok=True)

    def save(self, key: Key, cell: Cell) -> None:
        result = cell.to_dict()
        entry = {"format": FORMAT, "key": key, "result": result, "sha256": _digest([key, result])}
        name = f"{_digest(key)[:32]}-{_digest(result['k'])[:8]}.json"
        content = json.dumps(entry, separators=(",", ":")).encode()
        if self._own:
            write_atomically(self._own.folder / name, content)
        if self._shared:
            # Sharing only saves time, so a cache that cannot be written is no fault.
            with contextlib.suppress(OSError):
                write_atomically(self._shared.folder / name, content)

    def trim(self) -> None:
        """Keep the shared folder to its size, by dropping the cells that were used longest ago."""
        if not self._shared:
            return
        # Another run may be trimming too, and then it will finish the job.
        with contextlib.suppress(OSError), os.scandir(self._shared.folder) as entries:
            room = MOST_SHARED_BYTES
            for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime_ns):
                room -= entry.stat().st_size
                if room < 0:
                    Path(entry).unlink(missing_ok=True)

    def load(self, key: Key, ks: Array) -> Cell | None:
        """The part at `ks` of a saved cell that has them all."""
        if self._own and (found := self._own.find(key, ks)):
            return found[1].at(ks)
        if self._shared and (found := self._shared.find(key, ks)):
            path, cell = found
            with contextlib.suppress(OSError):
                os.utime(path)
            # A results folder keeps its own copy, so that it resumes on another machine.
            if self._own:
                self.save(key, cell)
            return cell.at(ks)
        return None


def shared_store(own: Path | None = None) -> Store:
    """The cells that the app and the command line share."""
    return Store(own, cache_folder() / "store")


class _CellFolder:
    """One folder, listed once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, key: Key, ks: Array) -> tuple[Path, Cell] | None:
        """Of the cells with these ks, one with the most metrics."""
        entries = ((path, read_entry(path)) for path in self._paths.get(_digest(key)[:32], []))
        cells = ((path, Cell.from_dict(entry["result"])) for path, entry in entries if entry)
        fitting = (found for found in cells if found[1].at(ks))
        return min(fitting, key=lambda found: len(found[1].lacking), default=None)

    @cached_property
    def _paths(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        with contextlib.suppress(OSError):
            for path in sorted(self.folder.glob("*.json")):
                name, is_current, _ = path.stem.partition("-")
                if is_current:
                    paths[name].append(path)
                elif (entry := read_entry(path)) and (key := _key_of_format_1(entry["key"])):
                    paths[_digest(key)[:32]].append(path)
        return paths


def read_entry(path: Path) -> dict[str, Any] | None:
    """A saved cell's file, or None if it is damaged or from a later release."""
    try:
        entry = json.loads(path.read_bytes())
        is_whole = entry["sha256"] == _digest([entry["key"], entry["result"]])
        return entry if is_whole and entry["format"] <= FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _key_of_format_1(key: Key) -> Key | None:
    """Those keys held the values of k, and spelt out every option."""
    method = key["method"]
    if isinstance(method, str) and method.partition(":")[0] in METHODS:
        try:
            name, options = parse_method(method)
        except InputError:
            return None
        # That release rounded tiny weights into ties, which could misorder these.
        if name == "grro" and options.get("alpha", 0) > 100:
            return None
        method = stored_name(METHODS[name], options)
    return {name: value for name, value in key.items() if name != "k"} | {"method": method}


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

"""study.toml, which says everything that a study is. It holds no code and runs none."""

import os
import tomllib
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import tomlkit

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.io import catalogue
from mlfs.io.loading import load_recorded
from mlfs.io.samples import samples
from mlfs.selection.method import Method, plain
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study.entries import check_keys, methods_from
from mlfs.study.facts import DataFacts
from mlfs.study.settings import Settings, settings_entry, settings_from

FORMAT = 1
_DATA_KEYS = {
    **dict.fromkeys(("path", "drop"), str | list),
    **dict.fromkeys(("name", "decimal", "sheet", "dates", "encoding", "separator"), str),
    **dict.fromkeys(("labels", "header", "skip", "unskip"), str | int | list),
    **dict.fromkeys(("groups", "time"), str | bool),
    **dict.fromkeys(("positive", "missing"), str | int | float | list),
    **{"types": str | dict, "checksum": str},
}
Entry = dict[str, Any]
T = TypeVar("T")


class _Described(Protocol):
    @property
    def facts(self) -> Sequence[DataFacts]: ...
    @property
    def methods(self) -> Sequence[Method]: ...
    @property
    def settings(self) -> Settings: ...


def read_study(path: Path, make: Callable[[list[Dataset], list[Method], Settings], T]) -> T:
    """Whatever is wrong with the file, or with what `make` makes of it, is said with its path."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return make(*_parts(document, path.parent))
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        hint = " Write a path with / or in 'single quotes'." * (
            "\\" in str(error) or "hex" in str(error)
        )
        raise InputError(f"{path} is not TOML in UTF-8: {error}.{hint}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _parts(document: Entry, folder: Path) -> tuple[list[Dataset], list[Method], Settings]:
    if document.pop("format", FORMAT) != FORMAT:
        raise InputError("This study was written by a later release. Update mlfs.")
    if "plugin" in document:
        raise InputError("A study file runs no code. Load the plug-in with `plugin=`.")
    data = _entries(document, "data", "datasets")
    methods = _entries(document, "method", "methods") or PAPER_METHODS
    settings = settings_from({key: _share(value) for key, value in document.items()})
    entered = [method for entry in methods for method in methods_from(entry, folder)]
    return [_dataset(entry, folder) for entry in data], entered, settings


def _entries(document: Entry, *keys: str) -> list[Any]:
    """Under the name of one entry, or under that of `compare`'s argument."""
    given = [document.pop(key) for key in keys if key in document]
    return [entry for part in given for entry in _listed(part)]


def _share(value: Any) -> Any:
    """As on the command line, 20% is 0.2."""
    is_share = isinstance(value, str) and value.removesuffix("%").replace(".", "", 1).isdecimal()
    return float(value[:-1]) / 100 if is_share and value.endswith("%") else value


def _dataset(entry: Any, folder: Path) -> Dataset:
    entry = {"path": entry} if isinstance(entry, str) else entry
    check_keys(entry, _DATA_KEYS, "A data set")
    if "path" not in entry:
        raise InputError(
            f"The data set {entry.get('name', '')} has no path. Give its file or name."
        )
    options = _with_paths(entry, folder, str)
    source, checksum = options.pop("path"), options.pop("checksum", None)
    data = load_recorded(source, options, checksum)
    if checksum not in (None, data.checksum):
        warnings.warn(f"{data.name} has changed since the study was saved.", stacklevel=2)
    return data


def study_text(
    study: _Described, folder: Path | None = None, copies: Mapping[str, Entry] | None = None
) -> str:
    """With paths relative to `folder`. `copies` are entries for the sets that are saved there."""
    data = []
    for one in study.facts:
        entry = plain({"path": one.source, **one.options}) if one.source else {"name": one.name}
        entry = entry if folder is None else _relative(entry, Path(), folder)
        data.append((copies or {}).get(one.name, entry) | {"checksum": one.checksum})
    document = tomlkit.document()
    document.update({"format": FORMAT} | _inline(settings_entry(study.settings)))
    for key, entries in ("data", data), ("method", [method.entry for method in study.methods]):
        document[key] = [_inline(entry) for entry in entries]
    return tomlkit.dumps(document)


def moved(text: str, old_folder: Path, new_folder: Path, moved_along: Collection[str]) -> str:
    """A study file's text, with its comments, for another folder."""
    document: Any = tomlkit.parse(text)
    for entry in document.get("data", []):
        if isinstance(entry, dict) and not set(map(str, _listed(entry.get("path")))) & set(
            moved_along
        ):
            entry.update(_relative(plain(entry), old_folder, new_folder))
    return tomlkit.dumps(document)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _relative(entry: Entry, old_folder: Path, new_folder: Path) -> Entry:
    def spelt(path: Path) -> str:
        try:
            return Path(os.path.relpath(path.resolve(), new_folder.resolve())).as_posix()
        except ValueError:  # On Windows, another drive.
            return path.resolve().as_posix()

    return _with_paths(entry, old_folder, spelt)


def _with_paths(entry: Entry, folder: Path, spelt: Callable[[Path], str]) -> Entry:
    """The entry with each of its paths, taken from `folder`, spelt anew. Names stay as they are."""

    def source(text: str) -> str:
        path = folder / Path(text).expanduser()
        is_known = text.lower() in samples() or text.lower() in catalogue.entries()
        return text if is_known and not _holds_data(path) else spelt(path)

    changed, path, labels = dict(entry), entry.get("path"), entry.get("labels")
    if path is not None:
        changed["path"] = source(path) if isinstance(path, str) else [source(str(p)) for p in path]
    if isinstance(labels, str) and Path(labels).suffix and (folder / labels).is_file():
        changed["labels"] = spelt(folder / labels)
    return changed


def _holds_data(path: Path) -> bool:
    """A path may also be the stem that a set's files share."""
    return path.exists() or any(path.parent.glob(f"{path.name}[-_.]*"))


def _inline(entry: Entry) -> Entry:
    """Options on one line. TOML has no None, so that is written as text."""

    def item(value: Any) -> Any:
        if isinstance(value, Mapping):
            table = tomlkit.inline_table()
            table.update({key: item(inner) for key, inner in value.items()})
            return table
        if isinstance(value, list):
            return tomlkit.array([item(inner) for inner in value])  # type: ignore[arg-type]
        return "None" if value is None else value

    return {key: item(value) for key, value in entry.items()}

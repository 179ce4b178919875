"""A method from its entry in a study file or in saved results; the inverse of `Method.entry`."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, near_match, quoted
from mlfs.io.ranking_files import read_ranking
from mlfs.selection.method import AbsentMethod, Method, RankingMethod
from mlfs.selection.own_selectors import SelectorMethod
from mlfs.selection.plugins import SOURCES
from mlfs.selection.registry import METHODS, registered_name
from mlfs.study.method_list import method_of
from mlfs.study.tuning import Tuned, sweep

_RANKING_KEYS = {
    "name": str,
    "label": str,
    "ranking": str,
    "features": list | dict,
    "index_base": int,
}
_SELECTOR_KEYS = {
    **dict.fromkeys(("name", "label", "metric", "checksum", "object"), str),
    **{"options": dict, "tune": dict | bool, "sweep": dict, "inner_folds": int},
}


def check_keys(entry: Any, kinds: Mapping[str, Any], what: str) -> None:
    if not isinstance(entry, Mapping):
        raise InputError(f"{what} must be a table of keys, not {quoted(entry)}.")
    for key, value in entry.items():
        if key not in kinds:
            raise InputError(
                f"{what} has no key {quoted(key)}.{near_match(key, kinds)} "
                f"Its keys are {', '.join(kinds)}."
            )
        if not isinstance(value, kinds[key]):
            raise InputError(f"{what} cannot have {quoted(value)} as its {key}.")


def methods_from(entry: Any, folder: Path) -> list[Method]:
    """One method, or a sweep's many. A ranking's file is looked for from `folder`."""
    if isinstance(entry, str):
        return [method_of(entry)]
    is_ranking = isinstance(entry, Mapping) and ("ranking" in entry or "features" in entry)
    check_keys(entry, _RANKING_KEYS if is_ranking else _SELECTOR_KEYS, "A method")
    methods = [_ranking(entry, folder)] if is_ranking else _selectors(entry)
    if "label" not in entry:
        return methods
    if len(methods) > 1:
        raise InputError("A sweep's methods are named by their values. Leave out its label.")
    return [methods[0].renamed(entry["label"])]


def method_from(entry: Mapping[str, Any]) -> Method:
    return methods_from(entry, Path())[0]


def saved_method(entry: Mapping[str, Any], name: str) -> Method:
    """The method of saved results: itself if its code is here unchanged, or else a stand-in."""
    absent = AbsentMethod({key: value for key, value in entry.items() if key != "label"})
    if "ranking" in entry or "object" in entry:
        return absent.renamed(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            method = method_from(entry)
    except InputError:
        return absent.renamed(name)
    return (method if method.identity == absent.identity else absent).renamed(name)


def _ranking(entry: Mapping[str, Any], folder: Path) -> Method:
    name, base = entry.get("name"), entry.get("index_base")
    if "ranking" in entry and "features" in entry:
        raise InputError("A ranking comes from a file or lists its features, not both.")
    if "ranking" in entry:
        return RankingMethod(read_ranking(folder / entry["ranking"], name=name, index_base=base))
    return RankingMethod(Ranking(name or "ranking", entry["features"], base))


def _selectors(entry: Mapping[str, Any]) -> list[Method]:
    method: Method = _selector(entry)
    tuning = {key: entry[key] for key in ("metric", "inner_folds") if key in entry}
    variants = sweep(method, **entry["sweep"]) if "sweep" in entry else [method]
    if grid := entry.get("tune"):
        return [Tuned(one, None if grid is True else grid, **tuning) for one in variants]
    if tuning or entry.get("tune") == {}:
        raise InputError(f"To tune {method.name}, give tune a grid, or true for the usual one.")
    return variants


def _selector(entry: Mapping[str, Any]) -> Method:
    name = entry.get("name", "")
    if "object" in entry and not _is_plugin(name):
        raise InputError(
            f"{entry['object']} was an object made in Python. Run the comparison there or, if it "
            "is a selector class of your own, load its file with `plugin=`."
        )
    if not name:
        raise InputError("A method needs a name, or a ranking.")
    if "checksum" in entry and not registered_name(name):
        raise InputError(f"{quoted(name)} is a plug-in. Load its file with `plugin=`.")
    method = method_of(name)
    if options := entry.get("options"):
        if not isinstance(method, SelectorMethod):
            raise InputError(f"Write {name} as a name with the keys options and tune.")
        method = method.with_options(options)
    if entry.get("checksum", method.content.get("checksum")) != method.content.get("checksum"):
        warnings.warn(f"The plug-in {name} has changed since the study was saved.", stacklevel=2)
    return method


def _is_plugin(name: str) -> bool:
    return METHODS.get(registered_name(name) or "") in SOURCES

"""The settings of a comparison, checked once."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, count_of_features
from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.evaluation.classifiers.refitted import CLASSIFIERS, DEFAULT_CLASSIFIER
from mlfs.evaluation.curves import ks_between
from mlfs.evaluation.protocols import PROTOCOLS, default_share
from mlfs.evaluation.splits import Split, keeps_given_split, splits_of_set
from mlfs.selection.base import Binned
from mlfs.selection.method import plain
from mlfs.selection.options import options_of
from mlfs.study.facts import DataFacts

MOST_REPEATS = 1_000
FEWEST_SAMPLED_ROWS = 10


@dataclass(frozen=True)
class Settings:
    """`mlfs.compare` describes each field."""

    protocol: str = "standard"
    max_k: int | float | None = None
    min_k: int | float = 1
    folds: Any = None
    seed: int = 0
    classifier: Any = DEFAULT_CLASSIFIER
    n_bins: int = 3
    strategy: str = "width"
    repeats: int = 1
    test_size: int | float | None = None
    sample: int | None = None
    baseline: bool = True
    at: int | float | None = None
    split_copies: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):
                object.__setattr__(self, name, value.item())
        if not isinstance(self.protocol, str) or self.protocol not in PROTOCOLS:
            raise InputError(f"The protocols are {listed(PROTOCOLS)}, not {quoted(self.protocol)}.")
        if not (hasattr(self.classifier, "fit") or self.classifier in tuple(CLASSIFIERS)):
            raise InputError(
                f"The classifiers are {listed(CLASSIFIERS)} or an estimator, "
                f"not {quoted(self.classifier)}."
            )
        self._check_splits()
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {quoted(self.seed)}.")
        for name in "baseline", "split_copies":
            if not isinstance(value := getattr(self, name), int):
                raise InputError(f"`{name}=` must be true or false, not {quoted(value)}.")
        for setting in options_of(Binned):
            setting.check(getattr(self, setting.name))

    def _check_splits(self) -> None:
        if not (self.folds is None or self.splitter or _is_count(self.folds, 2)):
            raise InputError(
                "Cross-validation needs 2 folds or more, or a scikit-learn splitter, "
                f"not {quoted(self.folds)}."
            )
        if not _is_count(self.repeats, 1) or self.repeats > MOST_REPEATS:
            raise InputError(
                f"`repeats=` must be from 1 to {MOST_REPEATS:,}, not {quoted(self.repeats)}."
            )
        size = self.test_size
        if not (size is None or _is_count(size, 1) or (isinstance(size, float) and 0 < size < 1)):
            raise InputError(
                f"`test_size=` must be a share below 1 or a count of rows, not {quoted(size)}."
            )
        if self.folds is not None and size is not None:
            raise InputError("Folds set their own test size. Give `folds=` or `test_size=`.")
        if self.splitter and self.repeats > 1:
            raise InputError("A splitter sets its own repeats. Leave out `repeats=`.")
        if not (self.sample is None or _is_count(self.sample, FEWEST_SAMPLED_ROWS)):
            raise InputError(
                f"`sample=` must be {FEWEST_SAMPLED_ROWS} rows or more, not {quoted(self.sample)}."
            )

    @property
    def splitter(self) -> Any:
        is_splitter = hasattr(self.folds, "split") and not isinstance(self.folds, str | type)
        return self.folds if is_splitter else None

    @property
    def binning(self) -> dict[str, Any]:
        return {"n_bins": self.n_bins, "strategy": self.strategy}

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that are off their defaults."""
        # As text, because a share of 1.0 is not the count 1, though Python calls them equal.
        values = {item: getattr(self, item.name) for item in fields(self)}
        return {item.name: v for item, v in values.items() if repr(v) != repr(item.default)}

    @property
    def keeps_given_splits(self) -> bool:
        return keeps_given_split(self.folds, self.repeats, self.test_size)

    def splits_for(self, data: Dataset) -> list[Split]:
        return splits_of_set(
            data,
            self.folds,
            self.repeats,
            self.test_size,
            self.seed,
            self.sample,
            self.split_copies,
        )

    def ks_for(self, data: DataFacts) -> Array:
        max_k = default_share(data.name, self.protocol) if self.max_k is None else self.max_k
        n_features = len(data.candidates)
        max_k = min(max_k, n_features) if _is_count(max_k, 1) else max_k
        low, high = (count_of_features(k, n_features, data.name) for k in (self.min_k, max_k))
        if low > high:
            raise InputError(f"On {data.name}, k would run from {low} to {high}. Lower the start.")
        return ks_between(low, high, self.classifier)

    def step_at(self, k: int | float, data: DataFacts) -> int | None:
        """Where k is among a set's ks. A share takes the nearest; a count must be one of them."""
        ks = self.ks_for(data)
        if isinstance(k, float):
            count = count_of_features(k, len(data.candidates))
            return int(np.abs(ks - count).argmin()) if ks[0] <= count <= ks[-1] else None
        return int(np.searchsorted(ks, k)) if k in ks else None


def _is_count(value: Any, least: int) -> bool:
    return isinstance(value, int) and value >= least


@dataclass(frozen=True)
class AbsentObject:
    """Stands for a classifier or splitter of saved results, whose code is not here."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _refuse(self, *_: Any) -> None:
        raise InputError(f"{self.text} was made in Python, and only there can it run again.")

    fit = split = _refuse


def settings_entry(settings: Settings) -> dict[str, Any]:
    """The changed settings as plain data, in a study file's words."""
    entry = settings.changed
    if (splitter := settings.splitter) is not None:
        entry["folds"] = _splitter_entry(splitter)
    if not isinstance(settings.classifier, str):
        entry["classifier"] = {"object": repr(settings.classifier)}
    return entry


def settings_from(entry: Mapping[str, Any]) -> Settings:
    known = [item.name for item in fields(Settings)]
    if unknown := [name for name in entry if name not in known]:
        raise InputError(
            f"There is no setting {quoted(unknown[0])}.{near_match(unknown[0], known)} "
            f"The settings are {', '.join(known)}."
        )
    return Settings(**{k: _object_from(v) if isinstance(v, dict) else v for k, v in entry.items()})


def _splitter_entry(splitter: Any) -> dict[str, Any]:
    kind = type(splitter)
    if kind.__module__.startswith("sklearn.model_selection"):
        # Repeated splitters keep their inner splitter's arguments in cvargs.
        state = vars(splitter) | getattr(splitter, "cvargs", {})
        values = {name: state.get(name) for name in inspect.signature(kind).parameters}
        given = {name: plain(value) for name, value in values.items() if value is not None}
        if not isinstance(given.get("random_state"), str):
            return {"splitter": kind.__name__, **given}
    return {"object": repr(splitter)}


def _object_from(entry: Mapping[str, Any]) -> Any:
    if "object" in entry:
        return AbsentObject(str(entry["object"]))
    from sklearn import model_selection

    arguments = dict(entry)
    name = str(arguments.pop("splitter", ""))
    known = [n for n, found in vars(model_selection).items() if hasattr(found, "get_n_splits")]
    if name not in known:
        raise InputError(
            f"scikit-learn has no splitter {quoted(name)}.{near_match(name, known)} "
            'Write one as folds = { splitter = "GroupKFold", n_splits = 5 }.'
        )
    try:
        return getattr(model_selection, name)(**arguments)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from error

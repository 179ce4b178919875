"""`Method`: a way to rank features, known by its content and shown under a name."""

import copy
import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pickle import PicklingError
from typing import Any, NamedTuple, Self

import cloudpickle
import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.data.rankings import Ranking
from mlfs.errors import MethodError
from mlfs.selection.registry import registered_name, title_of


@dataclass(frozen=True, eq=False)
class Context:
    """What a study asks of a method in one split.

    The rows that it gets have only the `candidates` among the features of `data`. `shared` holds
    the options that the study sets for every method that leaves them open.
    `seed_from` turns a seed into this split's own. `inner_splits(rows, folds)` splits training
    rows again, keeping groups and time order.
    """

    data: Dataset
    candidates: Array
    ks: Array
    shared: Mapping[str, Any]
    seed: int
    seed_from: Callable[[int], int]
    inner_splits: Callable[[Rows, Any], list[Any]]
    protocol: str
    classifier: Any

    @property
    def k(self) -> int:
        return int(self.ks[-1])


class Picks(NamedTuple):
    """At least k features, best first, and the parameters that tuning chose on the way."""

    ranking: Array
    tuned: Mapping[str, Any] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Method(ABC):
    label: str | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def own_name(self) -> str:
        """The name when the user gives none."""

    @property
    @abstractmethod
    def content(self) -> dict[str, Any]:
        """Plain data that says which method this is, in a study file's words."""

    @abstractmethod
    def rank(self, train: Rows, context: Context) -> Picks:
        """From training rows alone."""

    def key(self, context: Context) -> Any:
        """What decides the ranking besides the rows; None if code does that can change unseen."""
        return None

    def quadratic_seconds(self, like: Rows, n_rows: int) -> float:
        """A rough guess at one fit's neighbour search, on so many rows `like` these."""
        return 0.0

    @property
    def n_trials(self) -> int:
        """How often it is fitted and scored on inner splits before the fit that counts."""
        return 0

    @property
    def base(self) -> str | None:
        """The registered method that this is a variant of."""
        return None

    @property
    def options(self) -> Mapping[str, Any]:
        """The options that the user set."""
        return {}

    @property
    def parameters(self) -> Mapping[str, Any]:
        """Every option, set or default."""
        return self.options

    @property
    def is_seeded(self) -> bool:
        """Whether the study's seed can change the ranking of given rows."""
        return False

    @property
    def is_imported(self) -> bool:
        """Whether the ranking was made elsewhere, from rows unknown."""
        return False

    def notes(self, shared: Mapping[str, Any]) -> list[str]:
        """Where the study overrides what the user gave."""
        return []

    @property
    def name(self) -> str:
        return self.own_name if self.label is None else self.label

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def entry(self) -> dict[str, Any]:
        return self.content | ({} if self.label is None else {"label": self.label})

    @cached_property
    def identity(self) -> str:
        return json.dumps(self.content, sort_keys=True)

    def renamed(self, name: str) -> Self:
        twin = copy.copy(self)
        object.__setattr__(twin, "label", None if name == self.own_name else name)
        return twin

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Method):
            return NotImplemented
        return (self.name, self.identity) == (other.name, other.identity)

    def __hash__(self) -> int:
        return hash((self.name, self.identity))

    def __repr__(self) -> str:
        return f"<Method {self.name}>"


@dataclass(frozen=True, eq=False, repr=False)
class RankingMethod(Method):
    ranking: Ranking

    @property
    def own_name(self) -> str:
        return apart_from_registered(self.ranking.name, "ranking")

    @cached_property
    def content(self) -> dict[str, Any]:
        content = {"name": self.ranking.name, "features": plain(self.ranking.features)}
        base = self.ranking.index_base
        return content | ({} if base is None else {"index_base": base})

    @property
    def is_imported(self) -> bool:
        return True

    def key(self, context: Context) -> Any:
        return self._among_candidates(context).tolist()

    def rank(self, train: Rows, context: Context) -> Picks:
        return Picks(self._among_candidates(context))

    def _among_candidates(self, context: Context) -> Array:
        indices = self.ranking.indices_for(context.data)
        return np.searchsorted(context.candidates, indices[np.isin(indices, context.candidates)])


@dataclass(frozen=True, eq=False, repr=False)
class AbsentMethod(Method):
    """A method of saved results whose code is not here."""

    saved: dict[str, Any]

    @property
    def own_name(self) -> str:
        return str(self.saved.get("name") or self.saved["object"])

    @property
    def content(self) -> dict[str, Any]:
        return self.saved

    @property
    def base(self) -> str | None:
        return self.saved.get("name")

    @property
    def options(self) -> Mapping[str, Any]:
        return self.saved.get("options", {})

    def rank(self, train: Rows, context: Context) -> Picks:
        raise MethodError(f"The code of {self.name} is not here. Load it with `plugin=`.")


def apart_from_registered(name: str, kind: str) -> str:
    """A user's file or class called MIFS must not pass for this package's MIFS."""
    return f"{name} ({kind})" if registered_name(name.partition(":")[0]) else name


def code_checksum(values: Iterable[Any]) -> dict[str, str]:
    """A method's `checksum` of the functions among its options that no import would find.

    Two lambdas have one name, so they are known by their code and by the values that it uses.
    """
    own = [
        value
        for value in values
        if callable(value)
        and not isinstance(value, type)
        and (
            getattr(value, "__module__", "") == "__main__"
            or "<" in getattr(value, "__qualname__", "<")
        )
    ]
    try:
        return {"checksum": hashlib.sha256(cloudpickle.dumps(own)).hexdigest()} if own else {}
    except (TypeError, ValueError, PicklingError):
        return {"checksum": str([id(function) for function in own])}


def plain(value: Any) -> Any:
    """Numbers, text, lists and dictionaries. Anything else becomes its `repr`."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "__len__") and hasattr(value, "__iter__") and not hasattr(value, "fit"):
        return [plain(item) for item in value]
    return getattr(value, "__qualname__", None) or repr(value)

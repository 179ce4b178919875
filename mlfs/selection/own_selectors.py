"""A built-in selector, a plug-in or a user's subclass as a `Method`."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, Self

from mlfs.data.dataset import Rows
from mlfs.errors import listed
from mlfs.selection.base import Selector
from mlfs.selection.built_in import BUILT_IN
from mlfs.selection.filters.univariate import RandomSelector
from mlfs.selection.method import (
    Context,
    Method,
    Picks,
    apart_from_registered,
    code_checksum,
    plain,
)
from mlfs.selection.options import CONSTRAINTS, SEED, settable_options
from mlfs.selection.plugins import SOURCES
from mlfs.selection.registry import METHODS, construct, option_named, write_method
from mlfs.selection.selection_time import quadratic_seconds

# A method whose rankings change gets a new number here, so that its saved cells are not served.
_REVISIONS = {"mifs": 2, "mdfs": 2, "lrdg": 2, "scmfs": 2, "ssfs": 2}


@dataclass(frozen=True, eq=False, repr=False)
class SelectorMethod(Method):
    """`selector` is never fitted. `own` holds the options that a study may not change."""

    selector: Selector
    own: Mapping[str, Any]
    was_object: bool = False

    @classmethod
    def named(cls, name: str, options: Mapping[str, Any]) -> Self:
        own = _checked(METHODS[name], options, name)
        return cls(construct(METHODS[name], own), own)

    @classmethod
    def of(cls, selector: Selector) -> Self:
        """An object cannot tell which options were set, so those are the ones off their default."""
        kind = type(selector)
        defaults = {option.name: option.default for option in settable_options(kind)}
        defaults |= {name: None for name in CONSTRAINTS if hasattr(kind, name)}
        values = {name: getattr(selector, name, default) for name, default in defaults.items()}
        changed = {k: v for k, v in values.items() if plain(v) != plain(defaults[k])}
        # A copy and not a clone, which would reset what the constructor's signature leaves out.
        return cls(copy.deepcopy(selector), _checked(kind, changed, kind.__name__), True)

    def with_options(self, options: Mapping[str, Any]) -> "SelectorMethod":
        checked = _checked(type(self.selector), options, self.name)
        if not self.was_object:
            return SelectorMethod.named(self.selector.about.name, {**self.own, **checked})
        return SelectorMethod(self._copy(checked), {**self.own, **checked}, True)

    @property
    def base(self) -> str | None:
        kind = type(self.selector)
        return kind.about.name if kind in BUILT_IN or kind in SOURCES else None

    @property
    def own_name(self) -> str:
        if self.base:
            return write_method(self.base, plain(self.own))
        return apart_from_registered(type(self.selector).__name__, "own")

    @property
    def options(self) -> Mapping[str, Any]:
        return self.own

    @cached_property
    def parameters(self) -> Mapping[str, Any]:
        defaults = {option.name: option.default for option in settable_options(type(self.selector))}
        if self.base:
            return defaults | dict(self.own)
        # A user's object may have been given more after it was made.
        state = {k: v for k, v in vars(self.selector).items() if not k.endswith("_")}
        return defaults | {k: v for k, v in state.items() if k != "n_features_to_select"}

    @cached_property
    def content(self) -> dict[str, Any]:
        kind = type(self.selector)
        declared = {option.name for option in settable_options(kind)} | set(CONSTRAINTS)
        added = {k: v for k, v in self.parameters.items() if k not in declared}
        content: dict[str, Any] = {"name": self.base or kind.__name__.lower()}
        if not self.base:
            content["object"] = kind.__qualname__
        if self.own or added:
            content["options"] = plain({**self.own, **added})
        return content | (
            {"checksum": SOURCES[kind][0]}
            if kind in SOURCES
            else code_checksum(self.parameters.values())
        )

    @property
    def is_seeded(self) -> bool:
        return SEED in self.parameters and SEED not in self.own

    def notes(self, shared: Mapping[str, Any]) -> list[str]:
        if not self.was_object:
            return []
        taken = [
            f"{name}={value}"
            for name, value in shared.items()
            if name not in self.own and self.parameters.get(name, value) != value
        ]
        notes = []
        if taken:
            notes.append(
                f"{self.name} was an object with default options, so like a named method it takes "
                f"the comparison's {listed(taken)}."
            )
        if self.selector.n_features_to_select is not None:
            notes.append(f"{self.name} selects up to `max_k=`, not its own n_features_to_select.")
        return notes

    def key(self, context: Context) -> Any:
        if not self.base:
            return None
        settled = {**self.own, **self._settled(context)}
        key = stored_name(type(self.selector), settled)
        if any(name in settled for name in CONSTRAINTS):
            # They may name features, and names are no part of a data set's checksum.
            return [key, context.data.feature_names, *self._beside_name(context)]
        return [key, *self._beside_name(context)] if self._beside_name(context) else key

    def rank(self, train: Rows, context: Context) -> Picks:
        selector = self._copy({**self._settled(context), "n_features_to_select": context.k})
        if len(context.candidates) < context.data.n_features:
            # An index is one of the user's set, of which these rows lack some features.
            for name in CONSTRAINTS & self.own.keys():
                setattr(selector, name, _by_name(self.own[name], context.data.feature_names))
        return Picks(selector.fit_rows(train).selected_)

    def quadratic_seconds(self, like: Rows, n_rows: int) -> float:
        return quadratic_seconds(self.selector, like, n_rows)

    def _beside_name(self, context: Context) -> list[Any]:
        source = SOURCES.get(type(self.selector))
        lineage = [kind.about.name for kind in type(self.selector).mro() if kind in BUILT_IN]
        revisions = [f"revision {_REVISIONS[name]}" for name in lineage if name in _REVISIONS]
        return [*(source or [])[:1], *([] if self.selector.is_nested else [context.k]), *revisions]

    def _settled(self, context: Context) -> dict[str, Any]:
        """The options that the study sets in this split."""
        shared = {**context.shared, SEED: context.seed_from(context.seed)}
        settled = {k: v for k, v in shared.items() if k in self.parameters and k not in self.own}
        if isinstance(self.selector, RandomSelector) and SEED in self.own:
            # With one seed in every split, a random selection would look perfectly stable.
            settled[SEED] = context.seed_from(self.own[SEED])
        return settled

    def _copy(self, options: Mapping[str, Any]) -> Selector:
        selector = copy.deepcopy(self.selector)
        for name, value in options.items():
            setattr(selector, name, value)
        return selector


def stored_name(selector: type[Selector], options: Mapping[str, Any]) -> str:
    """Without defaults, so that a method's saved cells are still found when it gains an option."""
    defaults = {option.name: plain(option.default) for option in settable_options(selector)}
    changed = {k: v for k, v in plain(options).items() if v != defaults.get(k)}
    return ":".join([selector.about.name, *(f"{k}={v!r}" for k, v in sorted(changed.items()))])


def _checked(selector: type, options: Mapping[str, Any], owner: str) -> dict[str, Any]:
    checked = {}
    for name, value in options.items():
        if name in CONSTRAINTS and hasattr(selector, name):
            checked[name] = _constraint(value)
        else:
            option = option_named(selector, name, owner)
            checked[option.name] = option.checked(value)
    # A seed of None is left to the study, whose results must be repeatable.
    return {name: value for name, value in checked.items() if (name, value is None) != (SEED, True)}


def _by_name(features: Any, names: list[str]) -> Any:
    if isinstance(features, Mapping):
        return dict(zip(features, _by_name(features.values(), names), strict=True))
    return [names[f] if isinstance(f, int) and f < len(names) else f for f in features]


def _constraint(features: Any) -> Any:
    if isinstance(features, Mapping):
        return {int(rank): plain(feature) for rank, feature in features.items()}
    return plain([features] if isinstance(features, str | Integral) else features)

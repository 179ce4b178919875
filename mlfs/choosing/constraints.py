"""What the user asks of a choice, checked against the data."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from os import PathLike
from typing import Any

from mlfs.choosing.costs import read_costs
from mlfs.data.dataset import Dataset
from mlfs.data.names import find_columns, names_in
from mlfs.errors import InputError, listed, quoted

MARGIN = 0.005
MAX_K = 100
SAMPLE = 20_000
FEWEST_ROWS = 12
USUAL_COST = 1.0


@dataclass(frozen=True)
class Constraints:
    """`choose`'s arguments."""

    keep: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    costs: dict[str, float] = field(default_factory=dict)
    margin: float = MARGIN
    max_k: int = MAX_K
    sample: int = SAMPLE
    seed: int = 0
    split_copies: bool = False

    def cost_of(self, names: Iterable[str]) -> float:
        return math.fsum(self.costs.get(name, USUAL_COST) for name in names)

    def without(self, names: Collection[str]) -> "Constraints":
        keep = tuple(name for name in self.keep if name not in names)
        return replace(self, keep=keep, forbid=tuple(dict.fromkeys([*self.forbid, *names])))

    @property
    def changed(self) -> dict[str, Any]:
        """The arguments that differ from their defaults."""
        usual = vars(Constraints())
        return {name: value for name, value in vars(self).items() if value != usual[name]}


def constraints_for(
    data: Dataset, keep: Any, forbid: Any, costs: Any, **numbers: Any
) -> Constraints:
    keep, forbid = _columns(data, keep, "keep"), _columns(data, forbid, "forbid")
    if both := [name for name in keep if name in forbid]:
        raise InputError(f"{listed(both)} is in both `keep=` and `forbid=`. Take it out of one.")
    if unusable := [name for name in keep if name not in data.schema.columns]:
        raise InputError(
            f"`keep=` names {listed(unusable)}, which is no feature of {data.name}: it is a label, "
            "an identifier, the group or the time, or it was dropped. Take it out, or make an "
            "identifier a feature with `types=`."
        )
    if set(forbid) >= set(data.schema.columns):
        raise InputError("`forbid=` leaves no column to choose from. Allow at least one.")
    margin, split_copies = numbers.pop("margin"), bool(numbers.pop("split_copies"))
    if not isinstance(margin, Real) or not 0 <= float(margin) < 0.5:
        raise InputError(
            f"`margin=` is the AUC that you would give up, from 0 to under 0.5, such as {MARGIN}, "
            f"not {quoted(margin)}."
        )
    for name, least in ("max_k", max(len(keep), 1)), ("sample", FEWEST_ROWS), ("seed", 0):
        if not isinstance(numbers[name], Integral) or not least <= numbers[name] < 2**32:
            raise InputError(
                f"`{name}=` must be a whole number from {least} up, not {quoted(numbers[name])}."
            )
    counts = {name: int(value) for name, value in numbers.items()}
    return Constraints(
        keep, forbid, _costs(data, costs), float(margin), split_copies=split_copies, **counts
    )


def _columns(data: Dataset, names: Any, option: str) -> tuple[str, ...]:
    """The names as the data spells them. A column that is no feature may be forbidden or priced."""
    known = [*data.column_names, *data.label_names]
    given = [] if names is None else names_in(names, known)
    found = find_columns(given, known, data.name, f"`{option}=`")
    return tuple(dict.fromkeys(known[position] for position in found))


def _costs(data: Dataset, costs: Any) -> dict[str, float]:
    if costs is None:
        return {}
    if isinstance(costs, str | PathLike):
        return read_costs(costs, data)
    if not hasattr(costs, "items"):
        raise InputError("`costs=` must give a number for each column's name, as a dict does.")
    names = _columns(data, costs.keys(), "costs")
    if len(names) < len(costs):
        raise InputError("`costs=` names a column twice. Give each one cost.")
    given = dict(zip(names, (cost for _, cost in costs.items()), strict=True))
    for name, cost in given.items():
        if not isinstance(cost, Real) or not 0 <= float(cost) < math.inf:
            raise InputError(
                f"The cost of {quoted(name)} must be a number from 0 up, not {quoted(cost)}."
            )
    return {name: float(cost) for name, cost in given.items()}

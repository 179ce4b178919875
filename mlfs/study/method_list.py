"""Whatever users give as methods, to `Method`s with names that tell them apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mlfs.errors import InputError, quoted
from mlfs.selection.method import Method, plain
from mlfs.selection.registry import write_method
from mlfs.study.tuning import TUNED, Tuned
from mlfs.study.untuned import untuned_method


def method_of(given: Any) -> Method:
    if not isinstance(given, str):
        return untuned_method(given)
    parts = given.split(":")
    rest = [part for part in parts if part.strip().lower() != TUNED]
    return untuned_method(given) if rest == parts else Tuned(":".join(rest))


def methods_of(given: Any) -> tuple[Method, ...]:
    """From one method, a list of them and of sweeps, names with commas, or a dictionary by name."""
    if isinstance(given, Mapping):
        methods = [method_of(method).renamed(str(name)) for name, method in given.items()]
    else:
        methods = [method_of(method) for method in _flattened(given)]
    if not methods:
        raise InputError("Choose at least one method.")
    # First by the parameters in which they differ and then, if that is not enough, by number.
    for told_apart in _by_parameters, _by_number:
        places = defaultdict(list)
        for place, method in enumerate(methods):
            places[method.name].append(place)
        for namesakes in (group for group in places.values() if len(group) > 1):
            names = told_apart([methods[place] for place in namesakes], set(places))
            for place, name in zip(namesakes, names, strict=True):
                methods[place] = methods[place].renamed(name)
    return tuple(methods)


def _flattened(given: Any) -> Iterator[Any]:
    if isinstance(given, str):
        yield from (part for part in given.split(",") if part.strip())
    elif isinstance(given, Iterable) and not hasattr(given, "fit"):
        for item in given:
            yield from _flattened(item) if isinstance(item, list | tuple) else [item]
    else:
        yield given


def _by_parameters(namesakes: list[Method], taken: set[str]) -> list[str]:
    if len({method.identity for method in namesakes}) < len(namesakes):
        raise InputError(
            f"{quoted(namesakes[0].name)} enters twice. Give each its own options or, in Python, "
            "its own name in a dictionary."
        )
    values = [plain(method.parameters) for method in namesakes]
    differing = [key for key in values[0] if any(v.get(key) != values[0][key] for v in values)]
    return [
        write_method(method.name, {key: own[key] for key in differing if key in own})
        for method, own in zip(namesakes, values, strict=True)
    ]


def _by_number(namesakes: list[Method], taken: set[str]) -> list[str]:
    name = namesakes[0].name
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + len(namesakes) + 2))
    return [name, *(free for free in numbered if free not in taken)][: len(namesakes)]

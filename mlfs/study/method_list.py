"""Whatever users give as methods, to `Method`s with names that tell them apart."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mlfs.errors import InputError, quoted
from mlfs.selection.method import Method, plain
from mlfs.selection.options import SEED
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
    # Each way is for the names that those before it left alike.
    for told_apart in _by_parameters, _by_grids, _by_number:
        places = defaultdict(list)
        for place, method in enumerate(methods):
            places[method.name].append(place)
        for namesakes in (group for group in places.values() if len(group) > 1):
            names = told_apart([methods[place] for place in namesakes], set(places))
            for place, name in zip(namesakes, names, strict=True):
                methods[place] = methods[place].renamed(name)
    return tuple(methods)


def without_twins(
    methods: Sequence[Method], shared: Mapping[str, Any]
) -> tuple[tuple[Method, ...], tuple[str, ...]]:
    """Each method once, with a note for each other name of it, such as a sweep's default.

    `shared` holds the options that the study sets. A method with a name of the user's own stays.
    """
    firsts: dict[str, Method] = {}
    kept, notes = [], []
    for method in methods:
        run = method.content
        if method.base:
            taken = {name: value for name, value in shared.items() if name in method.parameters}
            # An open seed is the split's, which is not the option's default.
            options = {**method.parameters, **taken, SEED: None, **method.options}
            run = run | {"options": plain(options)}
        first = firsts.setdefault(json.dumps(run, sort_keys=True), method)
        if first is method or not f"{method.name}:".startswith(f"{method.own_name}:"):
            kept.append(method)
        else:
            notes.append(f"{method.name} is the same method as {first.name}, and enters as that.")
    return tuple(kept), tuple(notes)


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
    return _by_values(namesakes, [_traits(method) for method in namesakes])


def _traits(method: Method) -> dict[str, Any]:
    if not isinstance(method, Tuned):
        return dict(method.parameters)
    tuning = {"over": [*method.grid], "metric": method.metric, "inner_folds": method.inner_folds}
    return {**method.method.parameters, **tuning}


def _by_grids(namesakes: list[Method], taken: set[str]) -> list[str]:
    return _by_values(namesakes, [m.grid if isinstance(m, Tuned) else {} for m in namesakes])


def _by_values(namesakes: list[Method], values: list[dict[str, Any]]) -> list[str]:
    values = plain(values)
    differing = [key for key in values[0] if any(v.get(key) != values[0][key] for v in values)]
    return [
        write_method(method.name, {key: own[key] for key in differing if key in own})
        for method, own in zip(namesakes, values, strict=True)
    ]


def _by_number(namesakes: list[Method], taken: set[str]) -> list[str]:
    name = namesakes[0].name
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + len(namesakes) + 2))
    return [name, *(free for free in numbered if free not in taken)][: len(namesakes)]

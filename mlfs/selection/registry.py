"""Methods by name, and the `name:option=value` form that sets their options."""

import inspect
from collections.abc import Mapping
from typing import Any

from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.selection.base import Selector
from mlfs.selection.built_in import BUILT_IN, PAPER
from mlfs.selection.greedy.loop import Greedy
from mlfs.selection.options import Option, settable_options

# Plug-ins are added as they are loaded.
METHODS = {selector.about.name: selector for selector in BUILT_IN}
PAPER_METHODS = tuple(selector.about.name for selector in PAPER)


def greedy_methods() -> list[str]:
    """The methods that the stepper can replay, plug-ins included."""
    return [name for name, selector in METHODS.items() if issubclass(selector, Greedy)]


def registered_name(text: str) -> str | None:
    """The method that this name or title stands for, however it is typed."""
    spellings = {_plain(selector.about.title): name for name, selector in METHODS.items()}
    return (spellings | {_plain(name): name for name in METHODS}).get(_plain(text))


def method_name(text: str) -> str:
    if name := registered_name(text):
        return name
    raise InputError(
        f"There is no method {quoted(text.strip())}.{near_match(text, METHODS)} "
        f"The methods are {', '.join(METHODS)}."
    )


def option_named(selector: type, name: str, owner: str) -> Option:
    known = {option.name: option for option in settable_options(selector)}
    any_case = {key.lower(): option for key, option in known.items()}
    if found := known.get(name) or any_case.get(name.lower()):
        return found
    offered = f"Its options are {listed(known)}." if known else "It has no options."
    raise InputError(f"{owner} has no option {quoted(name)}. {offered}")


def parse_method(spec: str) -> tuple[str, dict[str, Any]]:
    """The name and checked options of a method written like `mifs:gamma=10:alpha=2`."""
    written, *settings = spec.split(":")
    name, options = method_name(written), {}
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        option = option_named(METHODS[name], key, name)
        options[option.name] = option.parse(value)
    return name, options


def write_method(name: str, options: Mapping[str, Any]) -> str:
    """The inverse of `parse_method`."""
    return ":".join([name, *(f"{key}={_short(value)}" for key, value in sorted(options.items()))])


def make_selector(method: str, **parameters: Any) -> Selector:
    """A selector from its name. Options in the name win over `parameters`.

    >>> make_selector("mifs:gamma=10", n_features_to_select=5)
    MIFS(gamma=10.0, n_features_to_select=5)
    """
    name, options = parse_method(method)
    return construct(METHODS[name], {**parameters, **options})


def construct(selector: type[Selector], parameters: Mapping[str, Any]) -> Selector:
    if needed := [
        key
        for key, parameter in inspect.signature(selector).parameters.items()
        if key not in parameters
        and parameter.default is parameter.empty
        and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    ]:
        name = selector.about.name
        raise InputError(f"{name} needs {listed(needed)}. Write it as {name}:{needed[0]}=VALUE.")
    return selector(**parameters)


def with_defaults(method: str, **defaults: Any) -> Selector:
    """Like `make_selector`, but passes over the `defaults` that this method does not have."""
    selector = METHODS[parse_method(method)[0]]
    return make_selector(method, **{k: v for k, v in defaults.items() if hasattr(selector, k)})


def title_of(method: str) -> str:
    """The name to show. A method that is not registered is shown as it was given."""
    name, _, options = method.partition(":")
    if name not in METHODS:
        return method
    title = METHODS[name].about.title
    return f"{title} ({options.replace(':', ', ')})" if options else title


def caveats_of(methods: list[str]) -> list[str]:
    """What users must be told about these methods, each thing once."""
    titles: dict[str, list[str]] = {}
    for name in dict.fromkeys(method.partition(":")[0] for method in methods):
        if name in METHODS and METHODS[name].about.caveat:
            titles.setdefault(METHODS[name].about.caveat, []).append(title_of(name))
    return [f"{', '.join(names)}: {caveat}" for caveat, names in titles.items()]


def _plain(name: str) -> str:
    return name.strip().lower().replace("+", "-").replace("_", "-").replace(" ", "-")


def _short(value: Any) -> str:
    if isinstance(value, Mapping):
        return "+".join(f"{item}@{place}" for place, item in value.items())
    if isinstance(value, list):
        return "+".join(map(_short, value))
    return str(getattr(value, "__name__", value)).removesuffix(".0")

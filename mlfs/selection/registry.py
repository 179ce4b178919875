"""The built-in methods by name, and the `name:option=value` form that sets their options."""

from collections.abc import Mapping
from typing import Any

from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.selection.base import Selector
from mlfs.selection.built_in import BUILT_IN, PAPER
from mlfs.selection.greedy.loop import Greedy
from mlfs.selection.options import options_of

METHODS = {selector.about.name: selector for selector in BUILT_IN}
PAPER_METHODS = tuple(selector.about.name for selector in PAPER)


def greedy_methods() -> list[str]:
    """The methods that the stepper can replay, plug-ins included."""
    return [name for name, selector in METHODS.items() if issubclass(selector, Greedy)]


def parse_method(spec: str) -> tuple[str, dict[str, Any]]:
    """The name and checked options of a method written like `mifs:gamma=10:alpha=2`."""
    name, *settings = (part.strip().lower() for part in spec.split(":"))
    name = name.replace("+", "-").replace("_", "-").replace(" ", "-")
    if name not in METHODS:
        raise InputError(
            f"There is no method {quoted(name)}.{near_match(name, METHODS)} "
            f"The methods are {', '.join(METHODS)}."
        )
    known = {setting.name: setting for setting in options_of(METHODS[name])}
    options = {}
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if key not in known:
            offered = f"Its options are {listed(known)}." if known else "It has no options."
            raise InputError(f"{name} has no option {quoted(key)}. {offered}")
        options[key] = known[key].parse(value)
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
    return METHODS[name](**{**parameters, **options})


def with_defaults(method: str, **defaults: Any) -> Selector:
    """Like `make_selector`, but passes over the `defaults` that this method does not have."""
    known = METHODS[parse_method(method)[0]]().get_params()
    return make_selector(method, **{key: defaults[key] for key in defaults if key in known})


def title_of(method: str) -> str:
    """The name to show. A method that is not built in is shown as it was given."""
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


def _short(value: Any) -> str:
    return str(value).removesuffix(".0")

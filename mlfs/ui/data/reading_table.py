"""A table's first rows as they were read, under each column's role and type, to change in place."""

from collections.abc import Mapping
from functools import cache

import jinja2

from mlfs.data.feature import TYPES
from mlfs.data.names import find_column
from mlfs.data.reading import ROLES, Column, Reading
from mlfs.data.words import loosely
from mlfs.io.reading_options import ReadingOptions, items_of, merged, words_of
from mlfs.locations import own_text
from mlfs.ui.components import mount
from mlfs.ui.sources import Options

_YES_IS = "yes is "


def reading_table(
    reading: Reading, key: str, marked: str | None, raising: Mapping[int, str]
) -> dict[str, str] | None:
    """Gives the edit that was just made. `raising` are cells of the `marked` column, by line."""
    top = reading.top
    table = _template().render(
        columns=[c for c in reading.described if c.name in top or c.name == marked],
        lines=sorted({*next(iter(top.values()), ()), *raising}),
        top=top,
        marked=marked,
        raising=raising,
        yes=reading.yes,
        types=TYPES,
        can_skip=bool(reading.layout.separator or reading.layout.sheet),
        roles_for=_roles_for,
        other_yes=lambda column: [_YES_IS + v for v in _values_of(reading, column.name)],
    )
    js, css = (own_text(f"ui/data/reading_table.{suffix}") for suffix in ("js", "css"))
    data, html = {"table": table}, '<div class="sheet"></div>'
    edit: dict[str, str] | None = mount("reading", key, data, ["edit"], js, css, html).edit
    return edit


def edited(options: Options, reading: Reading, edit: Mapping[str, str]) -> Options:
    what, value = edit["what"], edit["value"]
    if what == "role":
        return _with_role(options, reading, edit["column"], value)
    if what == "type":
        return merged(options, {"types": {edit["column"]: value}})
    if what == "yes":
        own = set(map(loosely, _values_of(reading, edit["column"])))
        others = [
            word for word in words_of(options.get("positive", [])) if loosely(word) not in own
        ]
        return merged(options, {"positive": [*others, value.removeprefix(_YES_IS)]})
    return merged(options, {"skip": [int(value)]})


def _with_role(options: Options, reading: Reading, name: str, role: str) -> Options:
    """The options under which the column has this role, and the others keep theirs."""
    column = next(column for column in reading.described if column.name == name)
    result = ReadingOptions(**options).given
    result["drop"] = [n for n in items_of(result.get("drop")) if find_column(n, [name]) is None]
    types = result["types"] = dict(result.get("types", {}))
    if role == "dropped":
        result["drop"].append(name)
    elif "label" in (role, column.role) or column.role == "dropped":
        others = [label for label in reading.with_role("label") if label != name]
        result["labels"] = [*others, name] if role == "label" else others
    if column.role in ("groups", "time"):
        result[column.role] = False
    if role in ("groups", "time"):
        result[role] = name
    if role != "dropped" and (types.get(name) == "identifier" or role == "label"):
        types.pop(name, None)
    elif (column.role, role) == ("identifier", "feature"):
        types[name] = "number" if column.type == "number" else "category"
    if role == "identifier":
        types[name] = role
    return {key: value for key, value in result.items() if value or key not in ("drop", "types")}


def _roles_for(column: Column) -> list[str]:
    """A group is no feature as it is. To drop it would only end the split by it."""
    return [role for role in ROLES if (column.role, role) != ("groups", "dropped")]


def _values_of(reading: Reading, label: str) -> list[str]:
    meaning = next(column.meaning for column in reading.labels if column.name == label)
    return [value for value, labels in meaning.items() if value and labels is not None]


@cache
def _template() -> jinja2.Template:
    settings = jinja2.Environment(autoescape=True, trim_blocks=True)
    return settings.from_string(own_text("ui/data/reading_table.html.jinja"))

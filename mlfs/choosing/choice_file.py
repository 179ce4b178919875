"""Reading choice.json: plain data, checked against the types that a `Choice` declares."""

import json
from dataclasses import fields, is_dataclass
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from mlfs.choosing.choice import FILE_NAME, FORMAT, VERSION, Choice
from mlfs.data.schema import Schema
from mlfs.data.suspects.warning import KINDS
from mlfs.errors import InputError, quoted


def load_choice(path: str | PathLike[str]) -> Choice:
    """Read a choice.json, or the one in a folder."""
    file = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise InputError(f"There is no file {file}. `mlfs choose` writes it when given `out=`.")
    return choice_from(file.read_bytes(), str(file))


def choice_from(content: bytes, file: str) -> Choice:
    again = f"Give the {FILE_NAME} that `mlfs choose` wrote, or choose again."
    try:
        stored = json.loads(content)
        is_ours, version = stored["format"] == FORMAT, stored["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise InputError(f"{file} is not a choice of columns, or not a whole one. {again}")
    if version != VERSION:
        raise InputError(
            f"{file} has format version {version}, and this mlfs reads {VERSION}. Upgrade mlfs."
        )
    try:
        choice: Choice = _typed(stored, Choice, "")
        if any(warning.kind not in KINDS for warning in choice.warnings):
            raise _DamageError("warnings")
    except _DamageError as place:
        raise InputError(f"{file} is damaged at {quoted(place)}. {again}") from None
    if not stored.get("features") == choice.features == choice.schema.names:
        raise InputError(
            f"The features in {file} were edited, so its scores no longer hold. Choose again, "
            "with `keep=` or `forbid=`."
        )
    return choice


class _DamageError(Exception):
    """Its text is the key whose value is absent or of the wrong type."""


def _typed(value: Any, kind: Any, key: str) -> Any:
    """`value` as a `kind`. Keys that a dataclass lacks are left, so a format can gain some."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _typed(value, inner[0], key)
    if kind is Schema and isinstance(value, dict):
        try:
            return Schema.from_dict(value)
        except InputError:
            raise _DamageError(key) from None
    if is_dataclass(kind) and isinstance(value, dict):
        hints, names = get_type_hints(kind), [field.name for field in fields(kind)]
        return kind(*(_typed(value.get(name), hints[name], name) for name in names))  # type: ignore[operator]
    if origin in (list, tuple) and isinstance(value, list):
        return origin(_typed(item, inner[0], key) for item in value)
    if origin is dict and isinstance(value, dict):
        return {name: _typed(item, inner[1], key) for name, item in value.items()}
    # Other programs write 1.0 as 1.
    if type(value) is kind or (kind is float and type(value) is int):
        return kind(value)
    raise _DamageError(key)

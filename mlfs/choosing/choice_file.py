"""Reading choice.json: plain data, checked against the types that a `Choice` declares."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from mlfs.atomic import settle
from mlfs.choosing.choice import CONSTRAINTS_KEY, FILE_NAME, FORMAT, VERSION, Choice
from mlfs.data.schema import Schema
from mlfs.errors import InputError


def load_choice(path: str | PathLike[str]) -> Choice:
    """Read a choice.json, or the one in a folder."""
    file = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    if not file.is_file():
        settle(file.parent)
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
        choice = _choice(stored)
    except (msgspec.ValidationError, InputError, KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged ({error}). {again}") from None
    if not stored.get("features") == choice.features == choice.schema.columns:
        raise InputError(
            f"The features in {file} were edited, so its scores no longer hold. Choose again, "
            "with `keep=` or `forbid=`."
        )
    return choice


def _choice(stored: dict[str, Any]) -> Choice:
    """Keys that a `Choice` lacks are passed over, and those it has gained have defaults."""
    read = {
        "schema": Schema.from_dict(stored["schema"]),
        "constraints": stored[CONSTRAINTS_KEY],
        **{key: _choice(stored[key]) for key in ("with_leaks", "without_leaks") if stored.get(key)},
    }
    return msgspec.convert(stored | read, Choice)

"""The declarations above an ARFF or KEEL file's @data line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlfs.data.words import QUOTED, unquote
from mlfs.errors import InputError, quoted
from mlfs.io.arff.quoting import split_cells, split_words, without_comment
from mlfs.io.lines import Line

_KEYWORD = re.compile(r"(@[a-z]+|)\s*(.*)", re.I | re.S)
_NAME_AND_TYPE = re.compile(rf"({QUOTED}|[^\s{{]*[^\s{{,])[\s,]*(.*)")
# KEEL adds the range.
_NUMERIC = re.compile(r"(?:numeric|real|integer)(?:[\s\[(].*)?", re.I)


@dataclass(frozen=True)
class Attribute:
    """`kind` is numeric, nominal, string or date."""

    name: str
    kind: str
    categories: tuple[str, ...] = ()
    date_format: str = ""


@dataclass
class Header:
    """`inputs` and `outputs` are KEEL's features and labels. `rest` is what follows @data."""

    relation: str = ""
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    has_bare_percent_signs: bool = False
    rest: Line = (0, "")


def read_header(lines: Iterator[Line], file: str) -> Header:
    """Takes lines up to the one with @data."""
    header = Header()
    for number, raw in lines:
        found = _KEYWORD.match(raw.strip())
        keyword, rest = (found[1].lower(), found[2]) if found else ("", "")
        if keyword == "@data":
            if not header.attributes:
                break
            header.rest = number, rest
            return header
        text = without_comment(rest)
        if keyword == "@attribute":
            if not (attribute := _attribute(text)):
                text = without_comment(rest, keeps_percent_signs=True)
                attribute = _attribute(text) or _refuse_type(text, f"{file}, line {number}")
                header.has_bare_percent_signs |= "%" in "".join(attribute.categories)
            header.attributes.append(attribute)
        elif keyword == "@relation":
            header.relation = unquote(text)
        elif keyword in ("@input", "@inputs"):
            header.inputs += _listed_values(text)
        elif keyword in ("@output", "@outputs"):
            header.outputs += _listed_values(text)
        elif (keyword or text) and header.attributes:
            raise InputError(
                f"{file}, line {number}: expected @attribute or @data, found "
                f"{quoted(without_comment(raw.strip()))}. "
                "Put @data above the rows, and start a comment with %."
            )
    raise InputError(
        f"{file} is not ARFF: it needs @attribute lines and then @data. "
        "If it is a table, name it .csv."
    )


def _attribute(text: str) -> Attribute | None:
    name, declared = _name_and_type(text)
    if declared.startswith("{") and declared.endswith("}"):
        return Attribute(name, "nominal", tuple(dict.fromkeys(_listed_values(declared[1:-1]))))
    if _NUMERIC.fullmatch(declared):
        return Attribute(name, "numeric")
    kind, *rest = declared.split(maxsplit=1) or [""]
    if kind.lower() in ("string", "date"):
        return Attribute(name, kind.lower(), date_format=unquote("".join(rest)))
    return None


def _name_and_type(text: str) -> tuple[str, str]:
    found = _NAME_AND_TYPE.match(text)
    return (unquote(found[1]), found[2]) if found else ("", "")


def _listed_values(text: str) -> list[str]:
    cells = split_cells(text)
    return [unquote(cell) for cell in (cells if len(cells) > 1 else split_words(text)) if cell]


def _refuse_type(text: str, place: str) -> Attribute:
    name, declared = _name_and_type(text)
    raise InputError(
        f"{place}: {quoted(name)} has the type {quoted(declared)}. Use numeric, string, date or "
        "{categories}, and quote a name that has spaces."
    )

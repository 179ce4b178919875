"""The declarations above an ARFF file's @data line, and the quoting that the whole file uses."""

import re
from dataclasses import dataclass

from mlfs.errors import InputError, quoted

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_CELL = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*(?:,|$)")
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=\S)%)*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_MEKA_COUNT = re.compile(r"(?:^|[\s:'\"])-[Cc]\s+(-?\d+)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Attribute:
    """`kind` is numeric, nominal, string or date."""

    name: str
    kind: str
    categories: tuple[str, ...] = ()
    date_format: str = ""


@dataclass(frozen=True)
class Header:
    attributes: list[Attribute]
    label_count: int | None
    n_lines: int


def read_header(lines: list[str], file: str) -> Header:
    attributes: list[Attribute] = []
    label_count = None
    for number, raw in enumerate(lines, 1):
        line = without_comment(raw.strip())
        keyword = line.split(maxsplit=1)[0].lower() if line else ""
        if keyword == "@data":
            if not attributes:
                break
            return Header(attributes, label_count, number)
        if keyword == "@attribute":
            attributes.append(_attribute(line, f"{file}, line {number}"))
        elif keyword == "@relation":
            label_count = int(found[1]) if (found := _MEKA_COUNT.search(line)) else None
        elif line and attributes:
            raise InputError(
                f"{file}, line {number}: expected @attribute or @data, found {quoted(line)}. "
                "Put @data above the rows, and start a comment with %."
            )
    raise InputError(
        f"{file} is not ARFF: it needs @attribute lines and then @data. "
        "If it is a table, name it .csv."
    )


def _attribute(line: str, place: str) -> Attribute:
    found = _ATTRIBUTE.match(line)
    name, declared = (unquote(found[1]), found[2]) if found else ("", "")
    if declared.startswith("{") and declared.endswith("}"):
        categories = dict.fromkeys(unquote(cell) for cell in split_cells(declared[1:-1]) if cell)
        return Attribute(name, "nominal", tuple(categories))
    kind, *rest = declared.split(maxsplit=1) or [""]
    if kind.lower() in ("numeric", "real", "integer"):
        return Attribute(name, "numeric")
    if kind.lower() in ("string", "date"):
        return Attribute(name, kind.lower(), date_format=unquote("".join(rest)))
    raise InputError(
        f"{place}: {quoted(name)} has the type {quoted(declared)}. Use numeric, string, date or "
        "{categories}, and quote a name that has spaces."
    )


def without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return found[0].rstrip() if found else line


def split_cells(line: str) -> list[str]:
    """The comma-separated cells of a line, still quoted."""
    if "'" not in line and '"' not in line:
        return [cell.strip() for cell in line.split(",")] if " " in line else line.split(",")
    # The pattern also matches once at the very end, which is a cell only after a comma.
    cells = _CELL.findall(line)
    return cells if line.endswith(",") else cells[:-1]


def unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] != cell[-1] or cell[0] not in "'\"":
        return cell
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1])


def quote(text: str) -> str:
    if re.fullmatch(r"[\w.\-+/]+", text):
        return text
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    for letter, character in _ESCAPES.items():
        escaped = escaped.replace(character, "\\" + letter)
    return f"'{escaped}'"

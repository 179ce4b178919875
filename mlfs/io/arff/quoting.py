"""How ARFF quotes and separates values. Weka takes commas and white space alike as separators."""

import re

from mlfs.data.words import ESCAPES, QUOTED

_CELL = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*(?:,|$)")
_WORD = re.compile(rf"{QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%])*")
_BEFORE_SPACED_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=\S)%)*")


def without_comment(line: str, keeps_percent_signs: bool = False) -> str:
    """For Weka any unquoted % starts a comment, but files from elsewhere have values like 10%."""
    pattern = _BEFORE_SPACED_COMMENT if keeps_percent_signs else _BEFORE_COMMENT
    found = pattern.match(line) if "%" in line else None
    return found[0].rstrip() if found else line


def split_cells(line: str) -> list[str]:
    """The comma-separated cells of a line, still quoted. They may hold unquoted spaces."""
    if "'" not in line and '"' not in line:
        return [cell.strip() for cell in line.split(",")] if " " in line else line.split(",")
    # The pattern also matches once at the very end, which is a cell only after a comma.
    cells = _CELL.findall(line)
    return cells if line.endswith(",") else cells[:-1]


def split_words(line: str) -> list[str]:
    """The values of a line as Weka finds them, still quoted."""
    return _WORD.findall(line)


def quote(text: str) -> str:
    if re.fullmatch(r"[\w.\-+/]+", text):
        return text
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    for letter, character in ESCAPES.items():
        escaped = escaped.replace(character, "\\" + letter)
    return f"'{escaped}'"

"""Users' text made harmless for each place that would otherwise interpret it."""

import hashlib
import html
import re
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's closing \\, these two would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "•": r"$\bullet$",
    "◦": r"$\circ$",
    "▼": r"$\bigtriangledown$",
    "…": r"\dots{}",
    "–": "--",
    "’": "'",
    '"': "''",
}
# A lone sign or a plain number is no formula.
_FORMULA_START = re.compile(r"'*(?![-+][\d.]*\Z)[=+\-@\t\r]")
_WORD_JOINER = "\u2060"


def for_markdown(text: object) -> str:
    """Text that Streamlit's Markdown shows as typed."""
    flat = " ".join(str(text).split())
    # Links, emoji codes and arrows are found after backslashes are removed, so they are also
    # broken up with an invisible character.
    flat = re.sub(r"(:(?=\S)|@|www(?=\.)|[-<>](?=[->=]))", rf"\1{_WORD_JOINER}", flat, flags=re.I)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", flat)


def shortened(text: object, limit: int | None = None) -> str:
    """Text on one line, cut in the middle to `limit` characters."""
    flat = " ".join(str(text).split())
    if limit is None or len(flat) <= limit:
        return flat
    head = (limit - 1) // 2
    return f"{flat[:head]}…{flat[head + 1 - limit :]}"


def short_names(names: Sequence[str], limit: int) -> list[str]:
    """Names of about `limit` characters at most. Those that differ still differ.

    >>> short_names([f"MIFS (alpha=0.5, beta={beta}, gamma=1000)" for beta in (1, 20)], 24)
    ['MIFS (al…beta=1, gamma=…', 'MIFS (al…beta=20, gamma…']
    """
    alike = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[shortened(name, limit)].append(name)
    short: dict[str, str] = {}
    for cut, group in alike.items():
        cuts = [cut] if len(group) == 1 else _where_they_differ(group, limit)
        if len(set(cuts)) < len(group) or (len(group) > 1 and set(cuts) & set(short.values())):
            cuts = [f"{text} #{number}" for number, text in enumerate(cuts, len(short) + 1)]
        short.update(zip(group, cuts, strict=True))
    return [short[name] for name in names]


def _where_they_differ(names: list[str], limit: int) -> list[str]:
    head, shared = limit // 3, commonprefix(names)  # noqa: RUF071
    start = max(shared.rfind(" ") + 1, len(shared) - head)
    cuts = [f"{name[:head]}…{name[start:]}" if start > head else name for name in names]
    return [shortened(cut if len(cut) <= limit else f"{cut[: limit - 1]}…") for cut in cuts]


def for_plotly(text: object, limit: int | None = None) -> str:
    """Text that Plotly shows as typed, shortened in the middle to `limit` characters."""
    escaped = html.escape(shortened(text, limit), quote=False)
    return escaped.replace("%{", "&#37;{").replace("$", "&#36;")


def for_latex(text: object) -> str:
    """Text that pdfLaTeX sets as typed. Letters past Latin-1 need fonts, so they show as codes."""
    return "".join(
        _LATEX.get(character)
        or (character if _is_plain_latex(character) else f"{{[}}U+{ord(character):04X}]")
        for character in " ".join(str(text).split())
    )


def _is_plain_latex(character: str) -> bool:
    return " " <= character <= "~" or ("À" <= character <= "ÿ" and character not in "ÐÞðþ")


def for_spreadsheet(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA_START.match(text) else text


def spreadsheet_csv(frame: Any, **options: Any) -> bytes:
    """A DataFrame as CSV that Excel opens with its accents, and in which it runs no formula.

    `options` go to `to_csv`. Excel takes a file for UTF-8 only if it has a byte-order mark.
    """

    def safe(cell: Any) -> Any:
        return for_spreadsheet(cell) if isinstance(cell, str) else cell

    frame = frame.apply(lambda column: column.map(safe) if column.dtype.kind == "O" else column)
    options = {"index": False, "lineterminator": "\n"} | options
    return frame.rename(index=safe, columns=safe).to_csv(**options).encode("utf-8-sig")


def from_spreadsheet(text: str) -> str:
    """Undo `for_spreadsheet`, so that exported files load back the same."""
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text


def for_file_name(text: str) -> str:
    """A file stem with no path in it. Different texts give different stems."""
    safe = re.sub(r"[^\w\- ()]+", "_", text)[:80].strip("_- ")
    if safe and safe == text:
        return safe
    return f"{safe or 'data'}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"

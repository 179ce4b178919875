"""Users' text made harmless for each place that would otherwise interpret it."""

import hashlib
import html
import re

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


def for_plotly(text: object, limit: int | None = None) -> str:
    """Text that Plotly shows as typed, shortened in the middle to `limit` characters."""
    flat = " ".join(str(text).split())
    if limit is not None and len(flat) > limit:
        head = (limit - 1) // 2
        flat = f"{flat[:head]}…{flat[head + 1 - limit :]}"
    return html.escape(flat, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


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


def from_spreadsheet(text: str) -> str:
    """Undo `for_spreadsheet`, so that exported files load back the same."""
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text


def for_file_name(text: str) -> str:
    """A file stem with no path in it. Different texts give different stems."""
    safe = re.sub(r"[^\w\- ()]+", "_", text)[:80].strip("_- ")
    if safe and safe == text:
        return safe
    return f"{safe or 'data'}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"

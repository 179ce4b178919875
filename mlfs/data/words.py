"""What the words in cells and headings mean, however they were typed."""

import re
import unicodedata

MISSING = frozenset(["", "?", "-", "–", "—", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"])
TRUTH = {
    **dict.fromkeys(["1", "1.0", "+1", "true", "yes", "t", "y", "wahr", "vrai"], 1.0),
    **dict.fromkeys(["0", "0.0", "-1", "false", "no", "f", "n", "falsch", "faux"], 0.0),
}
_NUMERAL = re.compile(r"[-+]?[.,]*\d[\d.,]*([eE][-+]?\d+)?")
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|.*[\W_]key|index|row|no\.?|#|unnamed: 0|unnamed 1)|.*[a-z]I[dD]"
)


def folded(text: str) -> str:
    """A word as typed in any case, spacing or Unicode form, with or without a full stop."""
    words = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())
    return words.removesuffix(".") or words


def plain_name(name: str) -> str:
    """A heading or variable name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", folded(name))


def is_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name) is not None


def is_numeral(cell: str) -> bool:
    return _NUMERAL.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING

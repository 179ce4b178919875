"""What the words in cells and headings mean, however they were typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache

MISSING = frozenset(["", "?", "-", "–", "—", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"])
TRUTH = {
    **dict.fromkeys(["1", "1.0", "+1", "true", "yes", "t", "y", "wahr", "vrai"], 1.0),
    **dict.fromkeys(["0", "0.0", "-1", "false", "no", "f", "n", "falsch", "faux"], 0.0),
}
# What the cell of a tick box may hold.
TICKS = {**TRUTH, **dict.fromkeys(["x", "✓", "✔", "checked"], 1.0), "": 0.0}
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Chinese and Japanese put no space between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]{2,}")
_NUMERAL = re.compile(r"[-+]?[.,]*\d[\d.,]*([eE][-+]?\d+)?")
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|.*[\W_]key|index|row|no\.?|#|unnamed: 0|unnamed 1)|.*[a-z]I[dD]"
)


def _spaced(text: str) -> str:
    words = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
    return words.removesuffix(".") or words


def folded(text: str) -> str:
    """A word as typed in any case, spacing or Unicode form, with or without a full stop."""
    return _spaced(text).casefold()


def loosely(text: str) -> str:
    """A value in any letter case, and 2.0 as 2."""
    return re.sub(r"(?<=\d)\.0+$", "", folded(text))


def in_order(text: str) -> tuple[str, str]:
    return folded(text), text


def _is_one_word(forms: Iterable[str]) -> bool:
    """Whether forms that fold alike are one word. In codes like AA, Aa and aa, case is meant."""
    cased = set(map(_spaced, forms))
    word = min(cased).casefold()
    is_long = len(set(filter(str.isalpha, word))) > 2 or word in ("no", "ok")
    mixed = [f for f in cased if f not in (f.lower(), f.upper(), f.title(), f.capitalize())]
    return len(cased) == 1 or (is_long and len(mixed) < 2)


def spellings(words: Iterable[str]) -> dict[str, str]:
    """For each word, the first way in which it is typed.

    >>> spellings(["Rock", "AA", "rock", "aa"])
    {'Rock': 'Rock', 'rock': 'Rock', 'AA': 'AA', 'aa': 'aa'}
    """
    alike: dict[str, list[str]] = {}
    for word in dict.fromkeys(words):
        alike.setdefault(folded(word), []).append(word)
    first: dict[str, str] = {}
    for forms in alike.values():
        is_one, cased = len(forms) == 1 or _is_one_word(forms), dict[str, str]()
        first |= {f: forms[0] if is_one else cased.setdefault(_spaced(f), f) for f in forms}
    return first


def finder(known: Sequence[str]) -> Callable[[str], int | None]:
    """A function that gives a word's position in `known`, however the word is typed."""
    exact = {word: position for position, word in enumerate(known)}
    alike: dict[str, list[str]] = {}
    for word in known:
        alike.setdefault(loosely(word), []).append(word)

    @cache
    def find(word: str) -> int | None:
        forms = [word] if word in exact else alike.get(loosely(word), [])
        forms = [form for form in forms if _spaced(form) == _spaced(word)] or forms
        is_same = len(forms) == 1 and (is_numeral(word) or _is_one_word([word, *forms]))
        return exact[forms[0]] if is_same else None

    return find


def words_in(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] != cell[-1] or cell[0] not in "'\"":
        return cell
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), cell[1:-1])


def plain_name(name: str) -> str:
    """A heading or variable name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", folded(name))


def is_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name) is not None


def is_numeral(cell: str) -> bool:
    return _NUMERAL.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING

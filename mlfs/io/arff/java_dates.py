"""Dates as an ARFF file declares them, in the notation of Java's SimpleDateFormat."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

from mlfs.data.dates import MONTHS
from mlfs.errors import InputError, quoted

_TOKEN = re.compile(r"'([^']*)'|([A-Za-z])\2*|.")
_NUMBERS = "yMdDHkKhmsS"
_WORDS = {
    **dict.fromkeys("MEa", r"[^\W\d]+\.?"),
    **dict.fromkeys("zZX", r"[A-Z]{0,5}[-+]\d\d?:?\d*|[A-Z]{1,5}"),
}
# Hours east of Greenwich. Names such as IST stand for several zones.
_ZONES = {"": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2}
_ZONES |= {"EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "EST": -5}
_ZONES |= {"EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def seconds_by_java_format(text: str, java: str) -> float:
    """In ISO 8601 if there is no format. InputError blames the format, and ValueError the text."""
    if not java:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    pattern, fields = _compiled(java)
    if not (found := pattern.fullmatch(text)):
        raise ValueError(text)
    cell = {field[0]: value for field, value in zip(fields, found.groups(), strict=True)}
    n = {letter: int(value) for letter, value in cell.items() if value.isdecimal()}
    month = n.get("M") or MONTHS.index(cell.get("M", "Jan")[:3].title()) + 1
    in_half_day = n.get("h", n.get("K", 0)) % 12 + 12 * cell.get("a", "").upper().startswith("P")
    time = n.get("H", n.get("k", in_half_day) % 24), n.get("m", 0), n.get("s", 0)
    # Java takes a year as written, except for two digits under y or yy.
    is_short = len(cell.get("y", "")) == 2 and not {"y", "yy"}.isdisjoint(fields)
    year = _near_today(n["y"], month, n.get("d", 1)) if is_short else n.get("y", 1970)
    moment = datetime(year, month, n.get("d", 1), *time, tzinfo=UTC)
    moment += timedelta(days=n.get("D", 1) - 1, milliseconds=n.get("S", 0))
    return moment.timestamp() - _offset(cell.get("z") or cell.get("Z") or cell.get("X", ""))


@cache
def _compiled(java: str) -> tuple[re.Pattern[str], list[str]]:
    tokens, parts = list(_TOKEN.finditer(java)), []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if not (letter := token[2]):
            parts.append(re.escape(token[0] if token[1] is None else token[1] or "'"))
        elif letter in _NUMBERS and not token[0].startswith("MMM"):
            # With no mark after it, a number has as many digits as its field has letters.
            is_packed = following and following[2] and following[2] in _NUMBERS
            parts.append(rf"(\d{{{len(token[0])}}})" if is_packed else r"(\d{1,9})")
        elif letter in _WORDS:
            parts.append(f"({_WORDS[letter]})")
        else:
            raise InputError(f"its date format {quoted(java)} has {letter}, which is not read")
    fields = [token[0] for token in tokens if token[2]]
    if len({field[0] for field in fields}) < len(fields):
        raise InputError(f"its date format {quoted(java)} has a field twice (mm is minutes)")
    return re.compile("".join(parts), re.I), fields


def _offset(zone: str) -> int:
    name, sign, hours, minutes = re.findall(r"([A-Z]*)([-+]?)(\d?\d?):?(\d*)", zone.upper())[0]
    if name not in _ZONES:
        raise InputError(f"its time zone {quoted(name)} is not known, or not unique")
    shift = 3_600 * int(hours or 0) + 60 * int(minutes or 0)
    return 3_600 * _ZONES[name] + (-shift if sign == "-" else shift)


def _near_today(year: int, month: int, day: int) -> int:
    """In the hundred years that began eighty years ago."""
    today = datetime.now()
    first = today.year - 80
    year = first + (year - first) % 100
    return year + 100 * (year == first and (month, day) < (today.month, today.day))

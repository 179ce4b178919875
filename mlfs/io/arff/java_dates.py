"""Dates as an ARFF file declares them, in Java's notation."""

import re
from datetime import UTC, datetime

_JAVA_FIELDS = {
    **{"MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "EEEE": "%A", "EEE": "%a", "a": "%p"},
    **{"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "m": "%M"},
    **{"ss": "%S", "s": "%S", "SSS": "%f", "z": "%Z", "D": "%j", "DDD": "%j"},
    **dict.fromkeys(["Z", "X", "XX", "XXX"], "%z"),
}
_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")


def seconds_by_java_format(text: str, java: str) -> float:
    """An ARFF date, in ISO 8601 if it declares no format. Raises ValueError if it does not fit."""
    try:
        moment = _parse(text, java) if java else datetime.fromisoformat(text)
    except re.error:
        raise ValueError(f"{java} has a field twice") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _parse(text: str, java: str) -> datetime:
    """Java takes a year as written, except for two digits under y or yy."""
    is_short = any(found[0] in ("y", "yy") for found in _FIELD.finditer(java))
    years = ["%y", "%Y"] if is_short else ["%Y", "%y"]
    try:
        year, moment = years[0], datetime.strptime(text, _pattern(java, years[0]))
    except ValueError:
        year, moment = years[1], datetime.strptime(text, _pattern(java, years[1]))
    if year == "%Y":
        return moment
    return _near_today(moment) if is_short else moment.replace(year=moment.year % 100)


def _pattern(java: str, year: str) -> str:
    def translated(found: re.Match[str]) -> str:
        return year if found[2] == "y" else found[1] or _JAVA_FIELDS.get(found[0], "?")

    return _FIELD.sub(translated, java)


def _near_today(moment: datetime) -> datetime:
    """In the hundred years that began eighty years ago."""
    today = datetime.now()
    first = today.year - 80
    year = first + (moment.year - first) % 100
    is_too_early = year == first and (moment.month, moment.day) < (today.month, today.day)
    return moment.replace(year=year + 100 * is_too_early)

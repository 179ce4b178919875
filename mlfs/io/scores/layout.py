"""Which columns of a table name its data sets, methods, metrics and repeats."""

from dataclasses import dataclass

import pandas as pd

from mlfs.data.words import folded, is_id_name
from mlfs.errors import InputError, listed, quoted
from mlfs.io.scores.meanings import headed, is_words

ROLES = ("dataset", "method", "metric")
COLUMNS, ROWS = "columns", "rows"


@dataclass(frozen=True)
class Layout:
    """`named_in` gives the column for each role that has one; `across` is the header's role.

    A long table has a column of `values`, and a wide one has scores in its `other` columns.
    """

    named_in: dict[str, str]
    across: str | None
    values: str | None
    repeats: list[str]
    other: list[str]
    texts: list[str]

    @property
    def is_wide(self) -> bool:
        return self.across in ("dataset", "method")


def layout_of(cells: pd.DataFrame, methods_in: str | None) -> Layout:
    names = list(cells.columns)
    texts = [name for name in names if is_words(cells[name])]
    # A column of fractions holds scores, even if its method is called Model or Split.
    keys = [name for name in names if name in texts or _is_counting(cells[name])]
    named_in = _named_in(cells, texts, keys, methods_in)
    # With no column of names at all, each row is a data set.
    across = next((role for role in ("method", "dataset", "metric") if role not in named_in), None)
    is_long = across in ("metric", None)
    free = [name for name in names if name not in named_in.values()]
    own = list(named_in.values())
    has_twins = bool(own) and cells.duplicated(own).any()
    repeats = [
        name
        for name in headed([name for name in free if name in keys], "repeat")
        if is_long or has_twins or cells[name].nunique() == 1
    ]
    scored = [n for n in free if n not in (*repeats, *texts) and not is_id_name(n)]
    if is_long and cells.duplicated(own + repeats).any():
        repeats += [
            name
            for name in scored
            if name in keys and _comes_back(cells[name])
            if len(scored) > 1 and not cells.duplicated([*own, *repeats, name]).any()
        ][:1]
    scored = [name for name in scored if name not in repeats]
    values = (headed(scored, "value") if is_long else []) or (scored if across is None else [])
    other = [name for name in free if name not in repeats]
    return Layout(named_in, across, next(iter(values), None), repeats, other, texts)


def _named_in(
    cells: pd.DataFrame, texts: list[str], keys: list[str], methods_in: str | None
) -> dict[str, str]:
    could_name = [name for name in keys if name in texts or name in cells.columns[:2]]
    found = {role: heads[0] for role in ROLES if (heads := headed(could_name, role))}
    if methods_in == COLUMNS:
        if "method" in found:
            found.setdefault("dataset", found.pop("method"))
    elif methods_in is not None:
        column = _method_column(list(cells.columns), found, texts, methods_in)
        found = {role: name for role, name in found.items() if name != column} | {"method": column}
    spare = [n for n in texts if n not in found.values() and not headed([n], "repeat")]
    if not {"dataset", "method"} & set(found) and spare:
        found["dataset"] = spare.pop(0)
    # Under an unknown heading, a second column of names shows itself by the first one's repeats.
    absent = [role for role in ("dataset", "method") if role not in found]
    if len(absent) == 1 and methods_in != COLUMNS:
        own = [*found.values(), *headed(keys, "repeat")]
        twins = cells.duplicated(own).sum()
        telling = [
            name
            for name in spare
            if _comes_back(cells[name]) and cells.duplicated([*own, name]).sum() < twins
        ]
        found |= dict(zip(absent, telling, strict=False))
    return found


def _method_column(names: list[str], found: dict[str, str], texts: list[str], given: str) -> str:
    if given == ROWS:
        return found.get("method") or next(iter(texts), names[0])
    by_name = {folded(name): name for name in names}
    if folded(given) not in by_name:
        raise InputError(
            f'`methods_in=` takes "{COLUMNS}", "{ROWS}" or one of the headings {listed(names)}, '
            f"not {quoted(given)}."
        )
    return by_name[folded(given)]


def _comes_back(cells: pd.Series) -> bool:
    return 2 * cells.nunique() <= len(cells)


def _is_counting(cells: pd.Series) -> bool:
    distinct = pd.Series(cells.dropna().unique(), dtype=object).astype(str)
    return not distinct.str.contains(r"[.,]\d*[1-9]").any()

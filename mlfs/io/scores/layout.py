"""Which columns name a table's data sets, methods and scores: as said, as is plain, or asked."""

from dataclasses import dataclass

import pandas as pd

from mlfs.data.words import is_id_name, plain_name
from mlfs.errors import ChoiceNeededError, listed, quoted
from mlfs.io.naming import is_role
from mlfs.io.scores.meanings import are_measures, are_resamples, headed, is_spread, is_words

COLUMNS, ROWS, FILES = "columns", "rows", "files"
_PLURAL = {"dataset": "data sets", "method": "methods"}


@dataclass(frozen=True)
class Layout:
    """`named_in` gives the column for each role that has one.

    The header names the role `across`: a data set, method, metric or repeat for each column of
    `scores`. With no such role there is one column. `other` columns hold no scores.
    """

    named_in: dict[str, str]
    across: str | None
    scores: list[str]
    repeats: list[str]
    other: list[str]


def layout_of(
    cells: pd.DataFrame, file: str, said: dict[str, str | None], metric: str | None
) -> Layout:
    """`said` gives the place of the data sets and of the methods, where the user gave one."""
    texts = [name for name in cells if is_words(cells[name])]
    # A column of fractions holds scores, even if its method is called Model or Split.
    counting = [name for name in cells if name not in texts and _is_counting(cells[name])]
    named_in = _named_in(cells, texts, counting, said)
    free = [name for name in cells if name not in named_in.values()]
    absent = [r for r in ("method", "dataset") if r not in named_in and said[r] != FILES]
    has_twins = bool(named_in) and cells.duplicated([*named_in.values()]).any()
    # Where all scores are whole numbers and each row has its own name, K is a method.
    may_repeat = has_twins or not named_in or set(free) - {*texts, *counting}
    repeats = headed(
        [n for n in free if may_repeat and (n in texts + counting or not absent)], "repeat"
    )
    # Scores on training and on test rows are not repeats of one another.
    repeats = [name for name in repeats if not _names_parts(cells[name])]
    numbers = [name for name in free if name not in texts + repeats and not is_id_name(name)]
    named = [name for name in numbers if metric and plain_name(name) == plain_name(metric)]
    fractions = [name for name in numbers if name not in counting]

    def ask(role: str, why: str, candidates: list[str]) -> ChoiceNeededError:
        choices = [*candidates, COLUMNS, FILES if role == "method" else ROWS]
        question = f"Say where the {_PLURAL[role]} are named with `{role}s_in=`: {listed(choices)}."
        return ChoiceNeededError(f"{file}: {why} {question}", f"{role}s_in", choices)

    # With no column for the methods or the data sets, the header names them, unless in doubt.
    keys = [name for name in texts + counting * bool(fractions) if name in free]
    could_name = [name for name in dict.fromkeys(keys + repeats) if not is_id_name(name)]
    if could_name and not named_in.keys() & said.keys() and not said["dataset"]:
        raise ask("dataset", "no heading says which column names the data sets.", could_name)
    if said["dataset"] == COLUMNS and "method" in absent:
        raise ask("method", "the header names the data sets, so the methods need a column.", free)
    if (across := next(iter(absent), None)) and not said[across]:
        varying = [n for n in keys if n not in repeats and has_twins and cells[n].nunique() > 1]
        if varying:
            raise ask(across, f"rows that are named alike differ in {listed(varying)}.", varying)
        if named or are_measures(numbers) or are_resamples(numbers):
            raise ask(across, f"{listed(named or numbers)} may not be {_PLURAL[across]}.", keys)
    # With a column for both, the header names resamples, metrics, or the one column of scores.
    if not across and said["method"] == FILES and are_resamples(numbers):
        across = "repeat"
    elif not across:
        named_in = {role: name for role, name in named_in.items() if role in said or not named}
        # Rows that are still alike are repeats, numbered under a heading that is not known.
        if fractions and cells.duplicated([*named_in.values(), *repeats]).any():
            repeats += [name for name in numbers if name in counting and name not in named][:1]
        numbers = named or [name for name in numbers if name not in repeats and not is_spread(name)]
        values = [] if named else headed(numbers, "value")[:1]
        # Beside other fractions, a heading such as "result" is only one metric among them.
        if values and ("metric" in named_in or set(fractions) & set(numbers) <= set(values)):
            numbers = values
        elif "metric" not in named_in:
            across = "metric"
    used = [*named_in.values(), *numbers, *repeats]
    return Layout(named_in, across, numbers, repeats, [name for name in cells if name not in used])


def _named_in(
    cells: pd.DataFrame, texts: list[str], counting: list[str], said: dict[str, str | None]
) -> dict[str, str]:
    names = list(cells.columns)
    could_name = texts + [name for name in names[:2] if name in counting]
    found = {role: heads[0] for role in (*said, "metric") if (heads := headed(could_name, role))}
    for role, other in ("method", "dataset"), ("dataset", "method"):
        if (place := said[role]) in (COLUMNS, FILES) and role in found:
            found.setdefault(other, found.pop(role))
        elif place == ROWS and (texts or role == "method"):
            place = found.get(role) or (texts or names)[0]
        if place not in (None, COLUMNS, FILES, ROWS):
            alike = [name for name in names if plain_name(name) == plain_name(str(place))]
            if not alike:
                message = f"`{role}s_in=` takes {COLUMNS}, {ROWS} or one of the headings"
                raise ChoiceNeededError(
                    f"{message} {listed(names)}, not {quoted(place)}.", f"{role}s_in", names
                )
            found = {r: name for r, name in found.items() if name != alike[0]} | {role: alike[0]}
    spare = [name for name in texts if name not in found.values()]
    if spare and not found.keys() & said.keys():
        # Under any heading, the one column of names is plain, and so is a first with no name twice.
        are_sets = not headed(spare[:1], "repeat") or are_resamples(names[1:])
        if are_sets and (len(spare) == 1 or cells[spare[0]].is_unique):
            found["method" if said["dataset"] == COLUMNS else "dataset"] = spare[0]
    return found


def _names_parts(cells: pd.Series) -> bool:
    return sum(is_role(str(cell)) for cell in cells.unique()) > 1


def _is_counting(cells: pd.Series) -> bool:
    distinct = pd.Series(cells.dropna().unique(), dtype=object).astype(str)
    return len(distinct) > 0 and not distinct.str.contains(r"[.,]\d*[1-9]").any()

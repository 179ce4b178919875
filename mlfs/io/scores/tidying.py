"""Any table of scores, long or wide, to tidy rows and an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.numerals import Marks, numbers_of
from mlfs.data.raw_column import Places, RawColumn
from mlfs.data.words import folded, is_missing, plain_name
from mlfs.errors import ChoiceNeededError, InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.files import TEXT_TABLES, WORKBOOKS, File
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.scores import meanings
from mlfs.io.scores.layout import FILES, Layout, layout_of
from mlfs.io.table import Table
from mlfs.io.tables.gathering import table_of
from mlfs.io.tables.sheets import read_only_sheet

UNNAMED_METRIC = "score"


@dataclass(frozen=True)
class Scores:
    """`rows` has dataset, method, metric, value, and k if the table has it.

    `repeats` are the headings that tell repeated scores apart, and `spare` is what was left out
    but could be a method.
    """

    rows: pd.DataFrame
    datasets: list[str]
    methods: list[str]
    repeats: list[str] = field(default_factory=list)
    reading: str = ""
    notes: list[str] = field(default_factory=list)
    spare: list[str] = field(default_factory=list)


def read_scores(
    source: Any,
    decimal: str | None = None,
    methods_in: str | None = None,
    wanted: Sequence[str] = (),
    *,
    datasets_in: str | None = None,
    metric: str | None = None,
) -> Scores:
    """`source` is a `File`, or anything that makes a DataFrame. `wanted` is never left out.

    With a file for each method, it is a list of those or the `Path` of their folder.
    """
    said, asked = {"dataset": datasets_in, "method": methods_in}, set(map(folded, map(str, wanted)))
    parts = [_read(one, said, metric, decimal, asked) for one in _tables(source, methods_in)]
    if methods_in != FILES:
        return parts[0]
    rows = pd.concat([part.rows for part in parts], ignore_index=True)
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    return _scores(rows, {"method": "the files' names"}, repeats=parts[0].repeats, notes=notes)


def _scores(rows: pd.DataFrame, places: dict[Any, str], **more: Any) -> Scores:
    datasets, methods = (list(pd.unique(rows[role])) for role in ("dataset", "method"))
    reading = (
        f"Read {listed(methods, 30)} in {places.get('method')} as the methods, and "
        f"{len(datasets)} data sets from {places.get('dataset', 'the rows')}."
    )
    return Scores(rows, datasets, methods, reading=reading, **more)


def text_columns(file: File) -> list[str]:
    """The headings that `methods_in` could name, where "rows" would leave a doubt."""
    texts = [name for name, cells in _of_file(file)[0].items() if meanings.is_words(cells)]
    return texts if len(texts) > 1 else []


def _tables(source: Any, methods_in: str | None) -> list[Any]:
    if isinstance(source, Path):
        if methods_in != FILES:
            question = (
                f"{source} is no results folder. If it has a table for each method, "
                f'say `methods_in="{FILES}"`.'
            )
            raise ChoiceNeededError(question, "methods_in", [FILES])
        inside = (File.at(path) for path in sorted(source.glob("[!.~]*")) if path.is_file())
        source = [file for file in inside if file.suffix in TEXT_TABLES + WORKBOOKS]
    if methods_in != FILES:
        return [source]
    files = source if isinstance(source, list) else [source]
    if not files or len({folded(f.stem) for f in files if isinstance(f, File)}) < len(files):
        raise InputError("Give a CSV or Excel file for each method, each under its method's name.")
    return files


def _read(
    source: Any,
    said: dict[str, str | None],
    metric: str | None,
    decimal: str | None,
    asked: set[str],
) -> Scores:
    cells, table = _of_file(source) if isinstance(source, File) else _of_frame(source)
    layout = layout_of(cells, table.file, said, metric)
    names = _names(cells, layout, table)
    # Summaries go before any number is read, since their cells may be like 9/2/2.
    left_out = _left_out(names, layout, said, asked)
    for role, name in left_out:
        names = names[names[role] != name] if role in names else names
    scored = [name for name in layout.scores if (layout.across, name) not in left_out]
    if not scored or (len(scored) > 1 and not layout.across):
        raise InputError(f"{table.file} needs one column of scores. Head it mean, value or score.")
    _check_each_once(names, cells.loc[names.index], layout, table.file)
    numbers, failures = _numbers(cells.loc[names.index, scored], table, decimal)
    own = {"method": source.stem} if said["method"] == FILES else {}
    rows = _melted(names.assign(**own), numbers, cells, layout)
    if layout.across in said and len(rows):
        wide = rows.groupby(["dataset", "metric", "method"], sort=False)["value"].mean().unstack()
        others = {n: why for n, why in meanings.what_else(wide).items() if folded(n) not in asked}
        left_out |= {("method", name): why for name, why in others.items()}
        rows = rows[~rows["method"].isin(others)]
    spare = [name for role, name in left_out if role == "method"]
    parts = "; ".join(f"{quoted(name)}, which {why}" for (_, name), why in left_out.items())
    way_out = " To rank one as a method, name it with the others in `methods=`." * bool(spare)
    notes = [*table.notes, *[f"Left out {parts}.{way_out}"] * bool(parts), *failures]
    places = {role: f"the column {quoted(name)}" for role, name in layout.named_in.items()}
    repeats = layout.repeats + ["column"] * (layout.across == "repeat")
    places[str(layout.across)] = "the header"
    return _scores(rows, places, repeats=repeats, notes=notes, spare=spare)


def _left_out(
    names: pd.DataFrame, layout: Layout, said: dict[str, str | None], asked: set[str]
) -> dict[tuple[str | None, str], str]:
    """Why each row or column is no data set or method, going by its name."""
    every = [(role, name) for role in said if role in names for name in pd.unique(names[role])]
    every += [(layout.across, name) for name in layout.scores if layout.across in said]
    others = [(None, name) for name in layout.other if not meanings.is_spread(name)]
    found: dict[tuple[str | None, str], str] = dict.fromkeys(others, "is not read as a score")
    for role, name in every:
        is_time = role == "method" and not said[role] and meanings.is_time(name)
        why = "is a running time" if is_time else meanings.why_no_name(name, role)
        if why and folded(name) not in asked:
            found[role, name] = why
    return found


def _check_each_once(names: pd.DataFrame, cells: pd.DataFrame, layout: Layout, file: str) -> None:
    keys = pd.concat([names, cells[layout.repeats]], axis=1)
    if not names.shape[1] or not (twice := keys.duplicated()).any():
        return
    alike = cells.loc[(keys == keys[twice].iloc[0]).all(axis=1), layout.other]
    varying = [n for n, own in alike.items() if meanings.is_words(own) and own.nunique() > 1]
    way_out = (
        f", in rows that differ in {listed(varying)}. If that names the methods, say so with "
        "`methods_in=`. Otherwise keep the rows of one of its values."
        if varying
        else ". Keep one row, or number the repeats in a column headed run to average them."
    )
    raise InputError(f"{file} scores {listed(names[twice].iloc[0])} more than once{way_out}")


def _of_file(file: File) -> tuple[pd.DataFrame, Table]:
    table = table_of(read_only_sheet(file), ReadingOptions())
    if not table.layout.header:
        raise InputError(f"{file.name} has no header. Name the data set column and each method.")
    return pd.DataFrame({cells.name: cells.texts() for cells in table.untyped}, dtype=object), table


def _of_frame(source: Any) -> tuple[pd.DataFrame, Table]:
    """Numbers stay numbers, and all else becomes text. The table only says where each row is."""
    try:
        frame = pd.DataFrame(source)
        if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
            is_turned = meanings.headed([str(frame.columns.name)], "dataset")
            frame = frame.rename_axis("method") if is_turned else frame
            frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    except (ValueError, TypeError) as error:
        raise InputError(f"This is not a table of scores: {error}") from None
    frame = frame.rename(columns=str).reset_index(drop=True).infer_objects()
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()]
        raise InputError(f"The table has two columns named {listed(twice)}. Rename one.")
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].astype(object).fillna("").astype(str).str.strip().astype(object)
    return frame, Table([], np.empty(0), Places("The table", "row", np.arange(1, len(frame) + 1)))


def _names(cells: pd.DataFrame, layout: Layout, table: Table) -> pd.DataFrame:
    """Each row's data set, method and metric, each in the spelling that came first."""
    names = pd.DataFrame(index=cells.index)
    for role, column in layout.named_in.items():
        spelling: dict[str, str] = {}
        written = {cell: from_spreadsheet(str(cell)) for cell in pd.unique(cells[column])}
        alike = {cell: spelling.setdefault(folded(text), text) for cell, text in written.items()}
        names[role] = cells[column].map({c: n for c, n in alike.items() if not is_missing(n)})
        if (unnamed := names[role].isna()).any():
            raise InputError(
                f"{table.place(int(unnamed.argmax()))}: {quoted(column)} is empty. Name one in "
                "every row."
            )
    return names


def _numbers(
    cells: pd.DataFrame, table: Table, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The scores, and a note on runs that gave none."""
    texts = {name: list(cells[name]) for name in cells.select_dtypes(exclude="number")}
    failed = {
        cell for column in texts.values() for cell in set(column) if meanings.is_failure(cell)
    }
    place = replace(table.place, lines=table.place.lines[cells.index])
    columns = [
        RawColumn.of(
            name, ["" if cell in failed else meanings.bare(cell) for cell in column], place
        )
        for name, column in texts.items()
    ]
    marks = Marks(columns, decimal, table.layout.separator)
    read = {column.name: numbers_of(column, marks) for column in columns}
    numbers = cells.assign(**read).astype(float)
    if (endless := np.isinf(numbers).any(axis=1).to_numpy()).any():
        where = place(int(endless.argmax()))
        raise InputError(f"{where}: a score is infinite. Give a finite number, or leave it empty.")
    under = [name for name, column in texts.items() if failed.intersection(column)]
    note = f"Read {listed(sorted(failed))} under {listed(under)} as missing scores."
    return numbers, [note] if failed else []


def _melted(
    names: pd.DataFrame, numbers: pd.DataFrame, cells: pd.DataFrame, layout: Layout
) -> pd.DataFrame:
    keys: dict[str, Any] = {
        "dataset": [f"row {row + 1}" for row in names.index],
        "metric": UNNAMED_METRIC,
    }
    for name in (name for name in layout.repeats if plain_name(name) == "k"):
        keys["k"] = pd.to_numeric(cells[name], errors="coerce")
    rows = names.assign(**{role: value for role, value in keys.items() if role not in names})
    across = [{layout.across: name} if layout.across else {} for name in numbers]
    return pd.concat(
        rows.assign(value=numbers[n], **own) for n, own in zip(numbers, across, strict=True)
    )

"""Any table of scores, long or wide, to tidy rows and an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.numerals import Marks, numbers_of
from mlfs.data.raw_column import Cells, Places
from mlfs.data.words import folded, is_id_name, is_missing, plain_name
from mlfs.errors import InputError, listed, quoted
from mlfs.escaping import from_spreadsheet
from mlfs.io.files import File
from mlfs.io.scores import meanings
from mlfs.io.scores.layout import Layout, layout_of
from mlfs.io.tables.grid import Grid, grid_of
from mlfs.io.tables.sheets import read_only_sheet

UNNAMED_METRIC = "score"
_NO_SCORES = "holds no scores"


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
) -> Scores:
    """`source` is a `File`, or anything that makes a DataFrame. `wanted` is never left out."""
    cells, grid = _of_file(source) if isinstance(source, File) else _of_frame(source)
    layout, asked = layout_of(cells, methods_in), {folded(str(name)) for name in wanted}
    names = _names(cells, layout, grid)
    # Summaries go before any number is read, since their cells may be like 9/2/2.
    reasons = {
        (role, name): why
        for role in ("dataset", "method")
        if role in names
        for name in pd.unique(names[role])
        if (why := _against_name(name, role))
    } | {(layout.across, name): why for name in layout.other if (why := _against(name, layout))}
    left_out = {key: why for key, why in reasons.items() if folded(key[1]) not in asked}
    for role, name in left_out:
        names = names[names[role] != name] if role in names else names
    scored = [name for name in layout.other if (layout.across, name) not in left_out]
    if not scored:
        raise InputError(f"{grid.file} has no column of scores. Head it mean, value or score.")
    _check_once(names, cells, layout, grid.file)
    numbers, failures = _numbers(cells.loc[names.index, scored], grid, decimal)
    rows = _melted(names, numbers, cells, layout, grid.file)
    if layout.is_wide and len(rows):
        wide = rows.groupby(["dataset", "metric", "method"], sort=False)["value"].mean().unstack()
        others = {n: why for n, why in meanings.what_else(wide).items() if folded(n) not in asked}
        left_out |= {("method", name): why for name, why in others.items()}
        rows = rows[~rows["method"].isin(others)]
    datasets, methods = (list(pd.unique(rows[role])) for role in ("dataset", "method"))
    spare = [n for (role, n), why in left_out.items() if role == "method" and why != _NO_SCORES]
    notes = [*grid.notes, *_left_out_note(left_out, layout, bool(spare)), *failures]
    reading = _reading(layout, methods, len(datasets))
    return Scores(rows, datasets, methods, layout.repeats, reading, notes, spare)


def text_columns(file: File) -> list[str]:
    """The headings that `methods_in` could name, where "rows" would leave a doubt."""
    texts = layout_of(_of_file(file)[0], None).texts
    return texts if len(texts) > 1 else []


def _of_file(file: File) -> tuple[pd.DataFrame, Grid]:
    grid = grid_of(read_only_sheet(file))
    if not grid.has_header:
        raise InputError(f"{file.name} has no header. Name the data set column and each method.")
    return pd.DataFrame({cells.name: cells.texts() for cells in grid.cells}, dtype=object), grid


def _of_frame(table: Any) -> tuple[pd.DataFrame, Grid]:
    """Numbers stay numbers, and all else becomes text. The grid only says where each row is."""
    try:
        frame = pd.DataFrame(table)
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
    return frame, Grid([], Places("The table", "row", np.arange(1, len(frame) + 1)))


def _names(cells: pd.DataFrame, layout: Layout, grid: Grid) -> pd.DataFrame:
    """Each row's data set, method and metric, each in the spelling that came first."""
    names = pd.DataFrame(index=cells.index)
    for role, column in layout.named_in.items():
        spelling: dict[str, str] = {}
        written = {cell: from_spreadsheet(str(cell)) for cell in pd.unique(cells[column])}
        alike = {cell: spelling.setdefault(folded(text), text) for cell, text in written.items()}
        names[role] = cells[column].map({c: n for c, n in alike.items() if not is_missing(n)})
        if (unnamed := names[role].isna()).any():
            raise InputError(
                f"{grid.place(int(unnamed.argmax()))}: {quoted(column)} is empty. Name one in "
                "every row."
            )
    return names


def _against_name(name: str, role: str | None) -> str:
    if meanings.may_be_summary(name) if role == "dataset" else meanings.is_summary(name):
        return "is a spread" if meanings.is_spread(name) else "sums up the others"
    return ""


def _against(column: str, layout: Layout) -> str:
    """Why a column is not read, if it is not."""
    if column == layout.values:
        return ""
    if why := _against_name(column, layout.across):
        return why
    if column in layout.texts or is_id_name(column):
        return _NO_SCORES
    return f"is not the column of scores, {quoted(layout.values)}" if layout.values else ""


def _check_once(names: pd.DataFrame, cells: pd.DataFrame, layout: Layout, file: str) -> None:
    keys = pd.concat([names, cells.loc[names.index, layout.repeats]], axis=1)
    if names.shape[1] and (twice := keys.duplicated()).any():
        raise InputError(
            f"{file} scores {listed(names[twice].iloc[0])} more than once. Keep one row, or "
            "number the repeats in a column headed run to have them averaged."
        )


def _numbers(
    cells: pd.DataFrame, grid: Grid, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The scores, and a note on runs that gave none."""
    texts = {name: list(cells[name]) for name in cells.select_dtypes(exclude="number")}
    failed = {
        cell for column in texts.values() for cell in set(column) if meanings.is_failure(cell)
    }
    place = replace(grid.place, lines=grid.place.lines[cells.index])
    columns = [
        Cells.of(name, ["" if cell in failed else meanings.bare(cell) for cell in column], place)
        for name, column in texts.items()
    ]
    marks = Marks(columns, decimal, grid.separator)
    read = {column.name: numbers_of(column, marks) for column in columns}
    where = [name for name, column in texts.items() if failed.intersection(column)]
    note = f"Read {listed(sorted(failed))} under {listed(where)} as missing scores."
    return cells.assign(**read).astype(float), [note] if failed else []


def _melted(
    names: pd.DataFrame, numbers: pd.DataFrame, cells: pd.DataFrame, layout: Layout, file: str
) -> pd.DataFrame:
    keys = names.copy()
    if "dataset" not in keys and layout.across != "dataset":
        keys["dataset"] = [f"row {row + 1}" for row in names.index]
    if "metric" not in keys:
        keys["metric"] = UNNAMED_METRIC
    for name in layout.repeats:
        if plain_name(name) == "k":
            keys["k"] = pd.to_numeric(cells[name], errors="coerce")
    rows = pd.concat(
        [
            keys.assign(
                value=numbers[name], **({} if layout.values else {str(layout.across): name})
            )
            for name in ([layout.values] if layout.values else numbers)
        ],
        ignore_index=True,
    )
    if (endless := np.isinf(rows["value"])).any():
        row = rows[endless].iloc[0]
        raise InputError(
            f"{file}: the score of {quoted(row['method'])} on {quoted(row['dataset'])} is "
            f"{quoted(row['value'])}. Give a finite number, or leave it empty."
        )
    return rows


def _left_out_note(left_out: dict[Any, str], layout: Layout, has_spare: bool) -> list[str]:
    # The spread beside a long table's scores is what anyone expects to be passed over.
    parts = [
        f"{quoted(name)}, which {why}"
        for (_, name), why in left_out.items()
        if not (layout.values and meanings.is_spread(name))
    ]
    way_out = " To rank one as a method, name it with the others in `methods=`." * has_spare
    return [f"Left out {'; '.join(parts)}.{way_out}"] if parts else []


def _reading(layout: Layout, methods: list[str], n_datasets: int) -> str:
    places = {"dataset": "the rows", str(layout.across): "the header"}
    places |= {role: f"the column {quoted(name)}" for role, name in layout.named_in.items()}
    return (
        f"Read {listed(methods, 30)} in {places['method']} as the methods, and "
        f"{n_datasets} data sets from {places['dataset']}."
    )

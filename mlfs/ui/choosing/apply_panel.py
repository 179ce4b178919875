"""A new file, cut down to the columns of the choice on the page or of a saved one."""

from typing import Any

import pandas as pd
import streamlit as st

from mlfs.choosing.choice import FILE_NAME, Choice
from mlfs.choosing.choice_file import choice_from
from mlfs.errors import ChoiceNeededError, listed, with_controls
from mlfs.escaping import for_markdown
from mlfs.export.kept_csv import kept_csv
from mlfs.io.files import TEXT_TABLES, WORKBOOKS, File
from mlfs.io.loading import read_cells
from mlfs.io.reading_options import merged
from mlfs.ui import parts
from mlfs.ui.data.uploads import as_file
from mlfs.ui.frame import reporting_bad_input
from mlfs.ui.waiting import result_of

_ROWS_SHOWN = 5


def apply_panel(choice: Choice | None) -> None:
    st.subheader("Keep the same columns of a new file", anchor=False)
    left, right = st.columns(2)
    new = left.file_uploader(
        "The new file. It needs no labels.", [*TEXT_TABLES, *WORKBOOKS, ".parquet"], key="new file"
    )
    saved = right.file_uploader(
        f"A saved {FILE_NAME}" + (", to use instead of the choice above." if choice else "."),
        [".json"],
        key="saved choice",
    )
    with reporting_bad_input():
        choice = choice_from(saved.getvalue(), as_file(saved).name) if saved else choice
        if new and choice:
            _show_kept(choice, as_file(new))
        elif new:
            st.info(f"Choose columns above, or add a saved {FILE_NAME}.")
        elif saved and choice:
            parts.notes([f"It keeps {listed(choice.features) or 'no column'}. Add the new file."])


def _show_kept(choice: Choice, file: File) -> None:
    cells = _cells_of(file)
    if cells is None:
        return
    table, notes = choice.cut(cells)
    parts.notes(notes)
    st.dataframe(table.head(_ROWS_SHOWN), hide_index=True)
    label = f"{len(table):,} rows in {table.shape[1]:,} columns, as CSV"
    parts.download(label, lambda: kept_csv(table), f"{file.stem}-kept", "csv", type="primary")


def _cells_of(file: File, **layout: Any) -> pd.DataFrame | None:
    """None while a question about the file, such as which sheet, is open."""
    try:
        return result_of(("cells", file, layout), lambda: read_cells(file, **layout), "Reading…")
    except ChoiceNeededError as question:
        answers = question.answers or {name: {question.option: name} for name in question.choices}
        if not answers:
            raise
        label = for_markdown(with_controls(str(question)))
        answer = st.selectbox(label, list(answers), None)
        return None if answer is None else _cells_of(file, **merged(layout, answers[answer]))

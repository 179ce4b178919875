"""The reading options that are about a whole file and not about one column."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from mlfs.data.dates import ORDERS
from mlfs.data.numerals import DECIMALS
from mlfs.data.reading import Reading
from mlfs.export.shell import flag_text
from mlfs.io.files import ENCODINGS
from mlfs.io.reading_options import ReadingOptions
from mlfs.ui.sources import Options

# Each control is labelled as messages name it.
_CHOSEN: dict[str, Iterable[str]] = {"encoding": ENCODINGS, "decimal": DECIMALS, "dates": ORDERS}
_TYPED = {
    "header": "The lines that name the columns, such as 1,2. Or the word none.",
    "skip": "Lines to leave out.",
    "unskip": "Lines to keep, though they look like titles or totals.",
    "separator": "One character, or the word tab.",
    "missing": "Cells that mean no value, such as -99,not run.",
    "positive": "The value of a label that means yes.",
}


def file_settings(
    options: Options, reading: Reading | None, labels: list[str], key: str
) -> Options | None:
    """Gives the new options when they are applied. What is left empty is told from the file."""
    now = ReadingOptions(**options).given
    sheet = reading.layout.sheet if reading else None
    popover = st.popover("Reading options", icon=":material/tune:", key=key, on_change="rerun")
    if not popover.open:
        return None
    given: dict[str, Any] = {}
    with popover, st.form(f"{key} form", border=False, width=560):
        with st.container(horizontal=True):
            look: dict[str, Any] = {"placeholder": "From the file", "width": 170}
            if reading and len(sheets := reading.layout.sheets) > 1:
                sheet = st.selectbox("Sheet", sheets, sheets.index(str(sheet)), **look)
            for option, usual in _CHOSEN.items():
                choices = list(dict.fromkeys([*filter(None, [now.get(option)]), *usual]))
                index = 0 if option in now else None
                given[option] = st.selectbox(option.capitalize(), choices, index, **look)
            for option, meaning in _TYPED.items():
                is_said = now.get(option) or (option == "header" and option in now)
                before = flag_text(now[option]) if is_said else ""
                text = st.text_input(option.capitalize(), before, help=meaning, **look)
                given[option] = now.get(option) if text == before else text or None
        dropped = list(now.get("drop", []))
        columns = [column.name for column in reading.described] if reading else []
        names = list(dict.fromkeys([*dropped, *labels, *columns]))
        meaning = "Columns or single labels to leave out"
        given["drop"] = st.multiselect("Drop", names, dropped, placeholder=meaning) or None
        if not st.form_submit_button("Apply", type="primary"):
            return None
    if reading and sheet != reading.layout.sheet:
        return {"sheet": sheet}
    return ReadingOptions(**now | given).given

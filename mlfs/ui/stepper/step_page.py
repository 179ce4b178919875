"""The Step through page: read the address, answer it, and offer the walk as files."""

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, quoted, with_controls
from mlfs.escaping import for_file_name, spreadsheet_csv
from mlfs.explanation.document import packed, page_around, title_of_walks
from mlfs.explanation.exercises import exercises_around
from mlfs.explanation.explaining import Explanation
from mlfs.explanation.small_table import cells_of
from mlfs.export.walk_recipe import walk_recipe
from mlfs.io.samples import TEACHING
from mlfs.ui import library, parts
from mlfs.ui.stepper.component import play, stepper_address
from mlfs.ui.stepper.request import KEYS, Request, request_of
from mlfs.ui.stepper.walks import Answer, answer_to, described, menus_of, packed_payoff


def draw() -> None:
    address = stepper_address()
    asked = {key: address.get(key, "") for key in KEYS}
    query, notices = (asked if asked["data"] else _carried_over(asked)), []
    arrival = None if address else "bare"
    if query["data"] not in library.names():
        where = "Upload or download it on the Data page."
        notices.append(f"{quoted(query['data'])} is not here, so this is {TEACHING}. {where}")
        query, arrival = {"data": TEACHING}, "elsewhere"
    # Fixed places, so that the player stays mounted while bars come and go around it.
    waiting, player, scoring = (st.container(key=f"step-{n}") for n in ("waiting", "top", "below"))
    library.choose(query["data"])
    with waiting:
        given = _opened(query["data"], address)
        data = described(given)
        notes = [with_controls(note) for note in data.notes[len(given.notes) :]]
        request, refused = request_of(query, query["data"], data)
        try:
            answer = answer_to(request, data, notes)
        except InputError as error:
            refused.append(f"{error} This is {Request.method.upper()} instead.")
            request = Request(request.data)
            answer = answer_to(request, data, notes)
    st.session_state.update(bins=request.bins, strategy=request.strategy)
    with scoring:
        payoff = packed_payoff(answer, request)
    sheet = address.get("sheet", "")
    seed = max(int(sheet), 1) if sheet.isdecimal() and len(sheet) < 10 else 1
    stem = f"{request.data}-{request.method}"
    app = {
        "asked": asked,
        "request": request.as_query(),
        "arrival": arrival,
        "notices": [with_controls(notice) for notice in notices + refused],
        "sets": library.names(),
        "page": packed(page_around(title_of_walks(answer.walks))),
        "fileName": for_file_name(stem),
        **menus_of(request, answer.walks),
    }
    with player:
        play("stepper", [answer.packed, payoff, packed({"exercises": exercises_around(seed)})], app)
    _files(request, answer, stem)


def _carried_over(asked: dict[str, str]) -> dict[str, str]:
    """An address with no set takes the other pages' choices."""
    session = st.session_state
    carried = {key: str(session[key]) for key in ("bins", "strategy") if key in session}
    given = {key: text for key, text in asked.items() if text}
    return carried | given | {"data": library.current_name()}


def _opened(name: str, address: dict[str, str]) -> Dataset:
    try:
        return library.dataset(name)
    except InputError:
        # The question takes the player's place, and with it goes the address that the player sent.
        if address != st.query_params.to_dict():
            st.query_params.from_dict(address)
        return library.open_or_ask(name)


def _files(request: Request, answer: Answer, stem: str) -> None:
    explanation, data = Explanation(answer.walks), answer.walks[0].data
    with st.container(horizontal=True):
        parts.download("Trace", lambda: spreadsheet_csv(explanation.picks), f"{stem}-trace", "csv")
        if request.flip:
            name = f"{data.name}-edited"
            parts.download("Edited table", lambda: spreadsheet_csv(cells_of(data)), name, "csv")
    parts.recipe(walk_recipe(*answer.walks))

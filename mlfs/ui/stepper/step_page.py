"""The Step through page: read the address, answer it, and offer the walk as files."""

import streamlit as st

from mlfs.errors import InputError, quoted, with_controls
from mlfs.escaping import spreadsheet_csv
from mlfs.explanation.document import packed
from mlfs.explanation.exercises import exercises_around
from mlfs.explanation.explaining import Explanation
from mlfs.explanation.small_table import cells_of
from mlfs.export.walk_recipe import walk_recipe
from mlfs.io.samples import TEACHING
from mlfs.ui import library, parts
from mlfs.ui.stepper.component import play
from mlfs.ui.stepper.request import KEYS, Request, request_of
from mlfs.ui.stepper.walks import Answer, answer_to, menus_of, payoffs_of


def draw() -> None:
    asked = {key: st.query_params.get(key, "") for key in KEYS}
    query, notices = (asked if asked["data"] else _carried_over(asked)), []
    arrival = None if st.query_params else "bare"
    if query["data"] not in library.names():
        where = "Upload or download it on the Data page."
        notices.append(f"{quoted(query['data'])} is not here, so this is {TEACHING}. {where}")
        query, arrival = {"data": TEACHING}, "elsewhere"
    # Fixed places, so that the player stays mounted while bars come and go around it.
    waiting, player, scoring = (st.container(key=f"step-{n}") for n in ("waiting", "top", "below"))
    library.choose(query["data"])
    with waiting:
        data = library.open_or_ask(query["data"])
        request, refused = request_of(query, query["data"], data)
        try:
            answer = answer_to(request, data)
        except InputError as error:
            refused.append(f"{error} This is {Request.method.upper()} instead.")
            request = Request(request.data)
            answer = answer_to(request, data)
    st.session_state.update(walked=request, bins=request.bins, strategy=request.strategy)
    with scoring:
        payoffs = payoffs_of(answer, request)
    sheet = st.query_params.get("sheet", "")
    seed = max(int(sheet), 1) if sheet.isdecimal() and len(sheet) < 10 else 1
    app = {
        "asked": asked,
        "request": request.as_query(),
        "arrival": arrival,
        "notices": [with_controls(notice) for notice in notices + refused],
        "sets": library.names(),
        **menus_of(request, answer.walks),
    }
    extras = packed({"payoffs": payoffs, "exercises": exercises_around(seed)})
    with player:
        play("stepper", [answer.packed, extras], app)
    _files(request, answer)


def _carried_over(asked: dict[str, str]) -> dict[str, str]:
    """An address with no set takes the other pages' choices, and the last walk on that set."""
    session, name = st.session_state, library.current_name()
    last: Request | None = session.get("walked")
    carried = last.as_query() if last and last.data == name and not st.query_params else {}
    carried |= {key: str(session[key]) for key in ("bins", "strategy") if key in session}
    return carried | {key: text for key, text in asked.items() if text} | {"data": name}


def _files(request: Request, answer: Answer) -> None:
    explanation, data = Explanation(answer.walks), answer.walks[0].data
    stem = f"{request.data}-{request.method}"
    with st.container(horizontal=True):
        handout = "This walk as one file that works offline, with no Python"
        parts.download("Page to hand out", explanation.to_html, stem, "html", help=handout)
        parts.download("Trace", lambda: spreadsheet_csv(explanation.picks), f"{stem}-trace", "csv")
        if request.flip:
            name = f"{data.name}-edited"
            parts.download("Edited table", lambda: spreadsheet_csv(cells_of(data)), name, "csv")
    parts.recipe(walk_recipe(*answer.walks))

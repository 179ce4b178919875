"""The Explore page: read the address, apply the last clicks to it, and draw the answer."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from mlfs.data.rankings import Ranking
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError
from mlfs.exploration.findings import Findings, rough_seconds
from mlfs.locations import own_text
from mlfs.ui import frame, library, parts
from mlfs.ui.comparing.form import compare_rankings
from mlfs.ui.components import mount
from mlfs.ui.exploring.explore_parts import parts_of
from mlfs.ui.exploring.looking import KEYS, KEYS_OF_ONE_SET, looking_at
from mlfs.ui.waiting import result_of

_COMPONENT = "explore"
# The other pages open on 16 rows, in which hardly anything beats chance.
_OPENING_SET = "digits"
_SKELETON = """<div class="mlfs-explore">
<div data-part="picture"></div>
<section class="panel">
  <div data-part="tabs"></div><div class="view" data-part="view"></div>
</section>
</div>"""


def draw() -> None:
    st.html(f"<style>{own_text('ui/exploring/toolbar.css')}</style>")
    with st.container(horizontal=True, key="explore-toolbar"):
        usual = library.names().index(_OPENING_SET)
        name = library.picker(index=usual, width=320, on_change=_leave_set)
        binning = library.binning_controls(width=165)
    # A fixed place, so that the picture stays mounted while bars come and go above it.
    waiting = st.container(key="explore-waiting")
    with waiting:
        data = library.open_or_ask(name)
        key, seconds = ("explore", data, binning), rough_seconds(data)
        found = result_of(
            key, lambda: Findings(without_keys(data), *binning).completed(), "Exploring…", seconds
        )

    def picks(method: str, k: int) -> list[int]:
        with waiting:
            work = partial(found.picks, method, k)
            return result_of((*key, method, k), work, "Selecting…", seconds)

    at, notices = looking_at({key: st.query_params.get_all(key) for key in KEYS}, found)
    clicks = st.session_state.get(_COMPONENT, {}).get("clicks") or []
    for click in clicks:
        if click.startswith("send="):
            _send(click.removeprefix("send="), name, found, at.set)
        try:
            at, notices = at.after(click, found, picks), []
        except InputError as error:
            notices = [str(error)]
    if clicks:
        st.query_params.update(at.as_query(found))
    _mount(
        parts=parts_of(found, at, picks, notices),
        subject=f"{name} {at.view} {at.label} {at.feature}",
        answered=clicks,
    )
    parts.notes(found.data.notes[len(data.notes) :], st.caption)


def _send(page: str, name: str, found: Findings, features: Sequence[int]) -> None:
    """The data set and the binning are carried over, as on every change of page."""
    if page == "compare":
        sets, methods = {"Your set": features}, ["wfrfs"]
        if found.data.test is None:
            # The picture was made from every row, so only WFRFS's picks in it are a fair rival.
            usual = found.wfrfs[: len(features)]
            sets, methods = {"Your set (saw all rows)": features, "WFRFS (saw all rows)": usual}, []
        names = found.data.feature_names
        rankings = [Ranking(title, [names[one] for one in own]) for title, own in sets.items()]
        compare_rankings(name, rankings, methods)
        st.switch_page(frame.page("compare"))
    force = ",".join(f"{rank}:{feature}" for rank, feature in enumerate(features, 1))
    st.switch_page(frame.page("step"), query_params={"force": force, "step": str(len(features))})


def _mount(**data: object) -> None:
    css = own_text("exploration/templates/picture.css", "ui/exploring/templates/panel.css")
    js = own_text("ui/exploring/explore.js")
    mount(_COMPONENT, _COMPONENT, data, ["clicks"], js, css, _SKELETON)


def _leave_set() -> None:
    for key in KEYS_OF_ONE_SET:
        st.query_params.pop(key, None)

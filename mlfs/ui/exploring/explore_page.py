"""The Explore page: read the address, apply the last click to it, and draw the answer."""

from importlib.resources import files

import streamlit as st

from mlfs.data.rankings import Ranking
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError
from mlfs.exploration.findings import Findings
from mlfs.ui import frame, library, parts
from mlfs.ui.comparing.form import compare_ranking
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
    st.html(f"<style>{_text('ui/exploring/toolbar.css')}</style>")
    with st.container(horizontal=True, key="explore-toolbar"):
        usual = library.names().index(_OPENING_SET)
        name = library.picker(index=usual, width=320, on_change=_leave_set)
        binning = library.binning_controls(width=165)
    # A fixed place, so that the picture stays mounted while bars come and go above it.
    waiting = st.container(key="explore-waiting")
    with waiting:
        loaded = library.open_or_ask(name)
        key = ("explore", loaded, binning)
        found = result_of(
            key, lambda: Findings(without_keys(loaded), *binning).completed(), "Exploring…"
        )

    def picks(method: str, k: int) -> list[int]:
        with waiting:
            return result_of((*key, method, k), lambda: found.picks(method, k), "Selecting…")

    at, notices = looking_at({key: st.query_params.get_all(key) for key in KEYS}, found)
    click = st.session_state.get(_COMPONENT, {}).get("go")
    if click == "send=step":
        force = ",".join(f"{rank}:{feature}" for rank, feature in enumerate(at.set, 1))
        # The data set and the binning are carried over, as on every change of page.
        st.switch_page(frame.page("step"), query_params={"force": force, "step": str(len(at.set))})
    elif click == "send=compare":
        names = [found.data.feature_names[feature] for feature in at.set]
        compare_ranking(name, Ranking("Your set", names))
        st.switch_page(frame.page("compare"))
    elif click:
        try:
            at, notices = at.after(click, found, picks), []
        except InputError as error:
            notices = [str(error)]
        st.query_params.update(at.as_query(found))
    # Components are registered with the running server, and registering again changes nothing.
    mount = st.components.v2.component(
        "mlfs_explore",
        html=_SKELETON,
        css=_text("exploration/templates/picture.css") + _text("ui/exploring/templates/panel.css"),
        js=_text("ui/exploring/explore.js"),
    )
    subject = f"{name} {at.view} {getattr(at, at.view) if at.view in ('label', 'feature') else ''}"
    shown = {"parts": parts_of(found, at, picks, notices), "subject": subject}
    mount(key=_COMPONENT, data=shown, on_go_change=lambda: None)
    parts.notes(found.data.notes[len(loaded.notes) :], st.caption)


def _leave_set() -> None:
    for key in KEYS_OF_ONE_SET:
        st.query_params.pop(key, None)


def _text(path: str) -> str:
    return files("mlfs").joinpath(*path.split("/")).read_text(encoding="utf-8")

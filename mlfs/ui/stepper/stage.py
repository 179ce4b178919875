"""The top of the page: what happened, the labels' weights, and the candidates."""

import streamlit as st

from mlfs.escaping import for_markdown
from mlfs.explanation.narration import narrate
from mlfs.export.web import save_buttons
from mlfs.plots import candidates, weights
from mlfs.ui import parts
from mlfs.ui.parts import bold
from mlfs.ui.stepper.controls import Moment

SHOWN_CANDIDATES = 8
GUESS_AMONG = 4
_SHOWN_PICKS = 4
VIEWS = {
    "relative": "Against the mean",
    "share": "R ÷ |S|",
    "latest": "Latest pick",
    "raw": "Raw R",
}


def draw(moment: Moment) -> str:
    """Gives the chosen view of the ratios."""
    with st.container(key="sentence"):
        st.markdown(
            _verdict(moment) + narrate(moment.walk, moment.step, bold, not moment.is_hidden)
        )
    left, right = st.columns(2, gap="medium")
    with left:
        view = _weights(moment)
    with right:
        _candidates(moment)
    st.caption(_selected(moment))
    return view


def _weights(moment: Moment) -> str:
    walk = moment.walk
    with st.container(
        horizontal=True, vertical_alignment="center", height=38, border=False, wrap=False
    ):
        title = "Label weights" if walk.is_weighted else "WFRFS's weights, unused here"
        shown = f" :gray[{len(moment.labels)} of {walk.data.n_labels}]"
        st.markdown(
            f"**{title}**{shown * (len(moment.labels) < walk.data.n_labels)}", width="stretch"
        )
        view = st.segmented_control(
            "View",
            list(VIEWS),
            default="relative",
            format_func=VIEWS.__getitem__,
            required=True,
            key="view",
            label_visibility="collapsed",
            persist_state="session",
        )
    with st.container(key="stage-weights", height=340, border=False):
        figure = weights.ratios(walk, moment.step, view, moment.labels, zoom=moment.is_zoomed)
        parts.chart(figure, "ratios", "Each label's weight at this step", fill=True)
    st.html(save_buttons(f"weights-step-{moment.step}"))
    return view


def _candidates(moment: Moment) -> None:
    walk, step = moment.walk, min(moment.step, moment.walk.n_steps - 1)
    features = walk.candidates(step, GUESS_AMONG if moment.is_hidden else SHOWN_CANDIDATES)
    with st.container(
        horizontal=True, vertical_alignment="center", height=38, border=False, wrap=False
    ):
        if moment.is_hidden:
            features = sorted(features)
            _guess_buttons(moment, features)
        elif moment.is_last:
            st.markdown(f"**The last choice, pick {step + 1}**")
        else:
            left = walk.data.n_features - step
            some = f" :gray[leading {len(features)} of {left:,}]" if len(features) < left else ""
            st.markdown(f"**Candidates for pick {step + 1}**{some}")
    with st.container(key="stage-candidates", height=340, border=False):
        figure = candidates.candidates(
            walk, step, features, moment.labels, reveal=not moment.is_hidden
        )
        parts.chart(figure, "candidates", "The leading candidates' terms", fill=True)
    st.html(save_buttons(f"candidates-step-{step}"))


def _guess_buttons(moment: Moment, features: list[int]) -> None:
    def record(feature: int) -> None:
        st.session_state.setdefault("guesses", {})[moment.walk, moment.step] = feature

    st.markdown("**Your guess**", width="content")
    for place, feature in enumerate(features):
        name = for_markdown(moment.walk.data.feature_names[feature])
        st.button(
            name,
            key=f"guess-{place}",
            on_click=record,
            args=(feature,),
            width="stretch",
            wrap=False,
        )


def _verdict(moment: Moment) -> str:
    if not moment.is_guessing or moment.guess is None:
        return ""
    if moment.guess == moment.walk.own_choice(moment.step):
        return ":green-badge[Right] "
    place = moment.walk.candidates(moment.step).index(moment.guess) + 1
    return f":orange-badge[Your guess came number {place}] "


def _selected(moment: Moment) -> str:
    trace, names = moment.walk.trace, moment.walk.data.feature_names
    picks = [
        f"{t + 1}\\. {bold(names[trace.selected[t]])}{' (forced)' * bool(trace.forced[t])}"
        for t in range(max(moment.step - _SHOWN_PICKS, 0), moment.step)
    ]
    earlier = "… " * (moment.step > _SHOWN_PICKS)
    key = "◇ is the previous step; stripes are below the mean weight"
    key += "; grey is the other labels." if len(moment.labels) < moment.walk.data.n_labels else "."
    return f"Selected: {earlier}{' · '.join(picks) or 'none yet'} &emsp; {key}"

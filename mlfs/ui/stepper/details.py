"""The tabs under the figures. Only the open one is drawn, so the others cost a step nothing."""

import pandas as pd
import streamlit as st

from mlfs.evaluation.metrics import METRICS
from mlfs.explanation.payoff import payoff_of
from mlfs.export.tables import TextTable
from mlfs.io.samples import TEACHING
from mlfs.plots import candidates, payoff, weights
from mlfs.selection.registry import greedy_methods, title_of
from mlfs.ui import library, parts
from mlfs.ui.memo import in_background
from mlfs.ui.parts import bold
from mlfs.ui.stepper import state, why
from mlfs.ui.stepper.controls import Moment, jump_button

_MAPPED_LABELS = 20
_ORDER_ROWS = 10


def draw(moment: Moment, view: str) -> None:
    drawings = {
        "Why this feature?": lambda: why.draw(moment),
        "Did the weight matter?": lambda: _weight_and_order(moment),
        "History": lambda: _history(moment, view),
        "What did it buy?": lambda: _payoff(moment),
    }
    name, tab = parts.open_tab(drawings, "details")
    with tab:
        if moment.is_hidden:
            st.info("Make your guess above to see the details.")
        else:
            drawings[name]()


def _history(moment: Moment, view: str) -> None:
    walk, step = moment.walk, moment.step
    left, right = st.columns(2, gap="medium")
    with left:
        figure = weights.history_lines(walk, step, view, moment.labels)
        parts.chart(
            figure, "history lines", "Each label's weight over all steps", "weights-by-step"
        )
    with right:
        figure = weights.history_map(
            walk, step, view, walk.leading_labels(_MAPPED_LABELS, moment.labels)
        )
        parts.chart(figure, "history map", "A heat map of weights by label and step", "weights-map")


def _weight_and_order(moment: Moment) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        if moment.walk.is_weighted:
            _weight(moment)
        else:
            st.info(f"{title_of(moment.walk.method)} does not weight the labels. Only WFRFS does.")
    with right:
        _orders(moment)


def _weight(moment: Moment) -> None:
    walk, step, names = moment.walk, moment.step, moment.walk.data.feature_names
    if not walk.changed_steps:
        st.markdown(
            f"**No.** On {bold(walk.data.name)}, equal weights make the same choice at all "
            f"{walk.n_steps} steps: the weights never part enough to overturn a lead."
        )
        for other in sorted({TEACHING, "topics"} - {walk.data.name}):
            st.button(f"See it matter on {other}", on_click=library.choose, args=(other,))
        return
    st.markdown(
        f"At **{len(walk.changed_steps)} of {walk.n_steps}** steps, giving every label the mean "
        "weight would pick another feature. They are the tall marks."
    )
    parts.chart(
        candidates.weight_timeline(walk, step),
        "timeline",
        "Steps where the weight changes the pick",
    )
    if not moment.is_last:
        ours, theirs = walk.own_choice(step), walk.equal_weight_picks[step]
        rivals = list(dict.fromkeys([ours, theirs]))
        scores = {
            "WFRFS": walk.trace.scores_at(step)[rivals],
            "Equal weights": walk.equal_weight_scores(step)[rivals],
        }
        cells = pd.DataFrame(scores, pd.Index([names[f] for f in rivals], name="Candidate"))
        marked = pd.DataFrame(
            {"a": [f == ours for f in rivals], "b": [f == theirs for f in rivals]}
        )
        caption = "Scores at this step: " + (
            "the same pick either way" if ours == theirs else "the picks differ"
        )
        parts.table(TextTable(caption, cells.map("{:.4f}".format), marked))
    jump_button(walk, step, "tab jump")


def _orders(moment: Moment) -> None:
    walk, names = moment.walk, moment.walk.data.feature_names
    others = [method for method in greedy_methods() if method != walk.method or walk.force]
    start = "wfrfs-static" if walk.is_weighted else "wfrfs"
    method = st.selectbox(
        "The order beside that of", others, others.index(start), title_of, width=260
    )
    other = state.walk_of(walk.data, method, walk.n_bins, walk.strategy)
    first = max(min(moment.step - _ORDER_ROWS // 2, walk.n_steps - _ORDER_ROWS), 0)
    ranks = range(first, min(first + _ORDER_ROWS, walk.n_steps))
    own_title = title_of(walk.method) + ", with forced picks" * bool(walk.force)
    cells = pd.DataFrame(
        {
            title: [names[w.pick(t)] for t in ranks]
            for title, w in [(own_title, walk), (title_of(method), other)]
        },
        pd.Index([t + 1 for t in ranks], name="Pick"),
    )
    differs = cells.iloc[:, 0] != cells.iloc[:, 1]
    parts.table(
        TextTable("Picks that differ are bold", cells, pd.concat([differs, differs], axis=1))
    )
    parts.caveats([method])


def _payoff(moment: Moment) -> None:
    walk, step = moment.walk, moment.step
    if step == 0:
        st.info("Take a step, and this shows how well the selected features predict unseen rows.")
        return
    doing = "Scoring every step, once. You can keep stepping meanwhile."
    if (
        found := in_background(("payoff", walk), lambda: payoff_of(walk, threads=2), doing)
    ) is None:
        return
    with st.container(horizontal=True):
        metric = parts.metric_picker("payoff metric")
        for name in dict.fromkeys([metric, "macro_f1", "micro_f1", "hamming_loss"]):
            values, about = found.curve.metrics[name], METRICS[name]
            change = f"{values[step - 1] - values[step - 2]:+.4f}" if step > 1 else None
            st.metric(
                about.title,
                f"{values[step - 1]:.4f}",
                change,
                "normal" if about.higher_is_better else "inverse",
            )
    left, right = st.columns(2, gap="medium")
    with left:
        parts.chart(
            payoff.so_far(found.curve, step, metric),
            "so far",
            "Test score by step",
            "score-by-step",
        )
    with right:
        figure = payoff.by_label(walk.data, found.curve, step, moment.labels)
        parts.chart(figure, "by label", "Each label's F1 at this step", "f1-by-label")
    split = (
        " This set has no given split, so the selection was repeated without "
        "those rows, and its picks may differ."
    )
    st.caption(
        f"Scored on {found.n_test_rows:,} test rows under the standard "
        f"protocol.{split * found.is_reselected}"
    )

"""Why this feature? One candidate's score, down to the counts."""

import pandas as pd
import streamlit as st

from mlfs.explanation.walk import Breakdown, Walk
from mlfs.export.tables import TextTable
from mlfs.information.measures import entropy_of_counts
from mlfs.plots import candidates
from mlfs.selection.greedy.mfnmi import MFNMI
from mlfs.ui import parts
from mlfs.ui.parts import bold
from mlfs.ui.stepper import state
from mlfs.ui.stepper.controls import Moment

_WRITTEN_OUT = 3
_LISTED = 6
_OFFERED = 100


def draw(moment: Moment) -> None:
    if moment.is_last:
        st.info("The selection is complete. Step back to look into a choice.")
        return
    walk, step = moment.walk, moment.step
    with st.container(horizontal=True, vertical_alignment="bottom"):
        feature = _candidate_picker(walk, step)
        if feature is None:
            return
        st.button(
            "Force this pick",
            icon=":material/back_hand:",
            on_click=state.force,
            args=(step, feature),
            disabled=feature == walk.pick(step),
            help="Choose another candidate, force it, and see the "
            "weights and all later picks follow.",
        )
    found = walk.breakdown(step, feature)
    st.latex(equation(walk, step, found))
    if isinstance(walk.selector, MFNMI):
        _neighbourhood(moment, feature)
        return
    by_label, counts, by_selected = st.columns([5, 5, 4], gap="medium")
    with by_label:
        parts.table(_label_table(walk, step, found))
    with counts:
        _counts(walk, feature, found)
    with by_selected:
        _redundancy(found)


def _candidate_picker(walk: Walk, step: int) -> int | None:
    """Only the leaders are listed, so that a step sends no more on a wide set; any can be typed."""
    names = walk.data.feature_names
    offered = [
        walk.pick(step),
        *(f for f in walk.candidates(step, _OFFERED) if f != walk.pick(step)),
    ]
    has_more = walk.data.n_features - step > len(offered)
    name = st.selectbox(
        "Candidate" + ", or type any feature's name" * has_more,
        [names[feature] for feature in offered],
        key=f"candidate {id(walk)} {step}",
        accept_new_options=has_more,
        width=340,
    )
    if name in names and walk.is_open(step)[names.index(name)]:
        return names.index(name)
    st.warning(f"{bold(name)} is not a feature, or is already selected.")
    return None


def equation(walk: Walk, step: int, found: Breakdown) -> str:
    """The method's formula, and under it the same with this candidate's numbers."""
    if walk.is_weighted:
        products = [
            f"{row.ratio:.3f} \\cdot {row.information:.3f}"
            for row in found.by_label[:_WRITTEN_OUT].itertuples()
        ]
        shared = [f"{value:.3f}" for value in found.by_selected["information"][:_WRITTEN_OUT]]
        relevancy = _sum_of(products, found.by_label["product"])
        redundancy = _sum_of(shared, found.by_selected["information"])
        formula = r"\sum_l R(l,S)\,I(f;l) - \sum_{s} I(f;s)" if step else r"\sum_l I(f;l)"
        numbers = _braced(relevancy, f"relevancy {found.terms['relevancy']:.3f}")
        if step:
            caption = f"redundancy {abs(found.terms['redundancy']):.3f}"
            numbers += " - " + _braced(f"({redundancy})", caption)
    else:
        formula = walk.selector.about.formula
        numbers = " ".join(
            ("- " if value < 0 else "+ ") + _braced(f"{abs(value):.3f}", name)
            for name, value in found.terms.items()
        ).removeprefix("+ ")
    return (
        rf"\begin{{aligned}} J(f) &= {formula} \\ &= {numbers} = "
        rf"\mathbf{{{found.score:z.3f}}} \end{{aligned}}"
    )


def _braced(maths: str, caption: str) -> str:
    return rf"\underbrace{{{maths}}}_{{\text{{{caption}}}}}"


def _sum_of(written: list[str], values: pd.Series) -> str:
    rest = values.iloc[len(written) :]
    more = [rf"{rest.sum():.3f}\,\text{{\scriptsize ({len(rest)} more)}}"] * (len(rest) > 0)
    return " + ".join(written + more)


def _label_table(walk: Walk, step: int, found: Breakdown) -> TextTable:
    columns = {"information": "I(f; l)"}
    if walk.is_weighted:
        columns = {"ratio": "R(l, S)" if step else "Weight", **columns, "product": "Product"}
    cells = found.by_label[:_LISTED].set_index("label").rename_axis("Label")[list(columns)]
    return TextTable(
        "What it says about each label, largest first",
        cells.rename(columns=columns).map("{:.3f}".format),
    )


def _counts(walk: Walk, feature: int, found: Breakdown) -> None:
    names = walk.data.label_names
    label = st.selectbox(
        "The counts behind I(f; l), for the label",
        range(len(names)),
        index=int(found.by_label.index[0]),
        format_func=names.__getitem__,
        key=f"counted label {id(walk)} {feature} {found.by_label.index[0]}",
    )
    count_table(walk, feature, label)


def count_table(walk: Walk, feature: int, label: int) -> None:
    counts = walk.binned.count_table(feature, label)
    cells = counts.rename(columns={0: "without label", 1: "with label"}).rename_axis(
        walk.data.feature_names[feature]
    )
    cells["entropy"] = [f"{entropy_of_counts(row):.3f}" for row in counts.to_numpy()]
    parts.table(TextTable(f"Training rows, by {walk.data.label_names[label]}", cells))
    entropy, information = walk.trace.label_entropy[label], walk.trace.relevance[feature, label]
    st.latex(
        rf"I(f;l) = H(l) - H(l \mid f) = {entropy:.3f} - "
        rf"{abs(entropy - information):.3f} = {information:.3f}"
    )


def _redundancy(found: Breakdown) -> None:
    if found.by_selected.empty:
        st.caption("Nothing is selected yet, so nothing can make it redundant.")
        return
    cells = found.by_selected[:_LISTED].set_index("feature").rename_axis("Selected")
    parts.table(
        TextTable(
            "What it repeats, largest first",
            cells.set_axis(["I(f; s)"], axis=1).map("{:.3f}".format),
        )
    )
    name, shared = found.by_selected.iloc[0]
    if shared >= 5e-4:
        st.markdown(f"It repeats {bold(name)} most.")


def _neighbourhood(moment: Moment, feature: int) -> None:
    walk = moment.walk
    n_rows = len(walk.data.train)
    row = st.number_input(
        "Training row", 1, n_rows, walk.typical_row + 1, width=160, key=f"row {id(walk)}"
    )
    found = walk.neighbourhood(row - 1, feature)
    st.markdown(
        f"This row's radius is the **{walk.selector.viewpoint}** "
        f"of its margins, {found.radius:.3f}. "
        f"On this feature, {found.inside.sum()} of {n_rows} rows lie that close to it."
    )
    figure = candidates.neighbourhood(walk, found, feature, moment.labels)
    parts.chart(figure, "neighbourhood", "A row's margins and neighbourhood", "neighbourhood")

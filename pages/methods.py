"""Every method, as it describes itself."""

import streamlit as st

from mlfs.escaping import for_markdown
from mlfs.selection.about import FAMILY_ORDER
from mlfs.selection.base import Selector
from mlfs.selection.options import settable_options
from mlfs.selection.registry import METHODS
from mlfs.ui import frame


def show(selector: type[Selector]) -> None:
    about = selector.about
    st.markdown(
        f"**{for_markdown(about.title)}** `{about.name}` &ensp; {for_markdown(about.summary)}"
    )
    if about.formula:
        st.latex(about.formula)
    st.markdown(f"**First pick.** {for_markdown(about.first_pick)}")
    if about.departures:
        st.markdown(f"**Departures from the source.** {for_markdown(about.departures)}")
    lines = [f"Source: {for_markdown(about.citation)}."]
    lines += [f"- {for_markdown(option.description)}" for option in settable_options(selector)]
    st.caption("\n".join(lines))
    if about.caveat:
        st.warning(for_markdown(about.caveat))


frame.enter()

with st.container(key="reading"):
    st.title("Methods", anchor=False)
    st.caption(
        "Each formula scores a feature $f$; $s$ runs over the selected set $S$, and $l$ over the "
        "$q$ labels, which together are $Y$. $I$ is mutual information in bits, $H$ is entropy, "
        "and $I_3(a;b;c) = I(a;b) - I(a;b \\mid c)$."
    )
    for family in dict.fromkeys([*FAMILY_ORDER, *(s.about.family for s in METHODS.values())]):
        st.header(family, anchor=False)
        for selector in (s for s in METHODS.values() if s.about.family == family):
            with st.container(border=True, gap="xsmall"):
                show(selector)

"""Every method, as it describes itself."""

import streamlit as st

from mlfs.selection.about import FAMILY_ORDER
from mlfs.selection.registry import METHODS
from mlfs.ui.methods.method_card import method_card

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
                method_card(selector)

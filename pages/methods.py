"""Every method, as it describes itself."""

import streamlit as st

from mlfs.selection.options import options_of
from mlfs.selection.registry import METHODS
from mlfs.ui import frame

frame.enter()

with st.container(key="reading"):
    st.title("Methods", anchor=False)
    st.caption(
        "Each formula scores a feature $f$; $s$ runs over the "
        "selected set $S$, and $l$ over the $q$ "
        "labels, which together are $Y$. $I$ is mutual information in bits, $H$ is entropy, and "
        "$I_3(a;b;c) = I(a;b) - I(a;b \\mid c)$."
    )
    for family in dict.fromkeys(selector.about.family for selector in METHODS.values()):
        st.header(family, anchor=False)
        for selector in (s for s in METHODS.values() if s.about.family == family):
            about = selector.about
            options = ", ".join(
                f"`{option.name}={option.default}`" for option in options_of(selector)
            )
            with st.container(border=True, gap="xsmall"):
                st.markdown(f"**{about.title}** `{about.name}` &ensp; {about.summary}")
                st.latex(about.formula)
                st.caption(f"Source: {about.citation}." + f" Options: {options}" * bool(options))
                if about.caveat:
                    st.warning(about.caveat)

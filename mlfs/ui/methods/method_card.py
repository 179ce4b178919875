"""One method, as it describes itself."""

import streamlit as st

from mlfs.escaping import for_markdown
from mlfs.selection.base import Selector
from mlfs.selection.options import settable_options


def method_card(selector: type[Selector]) -> None:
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

"""The verdict, each data set's curves and the diagram, which fit on one screen."""

import html
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlfs.escaping import for_markdown
from mlfs.locations import own_text
from mlfs.plots.drawings import Slide
from mlfs.plots.looks import SYMBOLS, Look
from mlfs.plots.screen import figure_of, small_panel
from mlfs.plots.slide import slide_of
from mlfs.statistics.sentences import counted
from mlfs.statistics.standings import Standings
from mlfs.study.study import Study
from mlfs.study.study_facts import StudyFacts
from mlfs.ui import parts
from mlfs.ui.comparing import form
from mlfs.ui.studies.shown import Shown

# In pixels: what a screen of 768 leaves for the panels, and what a panel's title takes of it.
_ROOM, _TITLE, _LEAST_PLOT = 340, 42, 72


def style() -> None:
    css = own_text("ui/comparing/compare.css")
    st.html(f"<style>{css}</style>")


def draw(
    shown: Shown,
    standings: Standings,
    asked: Study | None,
    sentence: DeltaGenerator,
    picture: DeltaGenerator,
) -> None:
    """`asked` is the study in the form."""
    slide, results = slide_of(standings), shown.results
    size = f"{counted(len(results.methods), 'method')} on {counted(len(results.facts), 'data set')}"
    if shown.job:
        # A verdict on half of the results would be overturned a moment later.
        panels = [replace(panel, note="") for panel in slide.curves]
        waiting = "Faint curves are still being computed. The verdict follows when all are done."
        slide = Slide(f"Comparing {size}…", waiting, panels, None, slide.footnote)
    elif standings.view.scores.empty:
        slide = replace(slide, headline=f"There is no result for {size}.")
    with sentence:
        st.markdown(f"{shown.badge} **{for_markdown(slide.headline)}**")
        with st.container(horizontal=True, vertical_alignment="center", key="remarks"):
            st.markdown(for_markdown(slide.remarks), width="stretch")
            is_in_form = asked and _names(asked) == _names(results.study)
            if is_in_form and standings.is_untested and not shown.job:
                icon = ":material/repeat:"
                st.button("Repeat the splits", icon=icon, on_click=form.repeat)
    if not (shown.job or slide.panels.looks):
        return
    with picture:
        with st.container(horizontal=True, gap="medium", key="picture"):
            with st.container(key="panels", gap=None):
                _panels(slide)
            if slide.diagram:
                with st.container(key="ranks", width=420):
                    parts.chart(figure_of(slide.diagram), "diagram", "Critical-difference diagram")
        st.caption(for_markdown(f"{slide.curves[0].y_title} against k. {slide.footnote}"))


def _names(study: StudyFacts) -> list[str]:
    return [facts.name for facts in study.facts] + [method.name for method in study.methods]


def _panels(slide: Slide) -> None:
    """One chart each, so that they wrap on a phone."""
    n_panels = len(slide.curves)
    n_rows = -(-n_panels // max(3, round((n_panels * (1.6 if slide.diagram else 2.4)) ** 0.5)))
    height = max(_ROOM // n_rows - _TITLE, _LEAST_PLOT)
    st.html(f'<div class="legend">{"".join(map(_key, slide.panels.looks))}</div>')
    with st.container(key=f"grid-{min(-(-n_panels // n_rows), 6)}"):
        for place, panel in enumerate(slide.curves):
            title, note = html.escape(panel.title), html.escape(panel.note)
            with st.container(gap=None):
                heading = f"<b>{title}</b><span>{note}&nbsp;</span>"
                st.html(f'<div class="panel-title" title="{note}">{heading}</div>')
                figure = go.Figure(small_panel(panel, height), _validate=False)
                parts.chart(figure, f"panel-{place}", f"Curves on {panel.title}")


def _key(look: Look) -> str:
    line = {"solid": "solid", "dot": "dotted"}.get(look.dash, "dashed")
    symbol = SYMBOLS[look.symbol][1] if look.symbol else ""
    sample = f'<i style="color: {look.colour}; --line: {line}">{symbol}</i>'
    return f"<span>{sample}{html.escape(look.label)}</span>"

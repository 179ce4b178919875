"""Critical-difference diagrams, and the tests behind them."""

import streamlit as st

from mlfs import plots
from mlfs.escaping import for_markdown
from mlfs.export.recipes import significance_recipe
from mlfs.export.tables import pairs_table, scores_table
from mlfs.selection.registry import title_of
from mlfs.statistics.significance import TESTS, significance
from mlfs.ui import frame, parts, scores
from mlfs.ui.workspace import remembered

frame.enter()

LEVELS = [0.01, 0.05, 0.1]

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Significance", anchor=False)
    kind = scores.source_picker()
source = scores.source_of(kind)

with st.container(horizontal=True, gap="medium"):
    metric, k, higher_is_better = scores.score_controls(source)
    test = remembered(
        st.selectbox,
        "Test",
        "test",
        "nemenyi",
        options=list(TESTS),
        format_func=TESTS.__getitem__,
        width=180,
    )
    control = None
    if test == "bonferroni-dunn":
        control = st.selectbox("Control", source.methods, format_func=title_of, width=170)
    alpha = remembered(st.selectbox, "Level", "level", 0.05, options=LEVELS, width=100)

result = significance(
    source.scores,
    metric,
    test=test,
    alpha=alpha,
    control=control,
    k=k,
    higher_is_better=higher_is_better,
)
with st.container(key="sentence"):
    st.markdown(f"{scores.BADGES[kind]} {for_markdown(result.conclusion)}")
with st.container():
    parts.notes(result.notes, st.warning)
diagram = plots.critical_difference(result)
parts.chart(diagram, "diagram", "Critical-difference diagram", f"ranks-{kind}-{metric}")
st.caption(f"A bar joins methods that the test does not tell apart. {result.friedman_line}")
pairs, ranked = st.tabs(["Pair by pair", "Scores"])
with pairs:
    parts.table(pairs_table(result), f"pairs-{kind}-{metric}")
with ranked:
    parts.table(scores_table(result), f"scores-{kind}-{metric}")
parts.recipe(significance_recipe(result, source.origin, k, source.decimal))

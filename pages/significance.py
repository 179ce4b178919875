"""Do the methods differ over data sets, and by how much?"""

from typing import Any

import streamlit as st

from mlfs import plots
from mlfs.escaping import for_markdown
from mlfs.export.recipes import significance_recipe
from mlfs.export.significance_tables import effects_table, pairs_table, scores_table
from mlfs.selection.registry import title_of
from mlfs.statistics.across import significance
from mlfs.statistics.pairs import TESTS
from mlfs.study.results import Results
from mlfs.ui import parts
from mlfs.ui.controls import recalled, remembered
from mlfs.ui.significance import score_source

LEVELS = [0.01, 0.05, 0.1]

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Significance", anchor=False)
    kind = score_source.kind_picker()
source = score_source.source_of(kind)
answer = st.container()

with st.container(horizontal=True, gap="small", vertical_alignment="bottom"):
    metric, options = score_source.score_controls(source)
    test = remembered(
        st.selectbox,
        "Test",
        "test",
        "nemenyi",
        options=list(TESTS),
        format_func=TESTS.__getitem__,
        width=170,
    )
    alpha = remembered(st.selectbox, "Level", "level", 0.05, options=LEVELS, width=90)
    beside = st.container(width=180)
    with st.popover("Methods and data sets", icon=":material/filter_list:"):
        subset = score_source.subset_controls(source)
    with beside:
        unset = "The first" if test == "bonferroni-dunn" else "The best ranked"
        control = remembered(
            st.selectbox,
            "Control",
            f"tested control {source.key}",
            "",
            options=["", *subset.get("methods", source.read.methods)],
            format_func=lambda method: title_of(method) if method else unset,
        )

rope_key = f"rope {source.key} {metric}"
rope = recalled(rope_key)
chosen: dict[str, Any] = source.options | subset | ({} if rope is None else {"rope": rope})
result = significance(
    source.scores, metric, test=test, alpha=alpha, control=control or None, **options, **chosen
)
with answer:
    with st.container(key="sentence"):
        st.markdown(f"{source.badge} {for_markdown(result.conclusion)}")
    if isinstance(source.scores, Results):
        within = source.scores.standings(metric, result.k, alpha=alpha, **subset).within_sets
        st.markdown(for_markdown(" ".join(within)))
    parts.notes(result.notes, st.warning)

diagram = plots.critical_difference(result)
parts.chart(diagram, "diagram", "Critical-difference diagram", f"ranks-{kind}-{metric}", pdf=True)
st.caption(result.friedman_line)

sizes, pairs, ranked = st.tabs(["Does it matter?", "Pair by pair", "Scores"])
with sizes:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        remembered(
            st.number_input,
            "Rope: too small to matter",
            rope_key,
            None,
            min_value=0.0,
            format="%g",
            placeholder=f"{result.rope:g}",
            help="The region of practical equivalence, in the metric's units. By default 1% of "
            "the median score.",
            width=220,
        )
        st.markdown(for_markdown(result.practical_conclusion))
    parts.table(effects_table(result), f"effects-{kind}-{metric}")
with pairs:
    parts.table(pairs_table(result), f"pairs-{kind}-{metric}")
with ranked:
    parts.table(scores_table(result), f"scores-{kind}-{metric}")
if recipe := significance_recipe(result, source.origin, **chosen):
    parts.recipe(recipe)

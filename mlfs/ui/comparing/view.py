"""The one metric and one k under which a study is shown. The address holds them."""

from collections import Counter

import streamlit as st

from mlfs.evaluation.metrics import metric_title
from mlfs.study.results import Results
from mlfs.ui.address import IN_URL
from mlfs.ui.tabs import tab

_AT_K, _AT_SHARE, _MEAN = "At k", "At a share", "Mean over k"
_USUAL_K = 30


def metric_and_k(results: Results) -> tuple[str, int | float | None]:
    """Draws the controls. Compare and Significance share them, and so show the same view."""
    metric = st.selectbox(
        "Metric", results.metrics, format_func=metric_title, key="metric", width=175, **IN_URL
    )
    meaning = "k is the number of features selected. As a share, it differs from set to set."
    ways = [_AT_K, _AT_SHARE, _MEAN]
    way = st.selectbox("Score", ways, key="score", help=meaning, width=145, **IN_URL)
    if way == _MEAN:
        st.space("stretch")
        return metric, None
    reach, settings = Counter[int](), results.settings
    if way == _AT_K:
        reach.update(k for facts in results.facts for k in settings.ks_for(facts).tolist())
        # With all features every method scores the same, so the start stays clear of that.
        usual = min(_USUAL_K, *(facts.n_features // 2 for facts in results.facts))
        wanted = settings.at if isinstance(settings.at, int) else usual
        return metric, _slider("Features selected, k", "at", reach, wanted)
    for facts in results.facts:
        reach.update(p for p in range(1, 101) if settings.step_at(p / 100, facts) is not None)
    return metric, _slider("Features selected, %", "share", reach or Counter([1]), 10) / 100


def show_k(k: int) -> None:
    st.session_state.update(score=_AT_K, at=k)


def _slider(label: str, key: str, reach: Counter[int], wanted: int) -> int:
    """It starts near `wanted`, among the values that the most data sets `reach`."""
    options = sorted(reach)
    start = min(options, key=lambda value: (-reach[value], abs(value - wanted)))
    if len(options) == 1:
        st.number_input(label, value=start, disabled=True)
        return start
    # A slider that nobody moved would otherwise stay where the study before it started.
    before, tab().slider_starts[key] = tab().slider_starts.get(key, start), start
    if before != start and st.session_state.get(key) == before:
        st.session_state[key] = start
    return int(st.select_slider(label, options, start, key=key, **IN_URL))

"""`Standings` as one picture: the verdict, each data set's curves, and the ranks."""

from dataclasses import replace

import plotly.graph_objects as go

from mlfs.plots.drawings import Panel, Slide
from mlfs.plots.looks import looks_of
from mlfs.plots.panels import BANDS, curves_by_set
from mlfs.plots.ranks import diagram_of
from mlfs.plots.screen import figure_of
from mlfs.statistics.standings import BEST, NOT_TOLD_APART, WORSE, Standings


def standings(standings: Standings) -> go.Figure:
    """The verdict over each data set's curves, with k marked, and the critical-difference diagram.

    `to_pdf` makes a 16:9 slide of it.
    """
    return figure_of(slide_of(standings))


def slide_of(standings: Standings) -> Slide:
    results, result = standings.results, standings.significance
    by_set = curves_by_set(results, None, standings.metric)
    panels = [_marked(one[0], name, standings) for name, one in by_set.items()]
    splitting = " or ".join(dict.fromkeys(map(results.split_words, by_set)))
    footnote = f"{results.settings.protocol.capitalize()} protocol; {splitting}."
    if results.n_splits > 1:
        footnote += f" {BANDS} ▼ is worse than the best by the corrected t-test within that set."
    diagram = diagram_of(result, results.methods) if result else None
    return Slide(standings.headline, " ".join(standings.remarks), panels, diagram, footnote)


def _marked(panel: Panel, name: str, standings: Standings) -> Panel:
    results, looks = standings.results, looks_of(standings.results.methods)
    if name not in standings.view.scores.index:
        return replace(panel, title=name, note="Not ranked" * results.is_complete)
    (best, *tied), worse = (standings.methods_on(name, verdict) for verdict in (BEST, WORSE))
    who = f"{len(tied) + 1} tied at" if tied else f"best: {looks[best].label}"
    note = f"{who} {standings.means.loc[name, best]:.3f}"
    close = standings.methods_on(name, NOT_TOLD_APART)
    if len(worse) == 1:
        note += f" · ▼ {looks[worse[0]].label}"
    elif worse:
        note += f" · ▼ {len(worse)} others" if close else " · ▼ all others"
    elif close:
        note += " · may be chance"
    beaten = {looks[method] for method in worse}
    lines = [replace(line, is_worse=line.look in beaten) for line in panel.lines]
    at = None if standings.k is None else standings.k_on(name)
    return replace(panel, title=name, lines=lines, at=at, note=note)

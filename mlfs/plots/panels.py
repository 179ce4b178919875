"""Results to panels: performance against k, and against a method's parameters."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlfs.arrays import Array
from mlfs.errors import InputError, listed, near_match, quoted
from mlfs.evaluation.metrics import metric_named
from mlfs.plots.drawings import Heat, Line, Panel, Panels
from mlfs.plots.looks import Look, looks_of
from mlfs.plots.style import NEUTRAL
from mlfs.selection.registry import title_of, write_method
from mlfs.statistics.scores import Names
from mlfs.statistics.standings import REFERENCES
from mlfs.study.results import ALL_FEATURES, NO_FEATURES, Results

# For each series of variants, by name: its method at each setting of the parameters.
Series = dict[str, dict[tuple[Any, ...], str]]
BANDS = "Bands are ± one standard deviation across splits."
_ALL, _FLOOR = (
    Look(REFERENCES[name], NEUTRAL, "", dash)
    for name, dash in [(ALL_FEATURES, "dash"), (NO_FEATURES, "dot")]
)


def curve_panels(
    results: Results, datasets: Names, metrics: str | Sequence[str], as_share: bool = False
) -> Panels:
    """One set named alone needs no titles."""
    by_set = curves_by_set(results, datasets, metrics, as_share)
    if not by_set:
        raise InputError("Name at least one data set to draw.")
    if isinstance(datasets, str):
        return Panels(by_set[datasets])
    return Panels([replace(p, title=name) for name, one in by_set.items() for p in one])


def curves_by_set(
    results: Results, datasets: Names, metrics: str | Sequence[str], as_share: bool = False
) -> dict[str, list[Panel]]:
    metrics = [metrics] if isinstance(metrics, str) else list(metrics)
    if not (titles := [metric_named(metric).axis_title for metric in metrics]):
        raise InputError("Name at least one metric to draw.")
    looks = looks_of(results.methods)
    k_title = "k, as a share of the features" if as_share else "k, features selected"
    facts = {facts.name: facts for facts in results.facts}
    units = {name: one.n_features if as_share else 1 for name, one in facts.items()}
    lines: dict[tuple[str, str], list[Line]] = {}
    for frame, is_draft in (results.curves, False), (results.drafts, True):
        rows = frame[frame["metric"].isin(metrics)]
        ks, values = (rows[column].to_numpy(float) for column in ("k", "value"))
        places = rows.groupby(["dataset", "metric", "method"], sort=False).indices
        for name, metric, method in product(facts, metrics, looks):
            if (own := places.get((name, metric, method))) is not None:
                line = _curve(looks[method], ks[own] / units[name], values[own], is_draft)
                lines.setdefault((name, metric), []).append(line)
    for frame, look in (results.baseline, _ALL), (results.no_features, _FLOOR):
        for (name, metric), level in frame.groupby(["dataset", "metric"])["value"].mean().items():
            ks = results.settings.ks_for(facts[name]) / units[name]
            ends = ks[[0, -1]] if len(ks) > 1 else ks[0] * np.array([0.5, 1.5])
            lines.get((name, metric), []).append(Line(look, ends, np.full(2, level)))
    return {
        name: [
            Panel("", k_title, y_title, lines.get((name, metric), []), is_share=as_share)
            for metric, y_title in zip(metrics, titles, strict=True)
        ]
        for name in _chosen(results, datasets)
    }


def _curve(look: Look, x: Array, values: Array, is_draft: bool) -> Line:
    points, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(place, values) / counts
    spread = np.sqrt(np.bincount(place, (values - means[place]) ** 2) / counts)
    return Line(look, points, means, None if is_draft or counts.max() == 1 else spread, is_draft)


def _chosen(results: Results, datasets: Names) -> list[str]:
    known = [facts.name for facts in results.facts]
    given = known if datasets is None else [datasets] if isinstance(datasets, str) else datasets
    names = [getattr(data, "name", data) for data in given]
    if set(names) - set(known):
        absent = listed(name for name in names if name not in known)
        raise InputError(f"The results are for {listed(known)}, not {absent}.")
    return names


def swept(results: Results) -> list[tuple[str, ...]]:
    """What `sensitivity` can show: pairs of parameters that form a grid, then single ones."""
    settings = [results.method(name).options for name in results.methods]
    names = dict.fromkeys(option for options in settings for option in options)
    singles = [(name,) for name in names if _series(results, (name,))]
    pairs = [a + b for a, b in combinations(singles, 2) if _series(results, a + b)]
    return [*pairs, *singles]


def main_sweeps(results: Results) -> list[tuple[str, ...]]:
    """`swept`, without the single parameters that a heat map already shows."""
    every = swept(results)
    return [varied for varied in every if not any(set(varied) < set(other) for other in every)]


def sensitivity_panels(results: Results, parameters: Names, metric: str, datasets: Names) -> Panels:
    varied = (parameters,) if isinstance(parameters, str) else tuple(parameters or ())
    if len(varied) not in (1, 2) or len(set(varied)) < len(varied):
        raise InputError("Name one parameter for curves, or two for a heat map.")
    if not (series := _series(results, varied)):
        offered = [" and ".join(names) for names in swept(results)]
        raise InputError(
            f"No method in these results varies in {' and '.join(map(quoted, varied))}."
            f"{near_match(varied[0], set(offered) - set(varied))} "
            + (f"They vary in {listed(offered)}." if offered else "Compare a sweep of it first.")
        )
    about, scores = metric_named(metric), results.standings(metric)
    means, spreads, looks = scores.means, scores.spreads, looks_of(list(series))
    axes = [
        sorted({key[axis] for methods in series.values() for key in methods}, key=_in_order)
        for axis in range(len(varied))
    ]
    names = [[f"{v:g}" if isinstance(v, float) else str(v) for v in values] for values in axes]
    panels: list[Panel | Heat] = []
    for dataset in _chosen(results, datasets):
        mean, spread, lines = means.loc[dataset], spreads.loc[dataset], []
        for name, methods in series.items():
            if len(varied) == 1:
                x = [place for place, value in enumerate(axes[0]) if (value,) in methods]
                shown = [methods[(axes[0][place],)] for place in x]
                band = spread[shown].to_numpy() if spread[shown].notna().any() else None
                lines.append(Line(looks[name], np.array(x), mean[shown].to_numpy(), band))
            else:
                grid = [[methods.get((x, y)) for x in axes[0]] for y in axes[1]]
                values = pd.DataFrame(grid).map(lambda m, mean=mean: mean.get(m, np.nan))
                title = f"{dataset}: {looks[name].label}" if len(series) > 1 else dataset
                (across, up), (columns, rows), cells = varied, names, values.to_numpy(float)
                panels.append(Heat(title, across, up, columns, rows, cells, about.higher_is_better))
        if lines:
            panels.append(Panel(dataset, varied[0], about.axis_title, lines, names[0]))
    who = f"{title_of(next(iter(series)))}: " * (len(series) == 1)
    heading = f"{who}{about.title}, mean over k (darker is better)"
    return Panels(panels, heading if len(varied) == 2 else "")


def _series(results: Results, varied: tuple[str, ...]) -> Series:
    """Methods that differ in each of these parameters, and in nothing else."""
    found: dict[str, dict[tuple[Any, ...], str]] = {}
    titles: dict[str, str] = {}
    for name in results.methods:
        method = results.method(name)
        # The study's binning holds wherever a method does not set its own.
        shared = {n: getattr(results.settings, n) for n in ("n_bins", "strategy")}
        values = {n: shared.get(n, v) for n, v in method.parameters.items()} | dict(method.options)
        if "tune" in method.entry or not set(varied) <= set(values):
            continue
        family = method.base or name.partition(":")[0]
        key = write_method(family, {n: v for n, v in values.items() if n not in varied})
        own = {n: v for n, v in method.options.items() if n not in varied}
        title = titles.setdefault(key, write_method(family, own))
        setting = tuple(v if isinstance(v, Real) else str(v) for v in map(values.get, varied))
        found.setdefault(title, {})[setting] = name
    return {
        title: methods
        for title, methods in found.items()
        if all(len(set(values)) > 1 for values in zip(*methods, strict=True))
    }


def _in_order(value: Any) -> tuple[bool, Any]:
    return isinstance(value, str), value

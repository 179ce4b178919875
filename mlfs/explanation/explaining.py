"""`mlfs.explain`: a greedy selection that can be read as tables, played, or saved as a page."""

import html
import os
import re
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlfs.atomic import write_atomically
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError
from mlfs.explanation.document import document_of, page_of, title_of_walks
from mlfs.explanation.exercises import exercises_around
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.walk import Force, Walk
from mlfs.io.loading import load
from mlfs.progress import stage
from mlfs.selection.base import Binned
from mlfs.selection.greedy.loop import feature_name, forced_by_rank


class Explanation:
    """A greedy selection, step by step. At step t, t features are selected.

    It plays itself in a notebook. `explain` makes one.
    """

    def __init__(self, walks: Sequence[Walk], notes: Sequence[str] = ()) -> None:
        self._walks, self._walk, self._notes = walks, walks[0], notes

    def __repr__(self) -> str:
        return f"<Explanation of {self._title}: {self._walk.n_steps} steps>"

    @cached_property
    def picks(self) -> pd.DataFrame:
        """One row per pick: its rank, index, feature, score and terms, as in `Trace.to_frame`."""
        data = self._walk.data
        return self._walk.trace.to_frame(data.feature_names, data.label_names)

    @cached_property
    def weights(self) -> pd.DataFrame:
        """One row per step, from 0, and label.

        `ratio` is the Relevancy Ratio of the picks so far, and NaN for a method that measures
        squared error. `weight` multiplies the label's term in the next pick's score. `left` is
        the share of the label that is left given all those picks together; see `too_few_rows`.
        """
        walk, labels = self._walk, self._walk.data.label_names
        return pd.DataFrame(
            {
                "step": np.repeat(np.arange(walk.n_steps + 1), len(labels)),
                "label": labels * (walk.n_steps + 1),
                "ratio": walk.ratios.ravel() if walk.trace.left is None else np.nan,
                "weight": walk.weights.ravel() if walk.split_term else np.nan,
                "left": walk.left.share.ravel(),
            }
        )

    @cached_property
    def too_few_rows(self) -> dict[str, int]:
        """By label, the step from which `left` is too low for want of rows, if there is one."""
        steps = zip(self._walk.data.label_names, self._walk.left.too_few_from, strict=True)
        return {label: int(step) for label, step in steps if step <= self._walk.n_steps}

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """The player as one page that works offline. It is also written to `path`, if given."""
        if path is not None:
            write_atomically(Path(path), self._page.encode())
        return self._page

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="{html.escape(self._title)}" srcdoc="{html.escape(self._page)}" '
            'style="width: 100%; height: 900px; border: 0"></iframe>'
        )

    @property
    def _title(self) -> str:
        return title_of_walks(self._walks)

    @cached_property
    def _page(self) -> str:
        with stage(0, 0.2):
            document = document_of(self._walks, notes=self._notes)
        try:
            with stage(0.2, 1):
                payoff = Payoff(self._walks).plain(os.cpu_count() or 1)
        except InputError as error:
            payoff = {"problem": str(error)}
        return page_of(document | {"payoff": payoff, "exercises": exercises_around(1)}, self._title)


def explain(
    data: Any,
    method: Any = "wfrfs",
    k: int | float | None = None,
    *,
    versus: Any = None,
    force: Force | None = None,
    n_bins: int | None = None,
    strategy: str | None = None,
) -> Explanation:
    """Explain a greedy selection on a data set's training rows, pick by pick.

    Parameters
    ----------
    data : a `Dataset`, or a name or path that `load` takes
    method : a greedy method's name, such as "wfrfs:focus=8", or a selector, which is left as it is
    k : the number of steps, or a share of the features, up to 400. None is a fifth, or 20 if more
    versus : a second method to show beside the first
    force : features for `method` to pick first, or a mapping from rank to feature
    n_bins, strategy : the binning of both methods; None leaves each its own

    A column that only names rows or groups is left out, with a warning, unless it is forced.

    >>> walk = explain("teaching", k=2)
    >>> walk.weights.query("step == 2").round(2)
       step     label  ratio  weight  left
    4     2  umbrella   1.54    1.54  0.45
    5     2      coat   1.81    1.81  0.70
    """
    given = data if isinstance(data, Dataset) else load(data)
    named = {at: feature_name(f, given.feature_names) for at, f in forced_by_rank(force).items()}
    data = without_keys(given, keep=list(named.values()))
    notes = data.notes[len(given.notes) :]
    walks = [Walk(data, method, n_bins, strategy, named or None, k)]
    if versus is not None:
        walks.append(Walk(data, versus, n_bins, strategy, k=walks[0].n_steps))
    is_binned = any(isinstance(walk.selector, Binned) for walk in walks)
    if (n_bins is not None or strategy is not None) and not is_binned:
        raise InputError(f"{walks[0].title} uses no bins. Leave out `n_bins=` and `strategy=`.")
    for note in [*notes, *walks[0].notes]:
        warnings.warn(note, stacklevel=2)
    # A page's reader cannot pass the argument that a note's last sentence names.
    return Explanation(walks, [re.sub(r"\. [^.]*`\.$", ".", note) for note in notes])

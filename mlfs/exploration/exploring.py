"""`mlfs.explore`: what a data set's labels and features tell about each other, as plain frames."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.data.names import names_in
from mlfs.data.rankings import Ranking
from mlfs.data.suspects.set_aside import without_keys
from mlfs.exploration.findings import Findings
from mlfs.exploration.picture import Marks, Picture, templates
from mlfs.information.left import left_of
from mlfs.io.loading import load
from mlfs.selection.base import Binned


class Exploration:
    """A data set's labels and features, and how they bear on each other.

    In a notebook it shows its picture and what stands out. `explore` makes one.
    """

    def __init__(self, found: Findings) -> None:
        self._found, self._data = found, found.data

    def __repr__(self) -> str:
        data = self._data
        return f"<Exploration of {data.name}: {data.n_features} features, {data.n_labels} labels>"

    @property
    def summary(self) -> dict[str, Any]:
        """The sizes, `label_sets`, `single_label_sets`, `mean_ir` and `scumble`, over all rows."""
        return self._found.summary

    @cached_property
    def labels(self) -> pd.DataFrame:
        """One row per label: the `rows` that have it, its `imbalance` (IRLbl), its `entropy` in
        bits, its `best_feature`, and the held-out `auc` from its own best features."""
        found = self._found
        shares, names = found.relevance.share, np.array(self._data.feature_names, object)
        return pd.DataFrame(
            {
                "label": self._data.label_names,
                "rows": found.counts,
                "imbalance": found.imbalance,
                "entropy": found.relevance.info.label_entropy,
                "best_feature": np.where(shares.any(axis=0), names[shares.argmax(axis=0)], None),
                "auc": found.held_out.of_best,
            }
        )

    @cached_property
    def label_pairs(self) -> pd.DataFrame:
        """Each pair of labels `a` and `b`, the strongest first: the rows that have them `together`,
        the `lift` of that over chance, and the part of their information that is `shared`."""
        pairs, names = self._found.pairs, np.array(self._data.label_names, object)
        named = pairs.assign(a=names[pairs.a], b=names[pairs.b])
        return named[["a", "b", "together", "lift", "shared"]]

    @cached_property
    def relevance(self) -> pd.DataFrame:
        """Features x labels: I(f;l) / H(l) on the training rows, and 0 for a constant label."""
        data = self._data
        return pd.DataFrame(
            self._found.relevance.share, data.feature_names, data.label_names, copy=True
        )

    @cached_property
    def copies(self) -> list[list[str]]:
        """Groups of features that are near copies, each with its most relevant one first."""
        names = self._data.feature_names
        return [[names[feature] for feature in group] for group in self._found.copies]

    def score(self, features: str | Sequence[str | int]) -> pd.DataFrame:
        """What a set of features, by name or index, does for each label.

        `ratio` is the Relevancy Ratio, and `left` the share of the label that the features together
        leave unexplained, both as in `explain`. `auc` is from inner folds of the training rows.
        """
        data, found = self._data, self._found
        given = names_in(features, data.feature_names) if isinstance(features, str) else features
        picks = Ranking("The set", list(given)).indices_for(data)
        return pd.DataFrame(
            {
                "label": data.label_names,
                "ratio": found.relevance.ratio(picks.tolist()),
                "left": left_of(found.binned, picks).share[-1],
                "auc": found.held_out.of_set(picks.tolist()),
            }
        )

    def _repr_html_(self) -> str:
        found = self._found
        picture = Picture(found, [Marks("WFRFS", found.wfrfs[: found.usual_k])])
        return templates().get_template("notebook.html.jinja").render(found=found, picture=picture)


def explore(data: Any, n_bins: int = Binned.n_bins, strategy: str = Binned.strategy) -> Exploration:
    """See what a data set's labels and features tell about each other.

    Parameters
    ----------
    data : a `Dataset`, or a name or path that `load` takes
    n_bins, strategy : the binning of numeric features, as for WFRFS

    >>> seen = explore("teaching")
    >>> seen.labels.best_feature.tolist()
    ['rain forecast', 'frost']
    >>> seen.score(["rain forecast", "frost"])[["label", "ratio", "left"]].round(2)
          label  ratio  left
    0  umbrella   1.54  0.45
    1      coat   1.81  0.70
    """
    data = data if isinstance(data, Dataset) else load(data)
    kept = without_keys(data)
    for note in kept.notes[len(data.notes) :]:
        warnings.warn(note, stacklevel=2)
    return Exploration(Findings(kept, n_bins, strategy))

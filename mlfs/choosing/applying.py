"""A choice applied to a file: the same cells, in fewer columns."""

import numpy as np
import pandas as pd

from mlfs.choosing.choice import Choice
from mlfs.data.words import is_missing
from mlfs.errors import listed, quoted


def kept_cells(choice: Choice, cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The kept columns of `read_cells`' result, and what is worth saying about them."""
    kept, notes = choice.cut(cells)
    return kept, notes + _new_categories(choice, kept)


def as_text(kept: pd.DataFrame, separator: str | None = None) -> str:
    """The file's own separator stays unless one is given, since its numbers may hold commas."""
    separator = separator or kept.attrs.get("separator") or ","
    return kept.to_csv(sep=separator, index=False, lineterminator="\n")


def _new_categories(choice: Choice, kept: pd.DataFrame) -> list[str]:
    notes, first = [], kept.shape[1] - len(choice.features)
    for position, feature in enumerate(choice.schema.features, first):
        if feature.categories is None:
            continue
        column = kept.iloc[:, [position]]
        codes = choice.schema.keep([feature.name]).apply(column)[0].ravel()
        counts = column.iloc[np.isnan(codes), 0].value_counts()
        if new := [cell for cell in counts.index if not is_missing(str(cell).strip())]:
            notes.append(
                f"{quoted(feature.name)} has {listed(new, 3)} in {counts[new].sum():,} row(s), "
                "which the choice never saw. The cells are kept as they are."
            )
    return notes

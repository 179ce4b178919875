"""The notices before a long wait."""

from math import floor, log10, sqrt

_LONG_SEARCH_SECONDS = 120
_LONG_STUDY_SECONDS, _MANY_CELLS = 60, 500
_BEARABLE_SECONDS = 30
# Below this, a wait comes from the number of cells, and fewer rows would mostly add noise.
_FEWEST_ROWS = 10_000


def long_study(n_cells: int, seconds: float) -> str:
    """A sentence with the size of a study, or nothing if it is small."""
    if seconds < _LONG_STUDY_SECONDS and n_cells < _MANY_CELLS:
        return ""
    return (
        f"This study has {n_cells:,} cells, each one method on one split. They take roughly "
        f"{_duration(seconds)} on one core, less any that were saved earlier."
    )


def long_wait(name: str, n_rows: int, seconds: float) -> str:
    """A sentence with the cost and the offer of a sample, or nothing if the wait is short."""
    if seconds < _LONG_SEARCH_SECONDS or n_rows < _FEWEST_ROWS:
        return ""
    sample = bearable_rows(n_rows, seconds)
    return (
        f"Neighbour search grows with the square of the rows, and on the {n_rows:,} of {name} it "
        f"will take roughly {_duration(seconds)}. With `sample={sample}`, a seeded sample of the "
        f"rows, it takes roughly {_duration(seconds * (sample / n_rows) ** 2)}."
    )


def bearable_rows(n_rows: int, seconds: float) -> int:
    """A round number of rows for which the wait is short."""
    rows = max(n_rows * sqrt(_BEARABLE_SECONDS / max(seconds, _BEARABLE_SECONDS)), _FEWEST_ROWS / 2)
    unit = 10 ** floor(log10(rows))
    return int(rows // unit * unit)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(round(seconds, -1), 10):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.0f} hours"

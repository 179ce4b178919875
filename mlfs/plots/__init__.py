"""Results to Plotly figures. The names in `__all__` are public."""

from mlfs.plots.comparison import curves
from mlfs.plots.ranks import critical_difference

__all__ = ["critical_difference", "curves"]

"""Results to Plotly figures, and those to PDF. The names in `__all__` are public."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

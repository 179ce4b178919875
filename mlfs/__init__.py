"""Multi-label feature selection. The names in `__all__` are the public interface.

They are listed in __init__.pyi, where type checkers see them, and imported on first use.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

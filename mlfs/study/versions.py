"""The software that computed a result."""

import platform
from functools import cache
from importlib.metadata import version

from mlfs import __version__

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "scikit-multilearn-ng", "numba", "plotly")


@cache
def installed_versions() -> dict[str, str]:
    own = {"python": platform.python_version(), "mlfs-dashboard": __version__}
    return own | {name: version(name) for name in _LIBRARIES}

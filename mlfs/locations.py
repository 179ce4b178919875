"""Where the dashboard, the samples and the user's cache are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A checkout keeps app.py beside the package; a wheel carries it inside.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
SAMPLE_FOLDER = APP_FOLDER / "sample_data"


def cache_folder() -> Path:
    """The folder for downloads and the app's saved results; MLFS_CACHE overrides it."""
    return Path(os.environ.get("MLFS_CACHE") or platformdirs.user_cache_path("mlfs"))

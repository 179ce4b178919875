"""Where the dashboard, the package's own files, the samples and the user's cache are."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A checkout keeps app.py beside the package; a wheel carries it inside.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
SAMPLE_FOLDER = APP_FOLDER / "sample_data"


@cache
def own_text(*paths: str) -> str:
    """Files that the package carries, such as `ui/app.css`, end to end."""
    return "".join((_PACKAGE / path).read_text(encoding="utf-8") for path in paths)


def cache_folder() -> Path:
    """The folder for downloads and the app's saved results; MLFS_CACHE overrides it."""
    if chosen := os.environ.get("MLFS_CACHE"):
        return Path(chosen)
    # For a user with no home, platformdirs raises or, in older releases, leaves a bare ~.
    with suppress(RuntimeError):
        if (folder := platformdirs.user_cache_path("mlfs")).is_absolute():
            return folder
    # Docker gives such a user the root as a home. Callers allow for a cache they cannot write.
    return Path("/.cache/mlfs")

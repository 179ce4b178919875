"""The project's own data sets, written by sample_data/generate.py."""

import tomllib
from functools import cache

from mlfs.locations import SAMPLE_FOLDER

TEACHING = "teaching"
LESSON = "weather"
# To count on paper, and so too small to compare or choose on.
BY_HAND = (TEACHING, "garden", LESSON)


@cache
def samples() -> dict[str, str]:
    """Each sample's name and description."""
    return tomllib.loads((SAMPLE_FOLDER / "samples.toml").read_text(encoding="utf-8"))

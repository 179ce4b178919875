"""Everything that the player is given, and the player's own code, as text for a page."""

import base64
import gzip
import html
import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from mlfs.data.dataset import Dataset
from mlfs.data.pixels import grid_of
from mlfs.errors import listed, quoted
from mlfs.explanation.contest import contests_of
from mlfs.explanation.margins import neighbourhood_of
from mlfs.explanation.player_data import Plain, frames_of
from mlfs.explanation.short_names import short_names
from mlfs.explanation.small_table import table_of
from mlfs.explanation.walk import Walk
from mlfs.progress import stage

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_MOST_MEANINGS = 4
# The other scripts use these as they load.
_FIRST_SCRIPTS = ("dom.js", "player.js")


def document_of(
    walks: Sequence[Walk],
    also: Sequence[int] = (),
    row: int | None = None,
    notes: Sequence[str] = (),
) -> Plain:
    """One walk, or two on the same data to show side by side. `row` is for MFNMI."""
    first, data, frames = walks[0], walks[0].data, []
    for place, walk in enumerate(walks):
        with stage(place / len(walks), (place + 1) / len(walks)):
            frames.append(frames_of(walk, also, beside=walks[-1 - place]))
    if len(walks) == 2 and first.title == walks[1].title and first.trace.forced.any():
        frames[0]["title"] += ", with forced picks"
    table = table_of(data)
    return {
        "name": data.name,
        "description": data.description,
        "notes": [*notes, *first.notes, *_label_notes(data)],
        "rows": len(data.train),
        "names": data.feature_names,
        "shortNames": short_names(data.feature_names),
        "labels": data.label_names,
        "labelYes": [data.label_yes.get(name) for name in data.label_names],
        "shortLabels": short_names(data.label_names),
        "table": table,
        # A made-up table opens as a worked example, on the pick that it was made to show.
        "opening": next((c.step for c in contests_of(first) if c.is_changed), 0) if table else 0,
        "grid": grid_of(data),
        "walks": frames,
        "neighbourhood": neighbourhood_of(first, frames[0], row),
    }


def _label_notes(data: Dataset) -> list[str]:
    notes, meanings = [], pd.Series(data.label_yes, dtype=object)
    said = [
        quoted(value) + f" in {listed(labels.index, 3)}" * (len(labels) < data.n_labels)
        for value, labels in meanings.groupby(meanings, sort=False)
    ]
    if said:
        more = ". Hover over another label for its value" * (len(said) > _MOST_MEANINGS)
        notes.append(f"Taken as yes in the labels: {'; '.join(said[:_MOST_MEANINGS])}{more}.")
    if unknown := np.isnan(data.train.Y).mean():
        notes.append(
            f"{unknown:.1%} of the labels' values are unknown. Each label is counted on the rows "
            "where it is known."
        )
    return notes


def packed(plain: Any) -> str:
    """JSON, compressed and then made text that is safe anywhere in a page."""
    text = json.dumps(plain, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 1, mtime=0)).decode()


@cache
def script() -> str:
    """The player's files, end to end. They share one scope."""
    texts = _texts("player", ".js")
    return "\n".join(texts[name] for name in dict.fromkeys([*_FIRST_SCRIPTS, *texts]))


@cache
def style() -> str:
    return "\n".join(_texts("player/style", ".css").values())


def page_around(title: str) -> tuple[str, str]:
    """A file that needs no network, and is forbidden one, as the text before and after its content.

    The content is JSON: the packed `parts` of a document, and the `opening` address if it has one.
    """
    before = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="data:,">
<style>{style()}</style>
<body class="alone">
<noscript>This page needs JavaScript.</noscript>
<script type="module">
{script()}
playAlone(document.body, """
    return before, ");\n</script>\n</html>\n"


def page_of(document: Plain, title: str) -> str:
    return json.dumps({"parts": [packed(document)]}).join(page_around(title))


def title_of_walks(walks: Sequence[Walk]) -> str:
    return f"{' and '.join(walk.title for walk in walks)} on {walks[0].data.name}"


def _texts(folder: str, suffix: str) -> dict[str, str]:
    found = files("mlfs.explanation").joinpath(*folder.split("/")).iterdir()
    parts = sorted((file for file in found if file.name.endswith(suffix)), key=lambda f: f.name)
    return {file.name: file.read_text(encoding="utf-8") for file in parts}

"""Everything that the player is given, and the player's own code, as text for a page."""

import base64
import gzip
import html
import json
import re
from collections.abc import Sequence
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from typing import Any

from mlfs.explanation.player_data import Plain, frames_of
from mlfs.explanation.small_table import grid_of, table_of
from mlfs.explanation.walk import Walk
from mlfs.progress import stage

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_IMPORTED = re.compile(r' from "\./([^"]+)";$', re.MULTILINE)
_IMPORT_OR_EXPORT = re.compile(r'^import [^;]* from "[^"]+";\n|^export ', re.MULTILINE)


def document_of(walks: Sequence[Walk], also: Sequence[int] = ()) -> Plain:
    """One walk, or two on the same data to show side by side."""
    data, frames = walks[0].data, []
    for place, walk in enumerate(walks):
        with stage(place / len(walks), (place + 1) / len(walks)):
            frames.append(frames_of(walk, also))
    if len(walks) == 2 and walks[0].title == walks[1].title and walks[0].trace.forced.any():
        frames[0]["title"] += ", with forced picks"
    picks = zip(*(walk.trace.selected for walk in (walks[0], walks[-1])), strict=True)
    table = table_of(data)
    changed = (step["standings"][frames[0]["own"]]["changed"] for step in frames[0]["steps"])
    return {
        "name": data.name,
        "description": data.description,
        "rows": len(data.train),
        "names": data.feature_names,
        "labelCount": data.n_labels,
        "table": table,
        # A made-up table opens as a worked example, on the pick that it was made to show.
        "opening": next((step for step, is_so in enumerate(changed) if is_so), 0) if table else 0,
        "grid": grid_of(data),
        "walks": frames,
        "parting": next((step for step, (a, b) in enumerate(picks) if a != b), None),
    }


def packed(plain: Any) -> str:
    """JSON, compressed and then made text that is safe anywhere in a page."""
    text = json.dumps(plain, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 3, mtime=0)).decode()


@cache
def script() -> str:
    """The player's modules as one. They share its scope, so their top-level names must differ."""
    modules = _texts("player", ".js")
    imports = {name: _IMPORTED.findall(text) for name, text in modules.items()}
    ordered = TopologicalSorter(imports).static_order()
    return _IMPORT_OR_EXPORT.sub("", "\n".join(modules[name] for name in ordered))


@cache
def style() -> str:
    return "\n".join(_texts("player/style", ".css").values())


def page_of(document: Plain, title: str) -> str:
    """A file that needs no network, and is forbidden one."""
    return f"""<!doctype html>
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
playAlone(document.body, "{packed(document)}");
</script>
</html>
"""


def _texts(folder: str, suffix: str) -> dict[str, str]:
    found = files("mlfs.explanation").joinpath(*folder.split("/")).iterdir()
    parts = sorted((file for file in found if file.name.endswith(suffix)), key=lambda f: f.name)
    return {file.name: file.read_text(encoding="utf-8") for file in parts}

"""The commands and the Python that reproduce a walk."""

from typing import Any

from mlfs.explanation.walk import Walk
from mlfs.export.recipes import Recipe, plugin_files
from mlfs.export.shell import command_line, data_words, flags_of, load_call, python_call
from mlfs.selection.base import Binned


def walk_recipe(walk: Walk, versus: Walk | None = None) -> Recipe:
    """For walks of methods that were given by name."""
    walks, method = [walk, *filter(None, [versus])], str(walk.method)
    forced = {
        step + 1: int(walk.trace.selected[step]) for step in walk.trace.forced.nonzero()[0].tolist()
    }
    plugins = plugin_files([str(each.method).partition(":")[0] for each in walks])
    words = [*data_words(walk.data), "--method", method, "-k", str(walk.n_steps)]
    words += [f"--force={rank}={index}" for rank, index in forced.items()]
    words += [f"--plugin={path}" for path in plugins]
    options = _binning(walks) | ({"versus": versus.method} if versus else {})
    commands = [
        command_line("explain", *words, *flags_of(options), "--out", "walk.html"),
        command_line("select", *words, *flags_of(_binning([walk]))),
    ]
    options |= {"force": forced} if forced else {}
    python = [
        "import mlfs\n",
        *(f"mlfs.load_plugin({path!r})" for path in plugins),
        f"data = {load_call(walk.data)}",
        f"walk = {python_call('mlfs.explain', 'data', repr(method), k=walk.n_steps, **options)}",
        "walk.to_html('walk.html')\nprint(walk.picks)",
    ]
    return Recipe("\n".join(commands), "\n".join(python))


def _binning(walks: list[Walk]) -> dict[str, Any]:
    """The first binned walk's settings, where they are not the usual ones."""
    selector = next((w.selector for w in walks if isinstance(w.selector, Binned)), Binned)
    settings = {key: getattr(selector, key) for key in ("n_bins", "strategy")}
    return {key: value for key, value in settings.items() if value != getattr(Binned, key)}

"""The command and the Python that reproduce a walk."""

from mlfs.explanation.walk import Walk
from mlfs.export.recipes import (
    Recipe,
    _call,
    _changed,
    _flags,
    _line,
    _load_call,
    _path,
    _reading_flags,
)
from mlfs.selection.base import Binned


def walk_recipe(walk: Walk) -> Recipe:
    data, options = walk.data, {}
    if isinstance(walk.selector, Binned):
        options = _changed({"n_bins": walk.n_bins, "strategy": walk.strategy})
    words = [_path(data), *_reading_flags(data), "--method", walk.method, "-k", str(walk.n_steps)]
    words += _flags(options) + [f"--force={rank}={index}" for rank, index in walk.force.items()]
    options |= {"force": walk.force} if walk.force else {}
    call = _call(
        "mlfs.make_selector", repr(walk.method), n_features_to_select=walk.n_steps, **options
    )
    python = (
        f"import mlfs\n\ndata = {_load_call(data)}\nselector = {call}\n"
        "selector.fit(data.train.X, data.train.Y)\n"
        "print(selector.trace_.to_frame(data.feature_names, data.label_names))"
    )
    return Recipe(_line("select", *words), python)

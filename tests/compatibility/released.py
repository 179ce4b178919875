"""What a release offered, as plain data.

With a release installed, `python tests/compatibility/released.py FILE.json` records it.
"""

import contextlib
import inspect
import io
import json
import re
import sys
from pathlib import Path

import numpy as np

import mlfs
from mlfs.cli import main

COMMANDS = ["app", "info", "select", "compare", "significance", "methods", "fetch", "reproduce"]
METHODS = [
    *("wfrfs", "ppt-mi", "ppt-chi", "mifs", "d2f", "pmu", "scls", "wfrfs-static", "lrfs", "mdmr"),
    *("mfnmi-max", "mfnmi-mean", "mfnmi-min", "fimf", "igmf", "grro", "br-mi", "lp-mi"),
    *("br-relieff", "lp-relieff", "random"),
]


def public(name):
    found = mlfs
    for part in name.split("."):
        found = getattr(found, part)
    return found


def parameters_of(name):
    """Each parameter's name, whether it can be given by position, and its default."""
    try:
        parameters = inspect.signature(public(name)).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        [
            p.name,
            p.kind == p.POSITIONAL_OR_KEYWORD,
            None if p.default is p.empty else repr(p.default),
        ]
        for p in parameters
    ]


def flags_of(command):
    with contextlib.redirect_stdout(io.StringIO()) as shown, contextlib.suppress(SystemExit):
        main([command, "--help"])
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", shown.getvalue().split("\n\n")[0])))


def objects():
    data = mlfs.load("teaching")
    results = mlfs.compare([data, "lopsided"], ["wfrfs", "d2f", "random"], max_k=3)
    selector = mlfs.WFRFS(2).fit(data.train.X, data.train.Y)
    return {
        "Dataset": data,
        "Rows": data.train,
        "Feature": data.features[0],
        "Results": results,
        "Results.settings": results.settings,
        "Significance": mlfs.significance(results, "macro_f1"),
        "WFRFS": selector,
        "Trace": selector.trace_,
        "Ranking": mlfs.Ranking("mine", [1, 0]),
    }


def picks_of(method):
    train = mlfs.load("survey").train
    selector = mlfs.make_selector(method, n_features_to_select=6).fit(train.X, train.Y)
    return [*selector.selected_.tolist(), *selector.selected_scores_.tolist()]


def summary_of(*arguments, **options):
    summary = mlfs.compare(*arguments, **options).summary
    return np.ravel(summary[["mean", "std"]]).tolist()


CALLS = {
    **{method: lambda method=method: picks_of(method) for method in METHODS},
    "given split": lambda: summary_of(["sensors", "topics"], ["wfrfs", "random"], seed=3),
    "seeded split": lambda: summary_of(["survey"], ["wfrfs", "mifs", "random"], seed=2),
    "folds": lambda: summary_of(["counts"], ["d2f", "mifs", "random"], folds=3, max_k=5),
    "folds, seeded": lambda: summary_of(["counts"], ["d2f"], folds=3, max_k=5, seed=4),
    "paper": lambda: summary_of(["digits"], ["pmu", "scls"], "paper", n_bins=4, min_k=2),
    "chain": lambda: summary_of(["lopsided"], ["wfrfs"], classifier="chain", max_k=2),
    "objects": lambda: summary_of(
        ["sensors"], {"a": mlfs.WFRFS(n_bins=5), "b": mlfs.RandomSelector(random_state=7)}, max_k=4
    ),
}


def record():
    names = [*mlfs.__all__, *(f"plots.{name}" for name in mlfs.plots.__all__)]
    return {
        "parameters": {name: parameters_of(name) for name in names},
        "attributes": {
            name: [attribute for attribute in dir(found) if not attribute.startswith("_")]
            for name, found in objects().items()
        },
        "flags": {command: flags_of(command) for command in COMMANDS},
        "numbers": {name: call() for name, call in CALLS.items()},
    }


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(record()) + "\n")

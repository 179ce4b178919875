"""What the releases' docs show, as plain data.

After a release, `python tests/compatibility/released.py` records it in released.json. Attributes
that an earlier release's docs showed stay in the record.
"""

import contextlib
import inspect
import io
import json
import re
from pathlib import Path

import numpy as np

import mlfs
from mlfs.cli import main

RECORD = Path(__file__).with_name("released.json")
COMMANDS = [
    *("app", "info", "select", "compare", "significance", "methods", "fetch", "reproduce"),
    *("choose", "apply", "explain", "run"),
]
METHODS = [
    *("wfrfs", "ppt-mi", "ppt-chi", "mifs", "d2f", "pmu", "scls", "wfrfs-static", "lrfs", "mdmr"),
    *("mfnmi-max", "mfnmi-mean", "mfnmi-min", "fimf", "igmf", "grro", "br-mi", "lp-mi"),
    *("br-relieff", "lp-relieff", "random", "forward-ridge", "rfs", "mdfs", "scmfs", "ssfs"),
    *("lrdg", "mgfs", "mfs-mcdm", "pmfs"),
]
METRICS = [
    *("macro_f1", "micro_f1", "hamming_loss", "coverage", "average_precision", "ranking_loss"),
    *("one_error", "subset_accuracy"),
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
        "Study": results.study,
        "Explanation": mlfs.explain(data),
        "Choice": mlfs.choose(mlfs.load("lopsided")),
        "Ranking": mlfs.Ranking("mine", [1, 0]),
    }


def picks_of(method):
    train = mlfs.load("survey").train
    selector = mlfs.make_selector(method, n_features_to_select=6).fit(train.X, train.Y)
    return [*selector.selected_.tolist(), *selector.selected_scores_.tolist()]


def summary_of(*arguments, **options):
    summary = mlfs.compare(*arguments, **options).summary
    return np.ravel(summary.loc[summary["metric"].isin(METRICS), ["mean", "std"]]).tolist()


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


def documented(found):
    """The attributes that the docs write as code: `name`, `name(...)` or `thing.name`."""
    root = Path(mlfs.__file__).parent.parent
    pages = [root / "README.md", *root.glob("docs/*.md")]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    shown = re.findall(r"(?<=`)\w+(?=[`(])|(?<=[\w)\]`]\.)\w+", manual)
    return {name for name in dir(found) if name in shown and not name.startswith("_")}


def record():
    earlier = json.loads(RECORD.read_text())["attributes"]
    names = [*mlfs.__all__, *(f"plots.{name}" for name in mlfs.plots.__all__)]
    return {
        "parameters": {name: parameters_of(name) for name in names},
        "attributes": {
            name: sorted(documented(found) | set(earlier.get(name, [])))
            for name, found in objects().items()
        },
        "flags": {command: flags_of(command) for command in COMMANDS},
        "numbers": {name: call() for name, call in CALLS.items()},
    }


if __name__ == "__main__":
    RECORD.write_text(json.dumps(record()) + "\n")

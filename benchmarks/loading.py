"""Reading ARFF, against liac-arff."""

from functools import partial
from pathlib import Path

import arff

import mlfs
from benchmarks.timing import print_ratio, seconds
from mlfs.io.grouping import discover


def run(folder: Path) -> None:
    for name in "scene", "genbase", "bibtex":
        path = discover(folder)[name]
        form = arff.LOD if name == "bibtex" else arff.DENSE

        def by_liac(path: Path = path, form: int = form) -> None:
            for file in path.glob("*.arff"):
                arff.loads(file.read_text(encoding="utf-8"), encode_nominal=True, return_type=form)

        print_ratio(
            f"loading {name}, against liac-arff",
            seconds(partial(mlfs.load, path)),
            seconds(by_liac),
            "1x",
        )

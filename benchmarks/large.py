"""Time and memory of one WFRFS comparison on each of the field's largest shapes."""

import time
from pathlib import Path

import mlfs
from benchmarks.shapes import SHAPES, Shape, texts
from benchmarks.timing import print_alone


def comparison(shape: Shape) -> dict[str, float]:
    data, started = mlfs.load(*texts(shape)), time.perf_counter()
    timings = mlfs.compare([data], ["wfrfs"]).timings
    return {
        "in all": time.perf_counter() - started,
        "selection": timings["select_seconds"].sum(),
        "curves": timings["evaluate_seconds"].sum(),
    }


def run(_: Path) -> None:
    for title, shape in SHAPES.items():
        print_alone(f"A WFRFS comparison on {title}", comparison, shape)

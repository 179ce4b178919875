"""One WFRFS comparison on each of the field's largest shapes, against the release."""

import pickle
import tempfile
from pathlib import Path

from benchmarks.release import print_against_release
from benchmarks.shapes import SHAPES, texts


def run(_: Path) -> None:
    for title, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "set.pickle")
            path.write_bytes(pickle.dumps(texts(shape)))
            print_against_release(
                f"A WFRFS comparison on {title}",
                f"import pickle\ndata = mlfs.load(*pickle.load(open({str(path)!r}, 'rb')))",
                "mlfs.compare([data], ['wfrfs'])",
                "4x",
            )

"""Speed and memory: python -m benchmarks.run DATA_FOLDER [PART...]. Run it on a quiet machine."""

import argparse
import logging
import os
import tempfile
from functools import partial
from pathlib import Path

import joblib
import numpy as np
from scipy import sparse

import mlfs
from benchmarks.baselines import numpy_mfnmi, refit_at_every_k
from benchmarks.timing import print_alone, print_ratio, seconds
from mlfs.data.dataset import Dataset, Feature, Rows
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.protocols import view_of
from mlfs.information.diagnostics import BinnedData
from mlfs.io.grouping import discover
from mlfs.locations import APP_FOLDER

SOCIAL_K = 209
COUNTING_METHODS = ("lrfs", "fimf", "igmf", "grro", "mdmr", "br-mi", "lp-mi")


def fit_time(method: str, rows: Rows, k: int | None = None) -> float:
    selector = mlfs.make_selector(method, n_features_to_select=k)
    return seconds(lambda: selector.fit(rows.X, rows.Y))


def curves_time(data: Dataset, protocol: str, k: int | None = None) -> float:
    train, test = mlfs.split(data)
    ranking = mlfs.WFRFS(k).fit_rows(train).selected_
    ks = np.arange(1, len(ranking) + 1)
    return seconds(lambda: curve_of(train, test, ranking, ks, protocol, threads=joblib.cpu_count()))


def selection(folder: Path) -> None:
    from fast_select import mRMR

    social = mlfs.load(discover(folder)["social"])
    binning, rows = BinnedData(social).binning, social.train
    codes = np.column_stack([binning.codes(rows.column(j), j) for j in range(social.n_features)])
    label = rows.Y[:, rows.Y.sum(axis=0).argmax()]
    mRMR(2, backend="cpu").fit(np.ascontiguousarray(codes[:, :9]), label)  # Compiles its kernels.
    rival = seconds(lambda: mRMR(SOCIAL_K, backend="cpu").fit(codes, label))
    times = {
        method: fit_time(method, rows) for method in ("wfrfs", "d2f", "pmu", *COUNTING_METHODS)
    }
    for method, target in ("wfrfs", "40x"), ("d2f", "4x"), ("pmu", "4x"):
        print_ratio(f"{method} on social, against fast-select's mRMR", times[method], rival, target)
    for method in COUNTING_METHODS:
        print_ratio(f"{method} on social, against d2f", times[method], times["d2f"], "0.5x")
    yeast = mlfs.load(discover(folder)["yeast"]).train
    picks: list[list[int]] = []
    plain = seconds(lambda: picks.append(numpy_mfnmi(yeast.values, yeast.Y, 20)))
    assert picks[0] == mlfs.MFNMIMean(20).fit_rows(yeast).selected_.tolist()
    print_ratio(
        "mfnmi-mean on yeast, against plain NumPy", fit_time("mfnmi-mean", yeast), plain, "10x"
    )


def curves(folder: Path) -> None:
    for name, protocol, target in ("scene", "standard", "8x"), ("social", "paper", "20x"):
        data = mlfs.load(discover(folder)[name])
        view = view_of(*mlfs.split(data), mlfs.WFRFS().fit_rows(data.train).selected_, protocol)
        rival = seconds(partial(refit_at_every_k, view, data.train.Y))
        print_ratio(
            f"curves on {name}, {protocol}, against refits",
            curves_time(data, protocol),
            rival,
            target,
        )


def loading(folder: Path) -> None:
    import arff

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


def stepping(folder: Path) -> None:
    from streamlit.testing.v1 import AppTest

    logging.disable(logging.WARNING)
    os.environ["MLFS_DATA"] = str(folder)

    def step_time(name: str) -> float:
        app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120).run()
        app.session_state["data"] = name
        last = int(app.switch_page("pages/step.py").run().slider(key="step").max)
        steps = iter(np.random.default_rng(0).integers(1, last, 99).tolist())
        taken = seconds(lambda: app.slider(key="step").set_value(next(steps)).run())
        assert app.selectbox(key="data").value == name and not app.exception
        return taken

    teaching = step_time("teaching")
    for name in "social", "medical", "bibtex":
        print_ratio(
            f"a step on {name}, against the teaching set", step_time(name), teaching, "0.5x"
        )


def _select_and_score(
    path: Path, protocol: str, rows: int = 1, features: int = 1
) -> dict[str, float]:
    data, k = mlfs.load(path), SOCIAL_K if path.name == "social" else None
    if rows * features > 1:
        train, test = (_enlarged(part, rows, features) for part in mlfs.split(data))
        data = Dataset(data.name, train, test, data.label_names)
    return {"selection": fit_time("wfrfs", data.train, k), "curves": curves_time(data, protocol, k)}


def _enlarged(part: Rows, rows: int, features: int) -> Rows:
    """Copies of the rows; further features are copies in shuffled row order."""
    random = np.random.default_rng(0)
    blocks = [part.values, *(random.permutation(part.values) for _ in range(features - 1))]
    values = np.tile(np.hstack(blocks), (rows, 1))
    return Rows(
        values, np.tile(part.Y, (rows, 1)), tuple(Feature(f"x{j}") for j in range(values.shape[1]))
    )


def _mfnmi(path: Path) -> dict[str, float]:
    return {"selection": fit_time("mfnmi-mean", mlfs.load(path).train)}


def _wide_text(path: Path) -> dict[str, float]:
    return {
        "loading": seconds(partial(mlfs.load, path)),
        "100 picks": fit_time("wfrfs", mlfs.load(path).train, 100),
    }


def memory(folder: Path) -> None:
    sets = discover(folder)
    print_alone("WFRFS and curves on bibtex", _select_and_score, sets["bibtex"], "standard")
    for title, rows, features in ("social", 1, 1), ("10 x rows", 10, 1), ("10 x features", 1, 10):
        print_alone(
            f"WFRFS and curves, k = 209, {title}",
            _select_and_score,
            sets["social"],
            "paper",
            rows,
            features,
        )
    for name in "scene", "social":
        print_alone(f"mfnmi-mean on {name}", _mfnmi, sets[name])
    X = sparse.random_array((6000, 47_000), density=0.002, rng=0)
    Y = np.random.default_rng(0).random((6000, 101)) < 0.03
    with tempfile.TemporaryDirectory() as scratch:
        mlfs.save(mlfs.load(X, Y), scratch)
        print_alone("6,000 x 47,000 sparse ARFF, 101 labels", _wide_text, Path(scratch))


# Stepping is last because Streamlit takes over __main__, which new processes need.
PARTS = {part.__name__: part for part in (selection, curves, loading, memory, stepping)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds social, scene, yeast, medical, genbase, bibtex"
    )
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    options = parser.parse_args()
    for name in sorted(options.parts or PARTS, key=list(PARTS).index):
        PARTS[name](options.folder)

"""Every kernel on seeded awkward input: python awkward_inputs.py N_CASES [METHOD...].

Numba reads its settings once, so test_bounds.py runs this in processes of their own.
"""

import sys
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import mlfs
from mlfs.compute.kernels import Kernel, interpreted, kernel
from mlfs.compute.lanes import LANES, load, total
from mlfs.data.dataset import Rows
from mlfs.data.feature import Feature
from mlfs.errors import MethodError
from mlfs.evaluation import curves
from mlfs.evaluation.classifiers.svm import counts
from mlfs.evaluation.curves import curve_of, filled_in, rough_ks
from mlfs.evaluation.floor import floor_of
from mlfs.evaluation.metrics import row_totals
from mlfs.information import column_layout, measures, packed
from mlfs.information.known import signs_of
from mlfs.selection.registry import METHODS

LARGEST = np.finfo(float).max
# Around the edges of a set of lanes, of a word of bits, and of the ten neighbours.
SIZES = [17, 65, 2, 11, 64, 3, 16, 10, 33, 130]
COLUMNS = {
    "wide": lambda random, n: random.uniform(-1, 1, n) * LARGEST,
    "ends": lambda random, n: random.choice([-LARGEST, 0, 1, LARGEST], n),
    "huge": lambda random, n: random.uniform(0.5, 1, n) * LARGEST,
    "subnormal": lambda random, n: random.integers(-3, 4, n) * 5e-324,
    "any size": lambda random, n: random.normal(size=n) * 10.0 ** random.integers(-300, 300, n),
    "last bit": lambda random, n: 1 + random.integers(2, size=n) * 2.0**-52,
    "constant": lambda random, n: np.full(n, random.choice([0, -7, LARGEST])),
    "missing": lambda random, n: np.full(n, np.nan),
    "bits": lambda random, n: random.random(n) < 0.4,
    "rare": lambda random, n: (random.random(n) < 0.05) * random.integers(1, 4, n),
    "numbers": lambda random, n: random.normal(size=n),
    "nominal": lambda random, n: random.integers(4, size=n),
}


def awkward_rows(seed):
    """Training and test rows. Some hold only whole numbers, which are searched in 16 bits."""
    random, n_train = np.random.default_rng(seed), SIZES[seed % len(SIZES)]
    n = n_train + random.choice([1, 2, 17])
    kinds = ["bits", "rare", "nominal"] if seed % 3 == 1 else list(COLUMNS)
    kinds = random.choice(kinds, [6, 3, 1, 19][seed % 4])
    X = np.column_stack([COLUMNS[kind](random, n) for kind in kinds]).astype(float)
    X[random.random(X.shape) < random.choice([0, 0, 0.3], len(kinds)) * (seed % 3 != 1)] = np.nan
    n_labels = random.choice([1, 3, 18]) if seed > 1 else 3
    Y = (random.random((n, n_labels)) < np.resize([0.5, 0, 0.2, 1], n_labels)).astype(np.int8)
    if seed % 2:
        Y = np.where(random.random(Y.shape) < np.resize([0.2, 0.9, 0, 1, 0], n_labels), np.nan, Y)
    categories = {"nominal": tuple("abcd")}
    features = tuple(Feature(f"x{j}", categories.get(kind)) for j, kind in enumerate(kinds))
    rows = Rows(sparse.csr_array(X) if random.random() < 0.5 else X, Y, features)
    return rows.take(np.arange(n_train)), rows.take(np.arange(n_train, n))


def check_selectors(train, seed, names):
    """Each method picks every feature once, and kernels count as NumPy does."""
    n_features, plain_cells = len(train.features), column_layout.MOST_PLAIN_CELLS
    measures.are_rare = lambda _: seed % 3 == 1
    for name in names:
        scores = []
        for cells in [-1, plain_cells] if name == "pmu" else [-1]:
            column_layout.MOST_PLAIN_CELLS = packed.MOST_PLAIN_CELLS = cells
            try:
                selector = mlfs.make_selector(name, n_features_to_select=n_features).fit_rows(train)
            except MethodError as error:
                # Pruning may leave no rows. No other method may refuse known labels.
                assert np.isnan(train.Y).any() or name.startswith("ppt"), error
                continue
            assert sorted(selector.selected_) == list(range(n_features)), name
            assert not np.isnan(selector.selected_scores_).any(), name
            scores.append(selector.selected_scores_)
        assert not scores or np.allclose(scores[0], scores[-1]), name
    column_layout.MOST_PLAIN_CELLS = packed.MOST_PLAIN_CELLS = plain_cells


def check_curves(train, test, seed):
    """Scores lie in their range, and are the same however the curve is put together."""
    counts.MOST_COLUMNS_ON_A_PATH = 0 if seed % 4 == 1 else 99
    ranking, protocol = np.arange(len(train.features)), "paper" if seed % 5 == 4 else "standard"
    given, ks = (train, test, ranking), ranking + 1
    whole = curve_of(*given, ks, protocol)
    *_, filled = filled_in(curve_of(*given, rough_ks(ks), protocol), *given, ks, protocol)
    np.testing.assert_equal(vars(filled), vars(whole))
    floor = floor_of(test.Y, protocol)
    for name, values in whole.metrics.items():
        most = test.Y.shape[1] if name == "coverage" else 1
        for found in values, floor.metrics[name]:
            assert not ((found < 0) | (found > most + 1e-12)).any(), name
        assert (np.isnan(values) == np.isnan(floor.metrics[name])).all(), name
    truth = signs_of(test.Y)
    assert row_totals(truth, truth < 0, truth * np.nan)[0] == np.count_nonzero(truth)


@kernel
def total_from(values, first):
    return total(load(values, first))


def all_kernels():
    root = Path(mlfs.__file__).parent
    for path in root.rglob("*.py"):
        if b"kernel\ndef " in path.read_bytes().replace(b"\r", b""):
            module = import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
            yield from (it for it in vars(module).values() if type(it) is Kernel)


def kernels_reached():
    def with_callees(kernel):
        named = kernel._globals_named().values()
        return {kernel}.union(*(with_callees(it) for it in named if isinstance(it, Kernel)))

    called = [kernel for kernel in all_kernels() if "compiled" in vars(kernel)]
    return set().union(*map(with_callees, called))


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    # Input this small would be left to Python.
    curves.interpreted = packed.interpreted = lambda _: interpreted(False)
    for seed in range(int(sys.argv[1])):
        print("case", seed, flush=True)
        train, test = awkward_rows(seed)
        check_selectors(train, seed, sys.argv[2:] or METHODS)
        check_curves(train, test, seed)
    with pytest.raises(IndexError):
        total_from(np.zeros(LANES), 1)
    missed = {kernel.__name__ for kernel in set(all_kernels()) - kernels_reached()}
    assert not missed, f"No case reaches {missed}."

"""`compare`: a study made and run in one call."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlfs.evaluation.classifiers.refitted import DEFAULT_CLASSIFIER
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study.results import Results
from mlfs.study.runner import Progress
from mlfs.study.settings import Settings
from mlfs.study.study import Study


def compare(
    datasets: Any,
    methods: Any = PAPER_METHODS,
    protocol: str = "standard",
    *,
    max_k: int | float | None = None,
    min_k: int | float = 1,
    folds: Any = None,
    repeats: int = 1,
    test_size: int | float | None = None,
    sample: int | None = None,
    split_copies: bool = False,
    seed: int = 0,
    classifier: Any = DEFAULT_CLASSIFIER,
    n_bins: int = 3,
    strategy: str = "width",
    baseline: bool = True,
    store: str | Path | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Callable[[Progress], None] | None = None,
    errors: str = "record",
) -> Results:
    """Rank features with each method on each data set, and score the first k for every k.

    Parameters
    ----------
    datasets : `Dataset`s, or the paths and names that `load` takes
    methods : names such as "d2f", "mifs:gamma=10" or "mifs:tuned", selectors, `Tuned` methods,
        sweeps or `Ranking`s; as a list, or as a dictionary by the names to use
    protocol : "standard" or "paper"
    max_k, min_k : the range of k, each a count or a share of the features. By default k runs
        from 1 to a fifth of the features.
    folds : cross-validate over all rows, with so many folds or with a scikit-learn splitter. By
        default the given split is used, or else a third of the rows is held out. Splits keep
        the `groups` and the `time` order that the data was loaded with.
    repeats : so many splits of all rows or, with `folds`, so many rounds of them
    test_size : the share, or the count, of all rows to hold out
    sample : use a seeded sample of at most so many rows of each data set
    split_copies : let repeated rows fall on both sides of a split, which flatters the scores
    seed : for splits, and for methods that draw random numbers
    classifier : "svm-mlknn", "chain", "powerset", or a multi-label scikit-learn classifier
    n_bins, strategy : the binning of the methods that do not set their own
    baseline : also score all features, as a reference
    store : a folder in which finished cells are saved, and looked up
    n_jobs : cells to run at once; -1 is one per core
    scheduler : the address of a Dask scheduler to run the cells on
    progress : called after each cell
    errors : "record" lists a method that fails in `failures` and goes on; "raise" stops there,
        with the traceback

    >>> results = compare(["teaching"], ["wfrfs", "d2f"], max_k=3)
    >>> results.curves.columns.tolist()
    ['dataset', 'method', 'fold', 'k', 'metric', 'value']
    """
    settings = Settings(
        protocol=protocol,
        max_k=max_k,
        min_k=min_k,
        folds=folds,
        seed=seed,
        classifier=classifier,
        n_bins=n_bins,
        strategy=strategy,
        repeats=repeats,
        test_size=test_size,
        sample=sample,
        baseline=bool(baseline),
        split_copies=split_copies,
    )
    study = Study.of(datasets, methods, settings)
    return study.run(
        store=store, n_jobs=n_jobs, scheduler=scheduler, progress=progress, errors=errors
    )

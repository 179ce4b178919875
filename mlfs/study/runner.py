"""The grid of data sets x methods x folds: planned, looked up in the store, and run."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, MethodError, listed
from mlfs.evaluation.classifiers.refitted import DEFAULT_CLASSIFIER
from mlfs.evaluation.curves import curve_of
from mlfs.evaluation.splits import held_out_rows, split_at
from mlfs.io.loading import load
from mlfs.selection.registry import PAPER_METHODS
from mlfs.study.entrants import Entrant, entrants_of, identity_of, rank
from mlfs.study.results import ALL_FEATURES, CellId, Results
from mlfs.study.settings import Settings
from mlfs.study.store import Cell, Store

# Raise this when a fix changes any computed number, so that saved cells are not served stale.
REVISION = 1


@dataclass(frozen=True)
class Progress:
    """`done` includes the `reused` cells. `seconds_left` is None until there is a basis for it."""

    done: int
    total: int
    reused: int
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.done} of {self.total} done"
        text += f" ({self.reused} saved earlier)" if self.reused else ""
        if self.seconds_left is None or self.done == self.total:
            return text
        minutes, seconds = divmod(round(self.seconds_left), 60)
        return f"{text}, about {minutes}:{seconds:02d} left"


@dataclass(frozen=True, eq=False)
class _Task:
    id: CellId
    data: Dataset
    test_rows: Array | None
    prepared: Any
    ks: Array
    settings: Settings

    @property
    def cost(self) -> float:
        """Proportional to the work, near enough to estimate the time left."""
        return float(self.data.n_rows * self.ks[-1] * (10 + self.data.n_labels))

    @property
    def key(self) -> dict[str, Any] | None:
        """Everything that decides the cell; None if a user's code does, as that can change."""
        is_baseline = self.id.method == ALL_FEATURES
        method = ALL_FEATURES if is_baseline else identity_of(self.prepared)
        if method is None or not isinstance(self.settings.classifier, str):
            return None
        rows = self.test_rows
        return {
            "revision": REVISION,
            "data": self.data.checksum,
            "test_rows": "given"
            if rows is None
            else hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest(),
            "method": method,
            "k": self.ks.tolist(),
            "protocol": self.settings.protocol,
            "classifier": self.settings.classifier,
        }


class Experiment:
    """A comparison that can be watched, and cancelled, from another thread."""

    def __init__(
        self, datasets: Sequence[Dataset], methods: Any, settings: Settings, baseline: bool = True
    ) -> None:
        self.datasets, self.settings = list(datasets), settings
        self.entrants = entrants_of(methods)
        self._baseline = baseline
        self._cells: dict[CellId, Cell] = {}
        self._cancelled = Event()
        self._check()
        total = len(datasets) * (len(self.entrants) + baseline) * (settings.folds or 1)
        self.progress = Progress(0, total, 0, None)

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """Start no more cells. Those under way still finish and are kept."""
        self._cancelled.set()

    def results(self) -> Results:
        """What is finished so far."""
        return Results(self.datasets, self.entrants, self.settings, dict(self._cells))

    def run(
        self,
        store: Store | None = None,
        n_jobs: int = -1,
        scheduler: str | None = None,
        report: Callable[[Progress], None] | None = None,
    ) -> Results:
        if n_jobs == 0:
            raise InputError("n_jobs cannot be 0. Give a count, or -1 for one per core.")
        pending = {task.id: task for task in self._tasks() if not self._reuse(task, store)}
        reused, started = len(self._cells), time.monotonic()
        work = work_left = sum(task.cost for task in pending.values())

        def announce(seconds_left: float | None) -> None:
            self.progress = Progress(len(self._cells), self.progress.total, reused, seconds_left)
            if report:
                report(self.progress)

        announce(None)
        for cell_id, cell in self._compute(list(pending.values()), n_jobs, scheduler):
            task = pending[cell_id]
            if store and cell.curve and (key := task.key):
                store.save(key, cell)
            self._cells[cell_id] = cell
            work_left -= task.cost
            announce((time.monotonic() - started) * work_left / (work - work_left))
        return self.results()

    def _check(self) -> None:
        names = Counter(data.name for data in self.datasets)
        if not names:
            raise InputError("Choose at least one data set.")
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(
                f"Two data sets are both called {listed(twice)}. Rename one with "
                "--for DATA name NEW (name= in Python's load)."
            )
        for entrant in self.entrants:
            if entrant.name == ALL_FEATURES:
                raise InputError(f"The name {ALL_FEATURES} is the reference line's. Use another.")
            if isinstance(entrant.method, Ranking):
                entrant.method.check_against(self.datasets)
        for data in self.datasets:
            self.settings.ks_for(data)

    def _tasks(self) -> Iterator[_Task]:
        settings = self.settings
        for data in self.datasets:
            ks, every = settings.ks_for(data), np.arange(data.n_features)
            folds = list(enumerate(held_out_rows(data, settings.folds, settings.seed)))
            for entrant in self.entrants:
                for fold, rows in folds:
                    cell_id = CellId(data.name, entrant.name, fold)
                    yield _Task(
                        cell_id, data, rows, _prepare(entrant, data, settings, fold), ks, settings
                    )
            for fold, rows in folds if self._baseline else []:
                cell_id = CellId(data.name, ALL_FEATURES, fold)
                yield _Task(cell_id, data, rows, every, every[-1:] + 1, settings)

    def _reuse(self, task: _Task, store: Store | None) -> bool:
        if isinstance(task.prepared, MethodError):
            return False
        cell = store.load(key) if store and (key := task.key) else None
        if cell:
            self._cells[task.id] = cell
        return cell is not None

    def _compute(
        self, tasks: list[_Task], n_jobs: int, scheduler: str | None
    ) -> Iterable[tuple[CellId, Cell]]:
        if not tasks:
            return
        threads = 1 if scheduler else max(1, joblib.effective_n_jobs(n_jobs) // len(tasks))
        cancelled = None if scheduler else self._cancelled
        calls = (joblib.delayed(_run)(task, threads, cancelled) for task in tasks)
        with _backend(scheduler):
            parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
            yield from filter(None, parallel(calls))


def _prepare(entrant: Entrant, data: Dataset, settings: Settings, fold: int) -> Any:
    try:
        return entrant.prepared(data, settings, fold)
    except MethodError as error:
        return error


def _run(task: _Task, threads: int, cancelled: Event | None) -> tuple[CellId, Cell] | None:
    if cancelled and cancelled.is_set():
        return None
    settings = task.settings
    train, test = split_at(task.data, task.test_rows)
    try:
        if isinstance(task.prepared, MethodError):
            raise task.prepared
        ranking = rank(task.prepared, train, int(task.ks[-1]))
        curve = curve_of(
            train, test, ranking, task.ks, settings.protocol, settings.classifier, threads
        )
    except InputError as error:
        return task.id, Cell(failure=str(error))
    except Exception as error:  # Selectors and classifiers may be anyone's code.
        return task.id, Cell(failure=f"{type(error).__name__}: {error}")
    return task.id, Cell(ranking, curve)


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        # Cells run side by side, and the order of a sum must not depend on BLAS's threads.
        with threadpool_limits(1, "blas"), joblib.parallel_config("threading"):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask. Install with: pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client, joblib.parallel_config("dask"):
        yield


def compare(
    datasets: Any,
    methods: Any = PAPER_METHODS,
    protocol: str = "standard",
    *,
    max_k: int | float | None = None,
    min_k: int | float = 1,
    folds: int | None = None,
    seed: int = 0,
    classifier: Any = DEFAULT_CLASSIFIER,
    n_bins: int = 3,
    strategy: str = "width",
    baseline: bool = True,
    store: str | Path | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Results:
    """Rank features with each method on each data set, and score the first k for every k.

    Parameters
    ----------
    datasets : `Dataset`s, or the paths and names that `load` takes
    methods : names such as "d2f" or "mifs:gamma=10", selectors, or `Ranking`s; as a list, or as a
        dictionary by the names to use
    protocol : "standard" or "paper"
    max_k, min_k : the range of k, each a count or a share of the features. By default k runs
        from 1 to a fifth of the features.
    folds : cross-validate over all rows. By default the given split is used, or else a third of
        the rows is held out.
    seed : for splits, and for methods that draw random numbers
    classifier : "svm-mlknn", "chain", "powerset", or a multi-label scikit-learn classifier
    n_bins, strategy : the binning of the named methods that do not set their own
    baseline : also score all features, as a reference
    store : a folder in which finished cells are saved, and looked up
    n_jobs : cells to run at once; -1 is one per core
    scheduler : the address of a Dask scheduler to run the cells on
    progress : called after each cell

    >>> results = compare(["teaching"], ["wfrfs", "d2f"], max_k=3)
    >>> results.curves.columns.tolist()
    ['dataset', 'method', 'fold', 'k', 'metric', 'value']
    """
    given = [datasets] if isinstance(datasets, Dataset | str | Path) else datasets
    loaded = [data if isinstance(data, Dataset) else load(data) for data in given]
    settings = Settings(protocol, max_k, min_k, folds, seed, classifier, n_bins, strategy)
    experiment = Experiment(loaded, methods, settings, baseline)
    return experiment.run(
        None if store is None else Store(Path(store)), n_jobs, scheduler, progress
    )

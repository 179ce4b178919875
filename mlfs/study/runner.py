"""Runs a study's cells: from the store where it can, else on threads or on a cluster."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import Any

import joblib
import numpy as np

from mlfs.compute.threads import one_blas_thread
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.floor import floor_of
from mlfs.progress import (
    Cancelled,
    Watcher,
    advance,
    seconds_left,
    tracked,
    watching,
    with_time_left,
)
from mlfs.study.cells import NO_FEATURES, Cell, CellId
from mlfs.study.results import Results
from mlfs.study.splitting import Splitting, splitting_of
from mlfs.study.store import Store
from mlfs.study.study_facts import StudyFacts
from mlfs.study.tasks import Task, tasks_of

ERRORS = ("record", "raise")
# A curve that is quicker than this is not worth a draft.
_SECONDS_FOR_A_DRAFT = 2


@dataclass(frozen=True)
class Progress:
    """`done` includes the `reused` cells. `seconds_left` is None until there is a basis for it.

    `share` is the part of the work that is done, which also moves within a cell. `drafts` counts
    the coarse curves so far.
    """

    done: int
    total: int
    reused: int
    seconds_left: float | None
    share: float = 0.0
    drafts: int = 0

    def __str__(self) -> str:
        if not self.total:
            return "Splitting the rows"
        text = f"{self.done} of {self.total} done"
        text += f" ({self.reused} saved earlier)" if self.reused else ""
        return with_time_left(text, self.seconds_left if self.done < self.total else None)


class Runner:
    """A study under way, which can be watched, and cancelled, from another thread."""

    def __init__(self, study: StudyFacts) -> None:
        self.study = study
        self._cancelled = Event()
        self._cells: dict[CellId, Cell] = {}
        self._splittings: dict[str, Splitting] = {}
        self._floors: dict[CellId, Cell] = {}
        self._pending: dict[CellId, Task] = {}
        self._saved: dict[CellId, Cell] = {}
        self._drafts: dict[CellId, Cell] = {}
        self._shares: dict[CellId, float] = {}
        self._total = self._reused = self._n_drafts = 0
        self._work = 0.0
        self._started = time.monotonic()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """Stop, also within the cells under way. Finished cells are kept."""
        self._cancelled.set()

    @property
    def progress(self) -> Progress:
        done, shares = len(self._cells), dict(self._shares)
        worked = sum(self._pending[id].estimate.seconds * share for id, share in shares.items())
        share = min(worked / self._work, 1) if self._work else done / max(self._total, 1)
        left = seconds_left(time.monotonic() - self._started, share) if self._work else None
        return Progress(done, self._total, self._reused, left, share, self._n_drafts)

    def results(self) -> Results:
        """What is finished so far."""
        cells, splittings = self._cells | self._floors, dict(self._splittings)
        return Results(self.study, cells, splittings, _drafts=dict(self._drafts))

    def run(
        self,
        store: Store | None = None,
        n_jobs: int = -1,
        scheduler: str | None = None,
        report: Callable[[Progress], None] | None = None,
        errors: str = "record",
        before_cell: Callable[[], None] = lambda: None,
        drafts: bool = False,
    ) -> Results:
        """`report` is called before the first cell and after each.

        `before_cell` is called in the thread that is about to compute one, and may hold it up.
        With `drafts`, slow curves are first computed at a few values of k and then filled in,
        which takes a little longer in all. `report` is then also called at each of those steps,
        from any thread.
        """
        if n_jobs == 0:
            raise InputError("n_jobs cannot be 0. Give a count, or -1 for one per core.")
        if errors not in ERRORS:
            raise InputError(f"`errors=` is one of {listed(ERRORS)}, not {quoted(errors)}.")
        report = report or (lambda _: None)
        with suppress(Cancelled), watching(self._watcher(None)):
            self._plan(store)
        report(self.progress)
        # With few cells, each gets every core, so that none idles while the longest finishes.
        cores = joblib.effective_n_jobs(n_jobs)
        threads = cores if len(self._pending) <= 4 * cores and not scheduler else 1

        def show(id: CellId, draft: Cell) -> None:
            if draft.curve:
                self._drafts[id] = draft
                self._n_drafts += 1
                report(self.progress)

        def call(task: Task, is_rough: bool = False) -> Any:
            start = self._saved.get(task.id) or self._drafts.get(task.id)
            compute = partial(task.compute, threads, errors, start, is_rough)
            if scheduler:
                return joblib.delayed(_run)(task.id, compute)
            compute = partial(compute, partial(show, task.id))
            return joblib.delayed(_run)(task.id, compute, self._watcher(task.id), before_cell)

        try:
            slow = filter(self._is_worth_a_draft, self._pending.values()) if drafts else ()
            for id, cell in self._each([call(task, True) for task in slow], n_jobs, scheduler):
                show(id, cell)
            # A first split of every curve is its draft, so those go before the other splits.
            tasks = sorted(self._pending.values(), key=lambda task: drafts and task.id.fold > 0)
            for id, cell in self._each([*map(call, tasks)], n_jobs, scheduler):
                if store and cell.curve and (key := self._pending[id].key):
                    store.save(key, cell)
                self._finish(self._pending[id], cell, is_reused=id in self._saved)
                self._shares[id] = 1
                report(self.progress)
        except BaseException:
            # Or the other threads would go on after Ctrl-C.
            self.cancel()
            raise
        finally:
            if store:
                store.trim()
        return self.results()

    def _plan(self, store: Store | None) -> None:
        study, tasks = self.study, list[Task]()
        for given in (study.rows(facts.name) for facts in study.facts):
            data = without_keys(given)
            splits, Y = study.settings.splits_for(data), data.all_rows().Y
            self._splittings[data.name] = splitting_of(given, data, splits, study.settings)
            tasks += tasks_of(study, given, data, splits)
            for fold, split in enumerate(tracked(splits, len(splits))):
                floor = floor_of(Y[split.test], study.settings.protocol)
                self._floors[CellId(data.name, NO_FEATURES, fold)] = Cell(np.arange(0), floor)
        self._total = len(tasks)
        for task in tasks:
            saved = store.load(task.key, task.context.ks) if store and task.key else None
            if saved and not saved.lacking:
                self._finish(task, saved, is_reused=True)
            else:
                self._pending[task.id] = task
                self._saved |= {task.id: saved} if saved else {}
        self._work = sum(task.estimate.seconds for task in self._pending.values())
        self._started = time.monotonic()

    def _is_worth_a_draft(self, task: Task) -> bool:
        is_slow = task.estimate.scoring > _SECONDS_FOR_A_DRAFT and len(task.context.ks) > 1
        return is_slow and task.id.fold == 0 and task.id not in self._saved

    def _finish(self, task: Task, cell: Cell, is_reused: bool) -> None:
        if cell.ranking is not None:
            # Results count features as the user's data set does.
            cell = replace(cell, ranking=task.context.candidates[cell.ranking])
        self._cells[task.id] = cell
        self._drafts.pop(task.id, None)
        self._reused += is_reused

    def _watcher(self, id: CellId | None) -> Watcher:
        def watch(share: float) -> None:
            if self.is_cancelled:
                raise Cancelled
            if id:
                self._shares[id] = max(share, self._shares.get(id, 0))

        return watch

    def _each(
        self, calls: list[Any], n_jobs: int, scheduler: str | None
    ) -> Iterable[tuple[CellId, Cell]]:
        if calls and not self.is_cancelled:
            with _backend(scheduler):
                parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
                yield from filter(None, parallel(calls))


def _run(
    id: CellId,
    compute: Callable[[], Cell],
    watcher: Watcher | None = None,
    before_cell: Callable[[], None] = lambda: None,
) -> tuple[CellId, Cell] | None:
    # The order of a sum must not depend on BLAS's threads.
    with suppress(Cancelled), watching(watcher), one_blas_thread():
        advance(0)
        before_cell()
        return id, compute()
    return None


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        with joblib.parallel_config("threading"):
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

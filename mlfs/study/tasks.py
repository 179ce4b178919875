"""The work of one cell: what decides it, how long it may take, and computing it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.data.dataset import Dataset, Rows
from mlfs.errors import InputError, MethodError
from mlfs.evaluation.curves import curve_of, filled_in, rough_ks
from mlfs.evaluation.repeated_rows import copies_of
from mlfs.evaluation.splits import Split, splits_of
from mlfs.progress import stage
from mlfs.selection.method import Context, Method, Picks
from mlfs.study.cell_time import CellTime, cell_time
from mlfs.study.cells import ALL_FEATURES, Cell, CellId
from mlfs.study.settings import Settings
from mlfs.study.study_facts import StudyFacts
from mlfs.study.tuning import first_k

# Raise this when a fix changes any computed number, so that saved cells are not served stale.
REVISION = 1


class _AllFeatures(Method):
    """The reference line."""

    own_name = ALL_FEATURES

    @property
    def content(self) -> dict[str, Any]:
        return {"name": ALL_FEATURES}

    def key(self, context: Context) -> Any:
        return ALL_FEATURES

    def rank(self, train: Rows, context: Context) -> Picks:
        return Picks(np.arange(len(train.features)))


@dataclass(frozen=True, eq=False)
class Task:
    """`data` has only the features that methods choose among."""

    id: CellId
    data: Dataset
    method: Method
    split: Split
    context: Context
    keeps_copies_together: bool

    @cached_property
    def estimate(self) -> CellTime:
        method = None if self.method.name == ALL_FEATURES else self.method
        sizes = len(self.split.train), len(self.split.test)
        return cell_time(self.data, method, *sizes, self.context.ks)

    @cached_property
    def key(self) -> dict[str, Any] | None:
        """Everything but k that decides the cell; None if code does that can change unseen."""
        context, split = self.context, self.split
        try:
            method = self.method.key(context)
        except MethodError:
            return None
        if method is None or not isinstance(context.classifier, str):
            return None
        train, test = split.checksums
        if split.n_rows != self.data.n_rows or not split.is_partition:
            rows = {"train_rows": train, "test_rows": test}
        else:
            rows = {"test_rows": "given" if split.is_given else test}
        if self.method.n_trials and self.keeps_copies_together:
            # Its inner folds are not those that earlier releases made of the same rows.
            rows["inner_folds"] = "copies together"
        return {
            "revision": REVISION,
            "data": self.data.checksum,
            **rows,
            "method": method,
            "protocol": context.protocol,
            "classifier": context.classifier,
        }

    def compute(
        self,
        threads: int,
        errors: str,
        start: Cell | None = None,
        is_rough: bool = False,
        on_draft: Callable[[Cell], None] = lambda _: None,
    ) -> Cell:
        """The cell or, if `is_rough`, a draft of it at a few values of k.

        `start` is such a draft, which is filled in, or a saved cell that lacks some metrics.
        """
        try:
            if start is None:
                return self._cell(
                    rough_ks(self.context.ks) if is_rough else self.context.ks, threads
                )
            return (
                self._completed(start, threads)
                if start.lacking
                else self._filled(start, threads, on_draft)
            )
        except Exception as error:  # Selectors and classifiers may be anyone's code.
            if errors == "raise":
                error.add_note(f"In {self.id.method} on {self.id.dataset}, fold {self.id.fold}.")
                raise
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            return Cell(failure=f"{kind}{error}")

    def _cell(self, ks: Array, threads: int) -> Cell:
        context, selecting = self.context, self.estimate.selecting / self.estimate.seconds
        train, test = self.split.parts_of_set(self.data)
        started = time.perf_counter()
        with stage(0, selecting):
            picks = self.method.rank(train, context)
        ranking, ranked = first_k(picks, context.k), time.perf_counter()
        with stage(selecting, selecting + (1 - selecting) * len(ks) / len(context.ks)):
            curve = curve_of(
                train, test, ranking, ks, context.protocol, context.classifier, threads
            )
        return Cell(ranking, curve, "", picks.tuned, ranked - started, time.perf_counter() - ranked)

    def _filled(self, cell: Cell, threads: int, on_draft: Callable[[Cell], None]) -> Cell:
        assert cell.curve
        started = time.perf_counter() - cell.evaluate_seconds
        with stage(self.estimate.selecting / self.estimate.seconds, 1):
            for curve in filled_in(cell.curve, *self._scored(cell), threads):
                cell = replace(cell, curve=curve, evaluate_seconds=time.perf_counter() - started)
                on_draft(cell)
        return cell

    def _completed(self, cell: Cell, threads: int) -> Cell:
        assert cell.curve
        metrics = {
            **cell.curve.metrics,
            **curve_of(*self._scored(cell), threads, cell.lacking).metrics,
        }
        return replace(cell, curve=replace(cell.curve, metrics=metrics))

    def _scored(self, cell: Cell) -> tuple[Rows, Rows, Array, Array, str, Any]:
        assert cell.ranking is not None
        context, (train, test) = self.context, self.split.parts_of_set(self.data)
        return train, test, cell.ranking, context.ks, context.protocol, context.classifier


def tasks_of(
    study: StudyFacts, given: Dataset, data: Dataset, splits: Sequence[Split]
) -> Iterator[Task]:
    """`data` is the `given` set without the features that name rows or groups."""
    facts, settings = study.facts_of(given.name), study.settings
    entered = [(method, settings.ks_for(facts)) for method in study.methods]
    if settings.baseline:
        entered.append((_AllFeatures(), np.array([data.n_features])))
    is_tuned = any(method.n_trials for method in study.methods)
    together = is_tuned and not settings.split_copies and copies_of(data.all_rows()) is not None
    for method, ks in entered:
        for fold, split in enumerate(splits):
            context = context_of(given, facts.candidates, ks, settings, split)
            yield Task(CellId(data.name, method.name, fold), data, method, split, context, together)


def context_of(
    data: Dataset, candidates: Array, ks: Array, settings: Settings, split: Split
) -> Context:
    owner = f"The training part of {data.name}"
    return Context(
        data=data,
        candidates=candidates,
        ks=ks,
        shared=settings.binning,
        seed=settings.seed,
        seed_from=split.seed_from,
        inner_splits=partial(
            splits_of, seed=split.seed, owner=owner, split_copies=settings.split_copies
        ),
        protocol=settings.protocol,
        classifier=settings.classifier,
    )

"""`Study`: data sets, methods and settings, as one value that is known by its content."""

import os
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, count_of_features
from mlfs.errors import InputError, listed
from mlfs.io.loading import load
from mlfs.selection.method import RankingMethod
from mlfs.study.cell_time import slowest_set
from mlfs.study.cells import ALL_FEATURES, NO_FEATURES
from mlfs.study.facts import facts_of
from mlfs.study.method_list import methods_of
from mlfs.study.results import Results
from mlfs.study.runner import Progress, Runner
from mlfs.study.settings import Settings
from mlfs.study.store import Store
from mlfs.study.study_facts import StudyFacts
from mlfs.study.study_file import read_study
from mlfs.study.waits import bearable_rows, long_wait


@dataclass(frozen=True, eq=False, repr=False)
class Study(StudyFacts):
    """Everything that decides a comparison's results. Equal studies give equal results."""

    datasets: tuple[Dataset, ...]

    @classmethod
    def of(cls, datasets: Any, methods: Any, settings: Settings) -> "Study":
        """A checked study, from whatever `mlfs.compare` takes."""
        given = [datasets] if isinstance(datasets, Dataset | str | os.PathLike) else datasets
        entered = methods_of(methods)
        loaded = tuple(data if isinstance(data, Dataset) else load(data) for data in given)
        study = cls(tuple(map(facts_of, loaded)), entered, settings, loaded)
        study._check()
        return study

    @classmethod
    def read(cls, path: str | Path) -> "Study":
        """The study that a study.toml describes."""
        return read_study(Path(path), cls.of)

    def rows(self, dataset: str) -> Dataset:
        return self.datasets[self.facts.index(self.facts_of(dataset))]

    def run(
        self,
        *,
        store: str | Path | None = None,
        n_jobs: int = -1,
        scheduler: str | None = None,
        progress: Callable[[Progress], None] | None = None,
        errors: str = "record",
    ) -> Results:
        """Compute the results. `mlfs.compare` describes the arguments."""
        # These two matter before the results are there, or to a loop that never reads their notes.
        for message in filter(None, [self.cost_notice, self.unused_seed]):
            warnings.warn(message, stacklevel=2)
        saved = None if store is None else Store(Path(store))
        return Runner(self).run(saved, n_jobs, scheduler, progress, errors)

    @cached_property
    def cost_notice(self) -> str:
        """What a long wait for neighbour search will cost, and how to avoid it; or nothing."""
        return long_wait(*self._slowest)

    @property
    def suggested_sample(self) -> int:
        return bearable_rows(*self._slowest[1:])

    @cached_property
    def _slowest(self) -> tuple[str, int, float]:
        return slowest_set(self.datasets, self.methods, self.settings)

    def _check(self) -> None:
        names = Counter(data.name for data in self.datasets)
        if not names:
            raise InputError("Choose at least one data set.")
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(
                f"Two data sets are both called {listed(twice)}. Give one another `name=`."
            )
        for method in self.methods:
            if method.name in (ALL_FEATURES, NO_FEATURES):
                raise InputError(f"The name {method.name} is a reference line's. Use another.")
            if isinstance(method, RankingMethod):
                method.ranking.check_against(self.datasets)
        for data in self.datasets:
            self.settings.ks_for(data)
        widest = max(self.datasets, key=lambda data: data.n_features)
        count_of_features(self.settings.max_k, widest.n_features, widest.name)
        at = self.settings.at
        if at is not None and all(self.settings.step_at(at, d) is None for d in self.datasets):
            raise InputError(f"`at={at}` is not among the values of k. Choose one in the range.")

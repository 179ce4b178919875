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
from mlfs.selection.constancy import constancy_notice
from mlfs.selection.method import RankingMethod
from mlfs.study.cell_time import SetTime, set_time
from mlfs.study.cells import ALL_FEATURES, NO_FEATURES
from mlfs.study.facts import facts_of
from mlfs.study.method_list import methods_of, without_twins
from mlfs.study.results import Results
from mlfs.study.runner import Progress, Runner
from mlfs.study.settings import Settings
from mlfs.study.store import Store
from mlfs.study.study_facts import StudyFacts
from mlfs.study.study_file import read_study
from mlfs.study.waits import bearable_rows, long_study, long_wait


@dataclass(frozen=True, eq=False, repr=False)
class Study(StudyFacts):
    """Everything that decides a comparison's results. Equal studies give equal results."""

    datasets: tuple[Dataset, ...]
    _twin_notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, datasets: Any, methods: Any, settings: Settings) -> "Study":
        """A checked study, from whatever `mlfs.compare` takes."""
        given = [datasets] if isinstance(datasets, Dataset | str | os.PathLike) else datasets
        entered, twin_notes = without_twins(methods_of(methods), settings.binning)
        loaded = tuple(data if isinstance(data, Dataset) else load(data) for data in given)
        study = cls(tuple(map(facts_of, loaded)), entered, settings, loaded, twin_notes)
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
        # These matter before the results are there, or to a loop that never reads their notes.
        for message in filter(None, [self.cost_notice, self.unused_seed, *self._constancy]):
            warnings.warn(message, stacklevel=2)
        saved = None if store is None else Store(Path(store))
        return Runner(self).run(saved, n_jobs, scheduler, progress, errors)

    @property
    def notes(self) -> list[str]:
        return [*self._constancy, *super().notes, *self._twin_notes]

    @property
    def n_cells(self) -> int:
        return sum(time.n_cells for time in self._times)

    @property
    def seconds(self) -> float:
        """Roughly what all its cells take on one core."""
        return sum(time.seconds for time in self._times)

    @property
    def cost_notice(self) -> str:
        """What a long study will take, and what a sample would save; or nothing."""
        notices = long_study(self.n_cells, self.seconds), long_wait(*self._longest_search)
        return " ".join(filter(None, notices))

    @property
    def suggested_sample(self) -> int | None:
        """The rows to sample, if neighbour search makes the wait long."""
        return (
            bearable_rows(*self._longest_search[1:]) if long_wait(*self._longest_search) else None
        )

    @cached_property
    def _times(self) -> list[SetTime]:
        sets = zip(self.datasets, self.facts, strict=True)
        return [set_time(data, facts, self.methods, self.settings) for data, facts in sets]

    @property
    def _longest_search(self) -> tuple[str, int, float]:
        longest = max(self._times, key=lambda time: time.quadratic)
        return longest.name, longest.n_rows, longest.quadratic

    @cached_property
    def _constancy(self) -> list[str]:
        given = self.on_given_splits
        rows = ((d.name, d.train if d.name in given else d.all_rows()) for d in self.datasets)
        return [f"{name}: {notice}" for name, own in rows if (notice := constancy_notice(own))]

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
        for facts in self.facts:
            self.settings.ks_for(facts)
        widest = max(self.datasets, key=lambda data: data.n_features)
        count_of_features(self.settings.max_k, widest.n_features, widest.name)
        at = self.settings.at
        if at is not None and all(self.settings.step_at(at, d) is None for d in self.facts):
            raise InputError(f"`at={at}` is not among the values of k. Choose one in the range.")

"""`Study`: data sets, methods and settings, as one value that is known by its content."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, listed
from mlfs.evaluation.curves import COARSE_POINTS
from mlfs.io.loading import load
from mlfs.selection.method import Method, RankingMethod, plain
from mlfs.study.cell_time import slowest_set
from mlfs.study.facts import DataFacts, facts_of, has_given_split
from mlfs.study.method_list import methods_of
from mlfs.study.settings import Settings, settings_entry
from mlfs.study.waits import bearable_rows, long_wait

ALL_FEATURES = "all features"


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Everything that decides a comparison's results. Equal studies give equal results.

    In results that were opened from a folder, `datasets` holds facts in place of rows.
    """

    datasets: tuple[Any, ...]
    methods: tuple[Method, ...]
    settings: Settings

    @classmethod
    def of(cls, datasets: Any, methods: Any, settings: Settings) -> "Study":
        """A checked study, from whatever `mlfs.compare` takes."""
        given = [datasets] if isinstance(datasets, Dataset | str | os.PathLike) else datasets
        entered = methods_of(methods)
        loaded = tuple(data if isinstance(data, Dataset) else load(data) for data in given)
        study = cls(loaded, entered, settings)
        study._check()
        return study

    @classmethod
    def read(cls, path: str | Path) -> "Study":
        """The study that a study.toml describes."""
        from mlfs.study.study_file import read_study

        return read_study(path)

    def write(self, path: str | Path) -> None:
        """Save this study as a study.toml, with paths relative to that file."""
        from mlfs.study.study_file import write_study

        write_study(self, Path(path))

    def run(
        self,
        *,
        store: str | Path | None = None,
        n_jobs: int = -1,
        scheduler: str | None = None,
        progress: Callable[[Any], None] | None = None,
        errors: str = "record",
    ) -> Any:
        """Compute the `Results`. `mlfs.compare` describes the arguments."""
        from mlfs.study.comparing import run_study

        return run_study(self, store, n_jobs, scheduler, progress, errors)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Study) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Study: {len(self.methods)} methods on {len(self.datasets)} data sets>"

    @cached_property
    def fingerprint(self) -> str:
        """The same in every process. It covers the names too, since results show them."""
        content = [
            [[d.name, d.checksum, d.feature_names, d.label_names] for d in self.datasets],
            [[method.name, method.identity] for method in self.methods],
            plain(settings_entry(self.settings)),
        ]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    @cached_property
    def facts(self) -> tuple[DataFacts, ...]:
        return tuple(map(facts_of, self.datasets))

    @property
    def on_given_splits(self) -> list[str]:
        """The data sets that are tested on their own test rows."""
        given = [data.name for data in self.datasets if has_given_split(data)]
        return given if self.settings.keeps_given_splits else []

    @property
    def unused_seed(self) -> str:
        """A sentence if the seed was set, but leaves a split as it is."""
        if not (self.settings.seed and self.on_given_splits) or self._sampled:
            return ""
        seeded = [method.name for method in self.methods if method.is_seeded]
        return (
            f"The seed does not change the given split of {listed(self.on_given_splits)}"
            f"{f', only what {listed(seeded)} draws' if seeded else ''}. "
            "For a spread over splits, give `repeats=`."
        )

    @property
    def notes(self) -> list[str]:
        """What a reader of this study's results should bear in mind."""
        settings, notes = self.settings, [self.unused_seed]
        imported = [method.name for method in self.methods if method.is_imported]
        if imported and len(self.on_given_splits) < len(self.datasets):
            notes.append(
                f"{listed(imported)} was made elsewhere. If it saw rows that are test rows here, "
                "its scores are too good."
            )
        ranges = {data.name: settings.ks_for(data) for data in self.datasets}
        if coarse := [name for name, ks in ranges.items() if ks[-1] - ks[0] >= len(ks)]:
            notes.append(f"On {listed(coarse)}, k takes {COARSE_POINTS} evenly spaced values.")
        notes += [
            f"{data.name}: a seeded sample of {settings.sample:,} of its {data.n_rows:,} rows."
            for data in self._sampled
        ]
        pooled = [d.name for d in self.datasets if has_given_split(d)]
        if pooled and settings.folds is None and not settings.keeps_given_splits:
            notes.append(f"The given split of {listed(pooled)} is pooled and split anew.")
        shared = settings.binning | {"random_state": settings.seed}
        notes += [note for method in self.methods for note in method.notes(shared)]
        return [note for note in notes if note]

    @cached_property
    def cost_notice(self) -> str:
        """What a long wait for neighbour search will cost, and how to avoid it; or nothing."""
        return long_wait(*self._slowest)

    @property
    def suggested_sample(self) -> int:
        return bearable_rows(*self._slowest[1:])

    @cached_property
    def _slowest(self) -> tuple[str, int, float]:
        with_rows = [data for data in self.datasets if isinstance(data, Dataset)]
        return slowest_set(with_rows, self.methods, self.settings) if with_rows else ("", 0, 0)

    @property
    def _sampled(self) -> Sequence[Dataset]:
        return [d for d in self.datasets if d.n_rows > (self.settings.sample or d.n_rows)]

    def _check(self) -> None:
        names = Counter(data.name for data in self.datasets)
        if not names:
            raise InputError("Choose at least one data set.")
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(
                f"Two data sets are both called {listed(twice)}. Give one another `name=`."
            )
        for method in self.methods:
            if method.name == ALL_FEATURES:
                raise InputError(f"The name {ALL_FEATURES} is the reference line's. Use another.")
            if isinstance(method, RankingMethod):
                method.ranking.check_against(self.datasets)
        for data in self.datasets:
            self.settings.ks_for(data)
        at = self.settings.at
        if at is not None and all(self.settings.step_at(at, d) is None for d in self.datasets):
            raise InputError(f"`at={at}` is not among the values of k. Choose one in the range.")

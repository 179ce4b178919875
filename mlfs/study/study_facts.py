"""`StudyFacts`: what results remember of their study, which is all of it but the rows."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mlfs.atomic import write_atomically
from mlfs.data.dataset import Dataset
from mlfs.errors import InputError, listed, quoted
from mlfs.evaluation.curves import COARSE_POINTS
from mlfs.selection.method import Method, plain
from mlfs.study.facts import DataFacts, read_again
from mlfs.study.settings import Settings, settings_entry
from mlfs.study.study_file import study_text


@dataclass(frozen=True, eq=False, repr=False)
class StudyFacts:
    """It is equal to the `Study` that it tells of."""

    facts: tuple[DataFacts, ...]
    methods: tuple[Method, ...]
    settings: Settings

    def facts_of(self, dataset: str) -> DataFacts:
        by_name = {facts.name: facts for facts in self.facts}
        if dataset not in by_name:
            raise InputError(f"The results are for {listed(by_name)}, not {quoted(dataset)}.")
        return by_name[dataset]

    def rows(self, dataset: str) -> Dataset:
        """The data set itself, read again from its source, if that is unchanged."""
        return read_again(self.facts_of(dataset))

    def write(self, path: str | Path) -> None:
        """Save this study as a study.toml, with paths relative to that file."""
        if unsaved := [facts.name for facts in self.facts if facts.source is None]:
            raise InputError(
                f"{unsaved[0]} came from memory, so no path leads to it. Save it with mlfs.save "
                "and load that, or use mlfs.save_results, which keeps a copy."
            )
        write_atomically(Path(path), study_text(self, Path(path).parent).encode())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StudyFacts) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"<{kind}: {len(self.methods)} methods on {len(self.facts)} data sets>"

    @cached_property
    def fingerprint(self) -> str:
        """The same in every process. It covers the names too, since results show them."""
        content = [
            [[d.name, d.checksum, d.feature_names, d.label_names] for d in self.facts],
            [[method.name, method.identity] for method in self.methods],
            plain(settings_entry(self.settings)),
        ]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    @property
    def on_given_splits(self) -> list[str]:
        """The data sets that are tested on their own test rows."""
        given = [facts.name for facts in self.facts if facts.has_given_split]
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
        if imported and len(self.on_given_splits) < len(self.facts):
            notes.append(
                f"{listed(imported)} was made elsewhere. If it saw rows that are test rows here, "
                "its scores are too good."
            )
        ranges = {facts.name: settings.ks_for(facts) for facts in self.facts}
        if coarse := [name for name, ks in ranges.items() if ks[-1] - ks[0] >= len(ks)]:
            notes.append(f"On {listed(coarse)}, k takes {COARSE_POINTS} evenly spaced values.")
        notes += [
            f"On {facts.name}, k ends at {len(facts.candidates)}, which is all its features."
            for facts in self.facts
            if len(facts.candidates) < (settings.max_k or 0)
        ]
        notes += [
            f"{facts.name}: a seeded sample of {settings.sample:,} of its {facts.n_rows:,} rows."
            for facts in self._sampled
        ]
        pooled = [facts.name for facts in self.facts if facts.has_given_split]
        if pooled and settings.folds is None and not settings.keeps_given_splits:
            notes.append(f"The given split of {listed(pooled)} is pooled and split anew.")
        shared = settings.binning | {"random_state": settings.seed}
        notes += [note for method in self.methods for note in method.notes(shared)]
        return [note for note in notes if note]

    @property
    def _sampled(self) -> list[DataFacts]:
        return [d for d in self.facts if d.n_rows > (self.settings.sample or d.n_rows)]

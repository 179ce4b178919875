"""How a data set was split, in words and sizes, for those who read the results."""

from collections.abc import Sequence
from typing import NamedTuple

from mlfs.data.dataset import Dataset
from mlfs.evaluation.repeated_rows import copies_note
from mlfs.evaluation.splits import Split, leaks_of, sample_of
from mlfs.study.settings import Settings


class Splitting(NamedTuple):
    """`sizes` are each split's training and test rows."""

    words: str
    sizes: Sequence[Sequence[float]]
    is_given: bool = False
    notes: Sequence[str] = ()


def splitting_of(
    given: Dataset, data: Dataset, splits: Sequence[Split], settings: Settings
) -> Splitting:
    """`data` is what was split: the `given` set, with its identifiers and groups set aside."""
    found = _described(data, splits, settings)
    aside = [f"{data.name}: {note}" for note in data.notes[len(given.notes) :]]
    return found._replace(notes=[*aside, *found.notes])


def _described(data: Dataset, splits: Sequence[Split], settings: Settings) -> Splitting:
    sizes = [(len(split.train), len(split.test)) for split in splits]
    if splits[0].is_given:
        return Splitting("the given split", sizes, is_given=True)
    if settings.splitter is not None:
        kind = type(settings.splitter).__name__
        leaks = leaks_of(data.all_rows(), list(splits))
        notes = [f"On {data.name}, {kind} {leak}, so its scores may be too good." for leak in leaks]
        return Splitting(f"{_counted(len(splits), 'split')} by {kind}", sizes, notes=notes)
    keys = {"group": data.train.groups, "time": data.train.time}
    kept = " and ".join(name for name, key in keys.items() if key is not None)
    noun = "split" if settings.folds is None else "fold"
    words = _counted(settings.folds or settings.repeats, noun if kept else f"stratified {noun}")
    words += f" by {kept}" if kept else ""
    words += (
        f", repeated {settings.repeats} times" if settings.folds and settings.repeats > 1 else ""
    )
    used = data.all_rows().take(sample_of(data.n_rows, settings.sample, settings.seed))
    note = "" if settings.split_copies else copies_note(used)
    return Splitting(words, sizes, notes=[f"{data.name}: {note}"] * bool(note))


def _counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count} {noun}s"

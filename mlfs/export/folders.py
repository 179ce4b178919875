"""A results folder, which always holds one whole study."""

import json
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from mlfs.errors import InputError
from mlfs.export import folder_format_1
from mlfs.export.bundles import RECORD, STUDY, files_of_results
from mlfs.export.folder_format_1 import EARLIER
from mlfs.study.records import results_from
from mlfs.study.results import Results
from mlfs.study.study_file import moved


def save_results(results: Results, folder: str | Path, figures: str | None = None) -> None:
    """Write what `mlfs compare` writes: tables, the report, and the study.toml to run it again.

    Another study in that folder moves, whole, to its subfolder earlier/. With `figures="pdf"`,
    vector figures go to figures/. Data that came from memory is copied to data/.
    """
    folder = Path(folder)
    if kept := write_folder(folder, files_of_results(results, figures, folder)):
        warnings.warn(kept, stacklevel=2)


def load_results(folder: str | Path) -> Results:
    """The results in a folder that `save_results` or a command wrote. The data is not needed."""
    folder = Path(folder)
    folder = folder.parent if folder.name == RECORD else folder
    try:
        if (folder / RECORD).is_file():
            return results_from(json.loads((folder / RECORD).read_bytes()))
        if folder_format_1.is_format_1(folder):
            return folder_format_1.read_format_1(folder)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, SyntaxError) as error:
        raise InputError(f"The results in {folder} are damaged: {error}") from error
    hint = " Its run was stopped: give the same command again." * (folder / "store").is_dir()
    raise InputError(f"{folder} is no results folder: it has no {RECORD}.{hint}")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> str:
    """Put a study's files in place, all or none. Gives a sentence if others had to make room."""
    target = folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".incoming-", dir=folder) as temporary:
            new, old = Path(temporary, "new"), Path(temporary, "old")
            for name, content in files.items():
                target = folder / name
                if target.is_dir():
                    raise IsADirectoryError(0, "it is a folder")
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(content)
            displaced, is_worth_keeping = _displaced(folder, files)
            old = _next_free(folder / EARLIER) if is_worth_keeping else old
            # All old files leave before any new one comes, so that the two never mix.
            with ExitStack() as undo:
                for name, source, destination in _moves(displaced, files, folder, old, new):
                    target = folder / name
                    destination.parent.mkdir(parents=True, exist_ok=True)
                    source.replace(destination)
                    undo.callback(shutil.move, destination, source)
                undo.pop_all()
    except OSError as error:
        raise InputError(
            f"{target} cannot be written: {error.strerror}. The folder's results are as they were."
        ) from error
    for emptied in {(folder / name).parent for name in displaced} - {folder}:
        with suppress(OSError):
            emptied.rmdir()
    if not is_worth_keeping:
        return ""
    _follow_move(old / STUDY, folder, displaced)
    return f"The results that were in {folder} are now in {old}."


def _moves(
    displaced: list[str], files: Mapping[str, bytes], folder: Path, old: Path, new: Path
) -> Iterator[tuple[str, Path, Path]]:
    """The record leaves first and comes last: a folder that has it has everything."""
    for name in sorted(displaced, key=lambda name: name != RECORD):
        yield name, folder / name, old / name
    for name in sorted(files, key=lambda name: name == RECORD):
        yield name, new / name, folder / name


def _displaced(folder: Path, files: Mapping[str, bytes]) -> tuple[list[str], bool]:
    """The files that must leave, and whether they hold anything that the new ones do not."""
    listed, fingerprint = _contents(folder)
    names = [name for name in dict.fromkeys([*listed, *files]) if (folder / name).is_file()]
    is_same_study = fingerprint == json.loads(files[RECORD])["fingerprint"]
    is_renewed = (
        (name in listed and name in files and is_same_study)
        or (folder / name).read_bytes() == files.get(name)
        for name in names
    )
    return names, not all(is_renewed)


def _contents(folder: Path) -> tuple[list[str], str | None]:
    """The files of the study in a folder, and that study's fingerprint."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        inside = folder.resolve()
        names = [n for n in record["files"] if (folder / n).resolve().is_relative_to(inside)]
        return [RECORD, *names], record["fingerprint"]
    except (OSError, ValueError, KeyError, TypeError):
        return list(folder_format_1.FILES) * folder_format_1.is_format_1(folder), None


def _next_free(parent: Path) -> Path:
    return next(path for number in count(1) if not (path := parent / str(number)).exists())


def _follow_move(study_file: Path, folder: Path, moved_along: list[str]) -> None:
    """Its paths are relative, so a study file that moved would lead nowhere."""
    with suppress(OSError, ValueError):
        text = study_file.read_text(encoding="utf-8")
        text = moved(text, folder, study_file.parent, moved_along)
        study_file.write_text(text, encoding="utf-8")

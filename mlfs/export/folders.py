"""Writing a results folder, which always holds one whole study."""

import json
import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from mlfs.atomic import settle, write_atomically, write_folder
from mlfs.export.bundles import files_of_results
from mlfs.study import folder_format_1
from mlfs.study.folder_format_1 import EARLIER
from mlfs.study.opening import RECORD, STUDY
from mlfs.study.records import holds_all_of
from mlfs.study.results import Results
from mlfs.study.study_file import moved


def save_results(results: Results, folder: str | Path, figures: str | None = None) -> None:
    """Write what `mlfs compare` writes: tables, the report, and the study.toml to run it again.

    Other results in that folder move, whole, to its subfolder earlier/. With `figures="pdf"`,
    vector figures go to figures/. Data that came from memory is copied to data/.
    """
    folder = Path(folder)
    if kept := write_results(folder, files_of_results(results, figures, folder)):
        warnings.warn(kept, stacklevel=2)


def write_results(folder: Path, files: Mapping[str, bytes]) -> str:
    """Put a study's files in place, all or none. Gives a sentence if others had to make room."""
    settle(folder)
    old, is_superseded = _old_files(folder, files[RECORD])
    present = [name for name in dict.fromkeys([*old, *files]) if (folder / name).is_file()]
    if all(
        (name in old and name in files and is_superseded)
        or (folder / name).read_bytes() == files.get(name)
        for name in present
    ):
        write_folder(folder, files)
        return ""
    kept = next(name for n in count(1) if not (folder / (name := f"{EARLIER}/{n}")).exists())
    write_folder(folder, files, remove=present, keep_in=kept)
    # Its paths are relative, so a study file that moved would lead nowhere.
    with suppress(OSError, ValueError):
        text = (folder / kept / STUDY).read_text(encoding="utf-8")
        write_atomically(
            folder / kept / STUDY, moved(text, folder, folder / kept, present).encode()
        )
    return f"The results that were in {folder} are now in {folder / kept}."


def _old_files(folder: Path, new_record: bytes) -> tuple[list[str], bool]:
    """The files of the results in a folder, and whether the new results hold all of those."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        inside = folder.resolve()
        names = [n for n in record["files"] if (folder / n).resolve().is_relative_to(inside)]
        return [RECORD, *names], holds_all_of(json.loads(new_record), record)
    except (OSError, ValueError, KeyError, TypeError):
        return list(folder_format_1.FILES) * folder_format_1.is_format_1(folder), False

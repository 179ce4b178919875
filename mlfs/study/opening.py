"""Opening a results folder, of any release."""

import json
from contextlib import suppress
from pathlib import Path

from mlfs.atomic import settle
from mlfs.errors import InputError
from mlfs.study.folder_format_1 import is_format_1, read_format_1
from mlfs.study.records import results_from
from mlfs.study.results import Results

RECORD, STUDY, STORE = "results.json", "study.toml", "store"


def is_results_folder(folder: Path) -> bool:
    return (folder / RECORD).is_file() or is_format_1(folder) or (folder / STORE).is_dir()


def load_results(folder: str | Path) -> Results:
    """The results in a folder that `save_results` or a command wrote. The data is not needed."""
    folder = Path(folder)
    folder = folder.parent if folder.name == RECORD else folder
    if not (folder / RECORD).is_file():
        with suppress(OSError):
            settle(folder)
    try:
        if (folder / RECORD).is_file():
            return results_from(json.loads((folder / RECORD).read_bytes()))
        if is_format_1(folder):
            return read_format_1(folder)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, SyntaxError) as error:
        raise InputError(f"The results in {folder} are damaged: {error}") from error
    hint = " Its run was stopped: give the same command again." * (folder / STORE).is_dir()
    raise InputError(f"{folder} is no results folder: it has no {RECORD}.{hint}")

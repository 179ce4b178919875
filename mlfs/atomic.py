"""Files and folders that are whole or as they were, whenever the program is stopped."""

import glob
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from mlfs.errors import InputError

_DRAFT = ".incoming-"


def write_atomically(path: Path, content: bytes) -> None:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        draft.write_bytes(content)
        # The draft is gone only if another writer finished the same file and swept it away below.
        with suppress(FileNotFoundError):
            draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise type(error)(_cannot_write(path, error)) from error
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        abandoned.unlink(missing_ok=True)


def write_folder(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    remove: Iterable[str] = (),
    keep_in: str | None = None,
) -> None:
    """Put files in a folder, all or none. Its other files stay, but for those in `remove`.

    Files that leave are deleted, or moved to the new subfolder `keep_in`. All leave before any
    comes, so old and new never mix. The last of `files` leaves first and comes last, so a folder
    that has it is whole.
    """
    draft, target = _new_draft(folder), folder
    new, old = draft / "coming", draft / "leaving"
    try:
        settle(folder)
        old.mkdir(parents=True)
        for name, content in files.items():
            if (target := folder / name).is_dir():
                raise IsADirectoryError(0, "it is a folder")
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        leaving = [
            n for n in dict.fromkeys([*reversed([*files]), *remove]) if (folder / n).is_file()
        ]
        moves = [(name, folder / name, old / name) for name in leaving]
        # From this move on, `settle` goes forward and not back.
        moves.append((keep_in or "", old, folder / keep_in if keep_in else draft / "gone"))
        moves += [(name, new / name, folder / name) for name in files]
        with ExitStack() as undo:
            for name, source, destination in moves:
                target = folder / name
                _move(source, destination)
                undo.callback(shutil.move, destination, source)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"{_cannot_write(target, error)} The folder is as it was.") from error
    finally:
        with suppress(OSError):
            _settle(folder, draft)
    for emptied in {(folder / name).parent for name in leaving} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def settle(folder: Path) -> None:
    """Finish or undo a `write_folder` that was killed, and clear what it left."""
    for draft in list(folder.glob(f"{_DRAFT}*")):
        # Under a new name, so that a writer that still lives stops, and cannot work in it too.
        _settle(folder, draft.rename(_new_draft(folder)))


def _settle(folder: Path, draft: Path) -> None:
    source = draft / "leaving" if (draft / "leaving").is_dir() else draft / "coming"
    for path in list(source.rglob("*")):
        if path.is_file() and not (home := folder / path.relative_to(source)).exists():
            _move(path, home)
    # These go first: without leaving/ beside them, they would pass for files that are yet to come.
    shutil.rmtree(draft / "coming", ignore_errors=True)
    shutil.rmtree(draft, ignore_errors=True)


def _new_draft(folder: Path) -> Path:
    # Not from `tempfile`: on Windows, files made in its folders stay their owner's only.
    return folder / f"{_DRAFT}{secrets.token_hex(4)}"


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def _cannot_write(path: Path, error: OSError) -> str:
    may_be_open = isinstance(error, PermissionError) and path.is_file()
    hint = " If another program, such as Excel, has it open, close it there." * may_be_open
    return f"{path} cannot be written: {error.strerror}.{hint}"

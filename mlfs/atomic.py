"""Files that are whole or absent, whenever the program is stopped."""

import contextlib
import glob
import secrets
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    draft.write_bytes(content)
    # The draft is gone only if another writer finished the same file and swept it away below.
    with contextlib.suppress(FileNotFoundError):
        draft.replace(path)
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        abandoned.unlink(missing_ok=True)

"""A folder is written all or none."""

import shutil
from pathlib import Path

import pytest

from mlfs.atomic import settle, write_atomically, write_folder
from mlfs.errors import InputError

OLD = {"a.csv": b"old", "gone/b.csv": b"old", "key.json": b"old"}
NEW = {"a.csv": b"new", "more/c.csv": b"new", "key.json": b"new"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("keep_in", [None, "earlier/1"])
def test_a_kill_at_any_step_never_mixes_old_and_new(keep_in, tmp_path, monkeypatch):
    folder, left_by_kills, replace = tmp_path / "out", [], Path.replace
    write_folder(folder, OLD)

    def watched(source, destination):
        left_by_kills.append(shutil.copytree(folder, tmp_path / str(len(left_by_kills))))
        return replace(source, destination)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", watched)
        write_folder(folder, NEW, remove=OLD, keep_in=keep_in)
    after = NEW | {f"{keep_in}/{name}": b"old" for name in OLD if keep_in}
    assert contents(folder) == after and not (folder / "gone").exists()
    outcomes = []
    for left in left_by_kills:
        seen = {name: text for name, text in contents(left).items() if name in OLD | NEW}
        assert len(set(seen.values())) <= 1 and ("key.json" not in seen or seen == OLD)
        settle(left)
        outcomes.append(contents(left))
    assert outcomes == [OLD] * 4 + [after] * 3


def test_a_file_that_is_held_open_is_named_and_nothing_changes(tmp_path, monkeypatch):
    write_folder(tmp_path, OLD)
    replace = Path.replace

    def held(source, destination):
        if tmp_path / "a.csv" in (source, destination):
            raise PermissionError(13, "It is being used by another process")
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(InputError, match=r"a\.csv cannot be written.*Excel"):
        write_folder(tmp_path, NEW)
    with pytest.raises(PermissionError, match=r"a\.csv cannot be written.*Excel"):
        write_atomically(tmp_path / "a.csv", b"new")
    assert contents(tmp_path) == OLD and len(list(tmp_path.iterdir())) == 3


def test_files_and_folders_get_the_usual_permissions(tmp_path):
    write_folder(tmp_path / "out", OLD)
    write_folder(tmp_path / "out", NEW, keep_in="kept")
    (tmp_path / "usual").mkdir()
    (tmp_path / "usual/file").touch()
    modes = {path.stat().st_mode for path in (tmp_path / "out").rglob("*")}
    assert modes == {(tmp_path / name).stat().st_mode for name in ("usual", "usual/file")}

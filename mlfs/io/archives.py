"""The data files in zips, and in the zips inside those."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from mlfs.io import limits
from mlfs.io.files import File, open_archive, reporting_damage
from mlfs.io.formats import is_data_file, is_litter
from mlfs.io.naming import with_folder_role


def with_archives_opened(files: Iterable[File]) -> list[File]:
    """The files, with each zip replaced by its members."""
    opener, opened = _Opener(), []
    for file in files:
        opened += opener.members(file) if file.suffix == ".zip" else [file]
    return opened


class _Opener:
    """All the zips, however deep, draw on the same allowance of files and bytes."""

    def __init__(self) -> None:
        self.n_files, self.n_bytes = 0, 0

    def members(self, zipped: File, depth: int = 1) -> list[File]:
        outermost = zipped.archive or zipped.name
        limits.ARCHIVE_DEPTH.check(depth, outermost)
        own: list[File] = []
        nested: list[list[File]] = []
        inside = PurePosixPath(zipped.folder, zipped.stem if depth > 1 else "")
        with zipped.open() as stream, open_archive(zipped.name, stream) as archive:
            self.n_files += len(archive.filelist)
            self.n_bytes += sum(entry.file_size for entry in archive.filelist)
            limits.ARCHIVE_FILES.check(self.n_files, outermost)
            limits.BYTES.check(self.n_bytes, outermost)
            for entry in archive.filelist:
                path = inside / entry.filename.replace("\\", "/")
                if entry.is_dir() or is_litter(path.name):
                    continue
                with reporting_damage(zipped.name), archive.open(entry) as member:
                    content = member.read(entry.file_size)
                path = with_folder_role(path)
                file = File(path.name, content, outermost, "/".join(path.parent.parts))
                if path.suffix.lower() == ".zip":
                    nested.append(self.members(file, depth + 1))
                elif is_data_file(file):
                    own.append(file)
        # A zip often holds a second zip of the very same files.
        return own + [file for files in nested if not set(files) <= set(own) for file in files]

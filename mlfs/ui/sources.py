"""Files that read as a data set, in one way for each choice of reading options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlfs.data.dataset import Dataset, renamed
from mlfs.io import catalogue
from mlfs.io.loading import load
from mlfs.io.samples import samples
from mlfs.locations import SAMPLE_FOLDER
from mlfs.ui.visitor_folder import digest

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Source:
    """`read` takes the options as keyword arguments. Sources with one `key` read alike."""

    key: str
    read: Callable[..., Dataset] = field(compare=False)


def shared_source(place: str, name: str) -> Source:
    """A set that every visitor can read. `place` is an absolute path, or the name of a sample or
    catalogue set."""

    def read_named(**options: Any) -> Dataset:
        # By its own path, so that a folder of the same name beside the app cannot stand in for it.
        is_sample = place in samples()
        data = load(SAMPLE_FOLDER / place if is_sample else catalogue.fetch(place), **options)
        about = samples()[place] if is_sample else catalogue.entries()[place].credit
        return renamed(replace(data, source=place, description=about), name)

    def read_path(**options: Any) -> Dataset:
        return load(place, name=name, **options)

    is_path = Path(place).is_absolute()
    key = digest(repr((place, name, is_path and _last_change(Path(place)))).encode())
    return Source(key, read_path if is_path else read_named)


def _last_change(path: Path) -> float:
    folder = path if path.is_dir() else path.parent
    return max((file.stat().st_mtime for file in folder.glob("*") if file.is_file()), default=0)

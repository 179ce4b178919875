"""A user's Python file, whose selector classes become methods."""

import hashlib
import inspect
import os
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType

from mlfs.errors import InputError, quoted
from mlfs.selection.about import About
from mlfs.selection.base import Selector
from mlfs.selection.registry import METHODS, registered_name

FAMILY = "Plug-in"
# The checksum of the file that defined each class, and where that file is.
SOURCES: dict[type, tuple[str, Path]] = {}


def load_plugin(path: str | Path) -> list[str]:
    """Run a Python file, and make methods of its selector classes. Gives their names.

    A method is named by its class in lower case. Classes that start with _ are passed over.
    """
    path = Path(path)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"The plug-in {path} cannot be read: {error.strerror}.") from error
    checksum = hashlib.sha256(source).hexdigest()
    module = _run(source, path, f"mlfs_plugin_{checksum[:12]}")
    classes = {
        found.__name__.lower(): found
        for name, found in vars(module).items()
        if inspect.isclass(found)
        and issubclass(found, Selector)
        and found.__module__ == module.__name__
        and not inspect.isabstract(found)
        and not name.startswith("_")
    }
    if not classes:
        raise InputError(
            f"{path} defines no selector. Subclass mlfs.GreedySelector and write its terms."
        )
    for name, selector in classes.items():
        taken = registered_name(name)
        if taken and SOURCES.get(METHODS[taken], ("", None))[1] != path.resolve():
            raise InputError(
                f"{path}: there is a method {quoted(taken)} already. "
                f"Rename the class {selector.__name__}."
            )
    for name, selector in classes.items():
        summary = (selector.__doc__ or "A plug-in.").strip().partition("\n")[0]
        selector.about = About(name, selector.__name__, FAMILY, summary, "", path.name)
        METHODS[name], SOURCES[selector] = selector, (checksum, path.resolve())
    return list(classes)


@cache
def load_plugins_of_app() -> None:
    """Only whoever starts the server names these files. No visitor can."""
    for path in filter(None, os.environ.get("MLFS_PLUGINS", "").split(os.pathsep)):
        load_plugin(path)


def _run(source: bytes, path: Path, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        # Classes of a module that cannot be imported travel to a cluster's workers whole.
        del sys.modules[name]
    return module

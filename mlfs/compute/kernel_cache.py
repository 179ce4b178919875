"""Compiled kernels on disk, one file each, named by all that decides their machine code.

Numba's own cache does not notice an edit to a kernel in another file, fails for good on a damaged
file, and probes the install's folder, which on Windows can take hours if it is read-only.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from mlfs.atomic import write_atomically
from mlfs.locations import cache_folder

_CHECKSUM_BYTES = 32
# Windows has no such number, and reports 0 as every file's owner.
_USER = os.getuid() if hasattr(os, "getuid") else 0


class KernelCache(NullCache):
    """What a dispatcher asks before it compiles. A file that cannot be used is compiled again."""

    def __init__(self, name: str, fingerprint: str) -> None:
        self._name, self._fingerprint = name, fingerprint

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(OSError), self._path(signature, context).open("rb") as file:
            checksum, content = file.read(_CHECKSUM_BYTES), file.read()
            # Users may share a cache folder, and must not run each other's code.
            is_own = os.fstat(file.fileno()).st_uid == _USER
            if is_own and checksum == hashlib.sha256(content).digest():
                return CompileResult._rebuild(context, *pickle.loads(content))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        content, path = dumps(compiled._reduce()), self._path(signature, compiled.target_context)
        # With no folder to write to, each process compiles for itself.
        with contextlib.suppress(OSError):
            write_atomically(path, hashlib.sha256(content).digest() + content)

    def _path(self, signature: Any, context: Any) -> Path:
        config: Any = numba.config
        key = (
            (self._fingerprint, [*map(_layout, signature)], _USER),
            (numba.__version__, llvmlite.__version__, sys.implementation.cache_tag),
            (context.codegen().magic_tuple(), config.BOUNDSCHECK, int(config.OPT)),
        )
        name = f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"
        return Path(config.CACHE_DIR or cache_folder()) / "kernels" / name


def _layout(argument: Any) -> Any:
    """An argument's type. Its name leaves out the module and the fields of a named tuple."""
    parts = [*map(_layout, getattr(argument, "types", ()))]
    named = getattr(argument, "instance_class", None)
    return str(argument), named and (named.__module__, named._fields), parts

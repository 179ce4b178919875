"""Loops that Numba compiles. It is imported only when the first of them is called.

A kernel releases the GIL, so threads run kernels side by side and the app stays responsive. It
checks no index, so the function that calls it from Python states what it must `assume`.
"""

import contextlib
import hashlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from importlib import import_module
from pathlib import Path
from threading import RLock
from types import CodeType, FunctionType
from typing import Any

_is_interpreted = ContextVar("is_interpreted", default=False)
_building = RLock()
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_TIGHT = {"fastmath": {"reassoc", "contract", "nsz"}, "_nrt": False}
_FOR_KERNELS = {"no_cpython_wrapper": True}


class Kernel:
    """A function of arrays, numbers and named tuples. It may call other kernels by bare name."""

    def __init__(self, function: Any, **options: Any) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, _OPTIONS | options

    def __call__(self, *arguments: Any) -> Any:
        if _is_interpreted.get():
            return self._function(*arguments)
        with _building:
            compiled = self.compiled
        return compiled(*arguments)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    @cached_property
    def compiled(self) -> Any:
        """Numba's dispatcher, for calls from Python."""
        import numba

        from mlfs.compute.kernel_cache import KernelCache

        if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            return self._function
        dispatcher = self._dispatcher()
        dispatcher._cache = KernelCache(self._function.__name__, self._fingerprint)
        return dispatcher

    @cached_property
    def _for_kernels(self) -> Any:
        return self._dispatcher(**_FOR_KERNELS)

    @cached_property
    def _fingerprint(self) -> str:
        """Changes with the code of this kernel or of any that it calls, and their constants."""
        used = {
            name: found._fingerprint if isinstance(found, Kernel) else found
            for name, found in self._globals_named().items()
            if isinstance(found, Kernel | int | float | str | tuple)
        }
        options = {
            name: sorted(v) if isinstance(v, set) else v for name, v in self._options.items()
        }
        content = self._function.__module__, _content(self._function.__code__), used, options
        return hashlib.sha256(repr(content).encode()).hexdigest()

    def _globals_named(self) -> dict[str, Any]:
        """Attributes' names count too, which at worst costs a needless compile."""
        known, names = self._function.__globals__, self._function.__code__.co_names
        return {name: known[name] for name in names if known.get(name, self) is not self}

    def _dispatcher(self, **options: bool) -> Any:
        import numba

        named = self._globals_named().items()
        callees = {name: found._for_kernels for name, found in named if isinstance(found, Kernel)}
        twin = FunctionType(self._function.__code__, self._function.__globals__ | callees)
        return numba.njit(twin, **self._options, **options)


def _content(code: CodeType) -> tuple[Any, ...]:
    """The code as it was imported. Its file may have been edited since."""
    constants = [_content(it) if isinstance(it, CodeType) else it for it in code.co_consts]
    return code.co_code, code.co_names, constants


class Instruction(Kernel):
    """A step that kernels take with the processor's own instruction, from intrinsics.py.

    The function itself says the same in Python, for kernels that are interpreted.
    """

    @cached_property
    def _for_kernels(self) -> Any:
        return getattr(import_module("mlfs.compute.intrinsics"), self._function.__name__)

    @cached_property
    def _fingerprint(self) -> str:
        source = Path(__file__).with_name("intrinsics.py").read_bytes()
        return hashlib.sha256(source).hexdigest()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use."""
    return Kernel(function)


def tight_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that makes and returns no array, and may reorder sums.

    It counts no references, so it compiles sooner and is cheap to call from a loop.
    """
    return Kernel(function, **_TIGHT)


def assume(holds: Any, what: str) -> None:
    """Refuse input that would send a kernel outside its arrays, which could end the process."""
    if not holds:
        raise ValueError(f"This computation needs {what}.")


@contextlib.contextmanager
def interpreted(is_tiny: bool = True) -> Iterator[None]:
    """In this block and thread, kernels run as Python: a hundred times slower, but at once."""
    token = _is_interpreted.set(is_tiny or _is_interpreted.get())
    try:
        yield
    finally:
        _is_interpreted.reset(token)

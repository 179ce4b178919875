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
# Raise this when a change to this file alters the machine code, so that none is served stale.
_FORMAT = 1
# Private options that leave out entry points which nothing calls. Compiling takes 1.2 to 1.3 times
# as long without them (benchmarks/compiler.py).
_NO_C_WRAPPER, _NO_PYTHON_WRAPPER = {"no_cfunc_wrapper": True}, {"no_cpython_wrapper": True}


class Kernel:
    """A function of arrays, numbers and named tuples. It may call other kernels by bare name."""

    def __init__(self, function: Any, reorders: bool = False) -> None:
        update_wrapper(self, function)
        self._function, self._reorders = function, reorders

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
        return self._dispatcher(**_NO_PYTHON_WRAPPER)

    @cached_property
    def _fingerprint(self) -> str:
        """Changes with the code of this kernel or of any that it calls, and their constants."""
        used = {
            name: found._fingerprint if isinstance(found, Kernel) else found
            for name, found in self._globals_named().items()
            if isinstance(found, Kernel | int | float | str | tuple)
        }
        code = self._function.__module__, _content(self._function.__code__), self._reorders
        return hashlib.sha256(repr((_FORMAT, code, used)).encode()).hexdigest()

    def _globals_named(self) -> dict[str, Any]:
        """Attributes' names count too, which at worst costs a needless compile."""
        known, names = self._function.__globals__, self._function.__code__.co_names
        return {name: known[name] for name in names if known.get(name, self) is not self}

    def _dispatcher(self, **options: Any) -> Any:
        import numba

        named = self._globals_named().items()
        callees = {name: found._for_kernels for name, found in named if isinstance(found, Kernel)}
        twin = FunctionType(self._function.__code__, self._function.__globals__ | callees)
        options |= _NO_C_WRAPPER | {"nogil": True, "error_model": "numpy"}
        return numba.njit(
            twin, fastmath=self._reorders and {"reassoc", "contract", "nsz"}, **options
        )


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


def reordering_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose sums of floats may be reordered and fused, for vector instructions."""
    return Kernel(function, reorders=True)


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

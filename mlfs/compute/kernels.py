"""Loops that Numba compiles. It is imported only when the first of them is called.

A kernel releases the GIL, so threads run kernels side by side and the app stays responsive.
"""

import contextlib
import dis
import hashlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from importlib import import_module
from pathlib import Path
from threading import RLock
from types import CodeType, FunctionType
from typing import Any

_is_interpreted = ContextVar("is_interpreted", default=False)
_building = RLock()
_INTRINSICS = "mlfs.compute.intrinsics"


class Kernel:
    """A function of arrays, numbers and named tuples. It may call other kernels by bare name."""

    def __init__(self, function: Any, reorder: bool = False, allocates: bool = True) -> None:
        update_wrapper(self, function)
        self._function, self._reorder, self._allocates = function, reorder, allocates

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
        dispatcher = self._dispatcher()
        # With no folder to write to, each process compiles for itself.
        with contextlib.suppress(RuntimeError):
            dispatcher.enable_caching()
        return dispatcher

    @cached_property
    def _for_kernels(self) -> Any:
        return self._dispatcher(no_cpython_wrapper=True)

    @cached_property
    def _fingerprint(self) -> str:
        """Changes with the code of this kernel or of any that it calls, and their constants."""
        options = self._reorder, self._allocates
        digest = hashlib.sha256(repr((_content(self._function.__code__), options)).encode())
        for name in __file__, Path(__file__).with_name("intrinsics.py"):
            digest.update(Path(name).read_bytes())
        for name, used in sorted(self._globals_used().items()):
            if isinstance(used, Kernel):
                digest.update(used._fingerprint.encode())
            elif isinstance(used, int | float | str | tuple):
                digest.update(f"{name}={used!r}".encode())
        return digest.hexdigest()[:12]

    def _globals_used(self) -> dict[str, Any]:
        known, steps = self._function.__globals__, dis.get_instructions(self._function)
        names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        return {name: known[name] for name in names if name in known}

    def _dispatcher(self, **options: bool) -> Any:
        import numba

        used = self._globals_used().items()
        callees = {name: found._for_kernels for name, found in used if isinstance(found, Kernel)}
        twin = FunctionType(self._function.__code__, self._function.__globals__ | callees)
        # Numba files its cache under this name, and itself watches only the kernel's own file.
        twin.__qualname__ += f"_{self._fingerprint}"
        njit: Any = numba.njit  # Its stubs leave out the options that save compiling time.
        return njit(
            twin,
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            fastmath={"reassoc", "contract", "nsz"} if self._reorder else False,
            _nrt=self._allocates,
            **options,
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
        return getattr(import_module(_INTRINSICS), self._function.__name__)


def kernel(function: Callable[..., Any] | None = None, *, reorder: bool = False) -> Any:
    """Compile on first use. `reorder` lets sums be reordered for vector instructions."""
    return Kernel(function, reorder) if function else partial(Kernel, reorder=reorder)


def tight_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that makes and returns no array, and may reorder sums.

    It counts no references, so it compiles sooner and is cheap to call from a loop.
    """
    return Kernel(function, reorder=True, allocates=False)


@contextlib.contextmanager
def interpreted(is_tiny: bool = True) -> Iterator[None]:
    """In this block and thread, kernels run as Python: a hundred times slower, but at once."""
    token = _is_interpreted.set(is_tiny or _is_interpreted.get())
    try:
        yield
    finally:
        _is_interpreted.reset(token)

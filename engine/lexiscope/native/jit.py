"""Decorators for compiled code. numba is imported only when a kernel is first called.

    @inline
    def _square(x: float) -> float:
        return x * x

    @kernel
    def _square_all(values: F64, squares: Out[F64]) -> None:
        for i in range(len(values)):
            squares[i] = _square(values[i])

A kernel has the one signature that its annotations spell, releases the GIL, and checks no bounds.
It cannot allocate: callers pass in results and scratch space. That lets it run without numba's
reference counting, which is slow to compile and puts atomic operations in inner loops.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import numpy as np

from lexiscope.native.arrays import MATRIX, WRITABLE
from lexiscope.native.cache import kernel_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Enough freedom to vectorise a sum. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "arcp", "nsz"}

_compiling = threading.RLock()
_registrations: list[Callable[[], object]] = []


class Kernel:
    """A function that is compiled, or loaded from the cache, on its first call."""

    def __init__(self, function: Callable[..., Any], reorder: bool) -> None:
        update_wrapper(self, function)
        self.name = f"{function.__module__}.{function.__name__}"
        self._function = function
        self._reorder = reorder
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        return (self._compiled or self.compile())(*arguments)

    @property
    def marker(self) -> Path | None:
        """A file that exists once this kernel is cached, to be checked without numba."""
        folder = kernel_folder()
        return folder / self.name if folder else None

    def compile(self) -> Callable[..., Any]:
        with _compiling:
            if self._compiled is None:
                while _registrations:
                    _registrations.pop()()
                self._compiled = self._build()
            return self._compiled

    def _build(self) -> Callable[..., Any]:
        import numba

        hints = get_type_hints(self._function, include_extras=True)
        signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
        fastmath = _REORDER if self._reorder else False
        compiled = numba.njit(nogil=True, fastmath=fastmath, **_OPTIONS)(self._function)
        if self.marker:
            from lexiscope.native.loader import cache_in

            cache_in(self.marker.parent, compiled)
        with suppress(OSError):  # on a full disk it is compiled all the same, and not kept
            compiled.compile(signature)
            if self.marker:
                self.marker.touch()
        compiled.disable_compile()
        return cast(Callable[..., Any], compiled)


@overload
def kernel(function: _Function, /) -> _Function: ...
@overload
def kernel(*, reorder: bool) -> Callable[[_Function], _Function]: ...
def kernel(function: Any = None, /, *, reorder: bool = False) -> Any:
    """Compile a function that Python calls. `reorder` lets float arithmetic be regrouped."""
    return Kernel(function, reorder) if function else partial(Kernel, reorder=reorder)


def inline(function: _Function) -> _Function:
    """Let kernels call a helper, which is folded into each of them."""
    return _helper(function, forceinline=True)


def subroutine(function: _Function) -> _Function:
    """Like `inline`, for a helper that is large or seldom reached."""
    return _helper(function, forceinline=False)


def before_compiling(registration: Callable[[], object]) -> None:
    """Put off work that needs numba until a kernel does."""
    _registrations.append(registration)


def _helper(function: _Function, forceinline: bool) -> _Function:
    def register() -> None:
        from numba.extending import register_jitable

        register_jitable(forceinline=forceinline, **_OPTIONS)(function)

    before_compiling(register)
    return function


def _numba_type(hint: Any) -> Any:
    import numba

    hint, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if hasattr(hint, "_fields"):
        # A NamedTuple of `Out` arrays: numba will not convert a field to read-only.
        fields = get_type_hints(hint, include_extras=True).values()
        return numba.types.BaseTuple.from_types([_numba_type(field) for field in fields], hint)
    if isinstance(hint, type):
        return numba.from_dtype(np.dtype(hint))
    scalar = get_args(hint)[-1]  # `NDArray` wraps it in `np.dtype` in some versions of numpy
    element = numba.from_dtype(np.dtype((*get_args(scalar), scalar)[0]))
    dimensions = 2 if MATRIX in marks else 1
    return numba.types.Array(element, dimensions, "C", readonly=WRITABLE not in marks)

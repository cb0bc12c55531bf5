"""Threads for kernels, which release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from lexiscope.errors import require

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_THREADS = 1024

_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


def thread_count(threads: int | None = None) -> int:
    """The number asked for, or else the cores that this process may use."""
    if threads is not None:
        require(1 <= threads <= MAX_THREADS, f"--threads must be from 1 to {MAX_THREADS}.")
        return threads
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def keep_freed_memory() -> None:
    """glibc returns to the system any freed block larger than the largest so far, so each batch's
    temporaries would fault in afresh. Freeing one large block, never touched, stops that."""
    bytes(30 << 20)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep numpy's matrix products to the thread that asks, for work that has threads of its own.

    The limit is process-wide, so it is lifted only when the last user is done.
    """
    with _blas_lock:
        _blas_limits.append(None if _blas_limits else _blas().limit(limits=1))
        _let_go_of_blas()
    try:
        yield
    finally:
        with _blas_lock:
            if limit := _blas_limits.pop():
                limit.restore_original_limits()
                _let_go_of_blas()


def _let_go_of_blas() -> None:
    """threadpoolctl 3.8 heeds no other thread until the one that set a limit leaves a `with`."""
    with _blas().limit(limits=None):
        pass


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int | None = None
) -> Iterator[_Result]:
    """`map` on threads. It reads only a little ahead, so a stream stays a stream."""
    count = thread_count(threads)
    keep_freed_memory()
    rest = iter(items)
    head = list(islice(rest, 2))
    if count == 1 or len(head) < 2:
        yield from map(work, chain(head, rest))
        return
    pool = ThreadPoolExecutor(count)
    pending: deque[Future[_Result]] = deque()
    try:
        for item in chain(head, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)

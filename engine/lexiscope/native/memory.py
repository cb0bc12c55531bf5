"""Refusing a job that plainly cannot fit in memory, before the system kills it."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from lexiscope.errors import require


@cache
def memory_limit() -> int:
    """The machine's memory, or the container's if that is less."""
    import psutil

    limit = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):
        limit = min(limit, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return limit


def require_memory(needed: float, job: str, remedy: str) -> None:
    """`needed` is in bytes, and should err low: only what is certain to fail is refused."""
    if needed > 1 << 28:  # less fits anywhere, and spares the import
        require(
            needed <= memory_limit(),
            f"{job} needs over {needed / 1e9:,.1f} GB of memory, and there are "
            f"{memory_limit() / 1e9:,.1f} GB. {remedy}",
        )

"""Refusing a job that plainly cannot fit in memory, before the system kills it."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from lexiscope.errors import SettingError, require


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


def byte_count(text: str | None, flag: str) -> int | None:
    """A size as a user gives it. `1.5G` and `1.5GB` are decimal, and `1.5GiB` binary."""
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,20}(?:\.\d*)?) ?([kmgt])(i?)b?", text.strip().lower())
    if not match:
        raise SettingError(f"{flag} takes a size such as 800MB or 4GB, not {text!r}.")
    return int(float(match[1]) * (1024 if match[3] else 1000) ** ("kmgt".index(match[2]) + 1))

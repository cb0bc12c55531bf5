"""Where compiled kernels are kept between runs."""

import os
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs
import xxhash

_COMPILED = re.compile(rb"native\.(jit|intrinsics)")
_DAYS_KEPT = 30


def user_cache() -> Path:
    """Lexiscope's cache folder, which `LEXISCOPE_CACHE` moves."""
    return Path(os.environ.get("LEXISCOPE_CACHE") or platformdirs.user_cache_path("lexiscope"))


@cache
def compiled_sources() -> dict[str, Path]:
    """The files that hold compiled code, by the names of their modules."""
    package = Path(__file__).parents[1]
    return {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in sorted(package.rglob("*.py"))
        if _COMPILED.search(path.read_bytes())
    }


@cache
def kernel_folder() -> Path | None:
    """A folder for this very set of kernels, or None where nothing can be written.

    numba notices a change only in a kernel's own file, not in a helper that it inlines from
    another. So the name covers every file that holds compiled code, and numba itself.
    """
    key = xxhash.xxh3_64(f"{sys.version} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode())
    numba = find_spec("numba")
    for path in [*compiled_sources().values(), Path(str(numba and numba.origin))]:
        status = path.stat()
        key.update(f"{path} {status.st_mtime_ns} {status.st_size}".encode())
    folder = user_cache() / "kernels" / key.hexdigest()
    with suppress(OSError):
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _drop_unused(folder.parent)
        os.utime(folder)
    return folder if os.access(folder, os.W_OK) else None


def _drop_unused(kernels: Path) -> None:
    """Each upgrade, and each new environment, leaves a folder behind."""
    for folder in kernels.glob("[0-9a-f]" * 16):
        if time.time() - folder.stat().st_mtime > _DAYS_KEPT * 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)

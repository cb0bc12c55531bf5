"""Where compiled kernels are kept between runs."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs
import xxhash

_COMPILED = re.compile(rb"native\.(jit|intrinsics)")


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
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None

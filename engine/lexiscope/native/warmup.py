"""Fill a cold kernel cache from child processes, since compiling holds the GIL for seconds."""

import pkgutil
import subprocess
import sys
import time
from importlib import import_module

from lexiscope.native.cache import compiled_sources
from lexiscope.native.jit import Kernel
from lexiscope.native.threads import thread_count
from lexiscope.progress import Progress

_MOST_CHILDREN = 4
_NEEDS_AN_EXTRA = "lexiscope.cluster"  # it ships kernels to workers, but has none of its own


def warm_up(*modules: str, progress: Progress | None = None) -> None:
    """Return once the kernels in these modules or packages are cached. Quick if they are."""
    cold = _still_cold([kernel for module in modules for kernel in kernels_in(module)])
    if not cold:
        return
    progress = progress or Progress()
    progress.start("Compiling for this machine, once", len(cold))
    count = min(thread_count(), len(cold), _MOST_CHILDREN)
    children = [_start_child(cold[first::count]) for first in range(count)]
    try:
        # Whatever a failed child leaves cold is compiled on first use, where its error can show.
        while any(child.poll() is None for child in children):
            time.sleep(0.05)
            progress.advance(len(cold) - len(_still_cold(cold)) - progress.done)
    finally:
        for child in children:
            child.kill()
            child.wait()


def kernels_in(name: str) -> list[Kernel]:
    """No other module is imported, since some need an extra that may not be installed."""
    sources = (each for each in compiled_sources() if not each.startswith(_NEEDS_AN_EXTRA))
    modules = [each for each in sources if f"{each}.".startswith(f"{name}.")]
    values = (
        value
        for each in dict.fromkeys([name, *modules])
        for value in vars(import_module(each)).values()
    )
    return [value for value in values if isinstance(value, Kernel)]


def _still_cold(kernels: list[Kernel]) -> list[Kernel]:
    return [k for k in dict.fromkeys(kernels) if k.marker and not k.marker.exists()]


def _start_child(kernels: list[Kernel]) -> subprocess.Popen[bytes]:
    # -P keeps a user's own `numpy.py` in the working folder from being imported.
    command = [sys.executable, "-P", "-m", __name__, *(kernel.name for kernel in kernels)]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    for kernel_name in sys.argv[1:]:
        pkgutil.resolve_name(kernel_name).compile()

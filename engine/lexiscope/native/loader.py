"""numba's cache for one kernel, in our folder and without the compiler's start-up."""

from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it can compile, with SciPy and every plug-in that is
        installed. Machine code that never allocates needs none of it, and a miss still gets it."""
        try:
            return self._load_overload(signature, context)
        except (EOFError, UnpicklingError):  # cut short, as by a power cut: compile it again
            self.flush()
            return None


def cache_in(folder: Path, dispatcher: Any) -> None:
    # The setting is global, and the user's own numba code must not be moved by it.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher._cache = _QuickCache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = theirs

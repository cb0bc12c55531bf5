"""Room for arrays that may outgrow memory: past a limit, an array is a mapped file.

The system then keeps in memory as much of it as there is room for. The files have no names, so
they vanish with their arrays, however the process ends.
"""

from __future__ import annotations

import mmap
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from lexiscope.errors import InputError, require
from lexiscope.native.memory import memory_limit
from lexiscope.storage.atomic import PathLike, user_path

USUAL_LIMIT = 128 << 20
LEAST_MEMORY = 400_000_000
"""Python, numba and Dask take half of this before they count anything."""

_Element = TypeVar("_Element", bound=np.generic)


@contextmanager
def writing_scratch(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write scratch files in {folder or tempfile.gettempdir()}: "
            f"{error.strerror or error}. {'Choose another place' if folder else 'Set TMPDIR'}."
        ) from error


@dataclass(frozen=True)
class Scratch:
    folder: Path | None = None
    """The system's temporary folder, if None."""
    limit: int = USUAL_LIMIT
    """The most bytes that one array takes of the process's own memory."""

    @classmethod
    def within(
        cls, memory: float | None, arrays: int, folder: PathLike | None, shared: bool
    ) -> Scratch:
        """For a job in which so many large `arrays` may fill a quarter of `memory`, or of half of
        the machine's. Nodes seldom share a temporary folder, so `shared` takes the current one."""
        least = f"--memory must be at least {LEAST_MEMORY / 1e6:.0f}MB."
        require(memory is None or memory >= LEAST_MEMORY, least)
        place = user_path(folder) if folder else Path() if shared else None
        require(not place or place.is_dir(), f"There is no folder {folder} for --scratch.")
        return cls(place, int(min(memory or memory_limit() / 2, memory_limit())) // (4 * arrays))

    def empty(self, length: int, element: type[_Element]) -> NDArray[_Element]:
        size = length * np.dtype(element).itemsize
        if size <= self.limit:
            return np.empty(length, element)
        with writing_scratch(self.folder), tempfile.TemporaryFile(dir=self.folder) as file:
            # A write to a map that finds the disk full ends the process, so claim the room now.
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, size)
            file.truncate(size)
            return _map(file, element)


IN_MEMORY = Scratch(limit=1 << 62)


class Growing(Generic[_Element]):
    """An array that is appended to. Room that is reserved but never filled costs nothing."""

    def __init__(self, element: type[_Element], scratch: Scratch, room: int | None = None) -> None:
        """`room` is the most that it can come to, if that is known."""
        most = scratch.limit // np.dtype(element).itemsize
        self._held: NDArray[_Element] = np.empty(most if room is None else min(room, most), element)
        self._element, self._folder = element, scratch.folder
        self._file: IO[bytes] | None = None
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def append(self, values: NDArray[Any]) -> None:
        start, self._length = self._length, self._length + len(values)
        if not self._file and self._length <= len(self._held):
            self._held[start : self._length] = values
            return
        with writing_scratch(self._folder):
            if not self._file:
                self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                self._file.write(self._held[:start].data)
                self._held = self._held[:0].copy()
            self._file.write(np.ascontiguousarray(values, self._element).data)

    def finish(self) -> NDArray[_Element]:
        """The whole array. Nothing can be appended after."""
        if not self._file:
            return self._held[: self._length]
        with writing_scratch(self._folder), self._file as file:
            file.flush()
            return _map(file, self._element)


def _map(file: IO[bytes], element: type[_Element]) -> NDArray[_Element]:
    return np.frombuffer(mmap.mmap(file.fileno(), 0), element)

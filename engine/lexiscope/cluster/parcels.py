"""How a function, with the models and arrays that it uses, travels between processes.

It is pickled, except for large arrays, which go by way of the shared file system and are mapped
where they arrive. So the workers on a machine share one copy of a model.
"""

from __future__ import annotations

import io
import pickle
import pkgutil
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from lexiscope.corpus.files import reading
from lexiscope.errors import ClusterError
from lexiscope.native.jit import Kernel
from lexiscope.progress import Progress
from lexiscope.storage.container import MappedFile
from lexiscope.storage.scratch import writing_scratch

_SMALL_BYTES = 1 << 18


@contextmanager
def post_office(folder: Path | None) -> Iterator[Path | None]:
    """A place in a shared folder to leave arrays. With none, they go over the network."""
    if folder is None:
        yield None
        return
    with writing_scratch(folder):
        made = TemporaryDirectory(".part", ".lexiscope-", folder, ignore_cleanup_errors=True)
    with made as office:
        yield Path(office).resolve()


class Parcel:
    def __init__(self, content: Any, office: Path | None) -> None:
        buffer = io.BytesIO()
        packer = _Packer(buffer, office)
        packer.dump(content)
        self.office, self._packed, self._files = office, buffer.getvalue(), packer.files

    @cached_property
    def content(self) -> Any:
        """Unpacked once in each process, so that a job's tasks share its model and its caches."""
        return pickle.loads(self._packed)

    def take(self) -> Any:
        """The content, for its only reader. Files that are mapped outlive their names."""
        content = self.content
        for path in self._files:
            path.unlink()
        return content

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "content"}


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, buffer: io.BytesIO, office: Path | None) -> None:
        super().__init__(buffer)
        self._office = office
        self.files: list[Path] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Kernel):
            return pkgutil.resolve_name, (value.name,)
        if isinstance(value, Progress):
            return Progress, ()
        is_large = isinstance(value, np.ndarray) and value.nbytes > _SMALL_BYTES
        if is_large and (place := MappedFile.place_of(value) or self._deposit(value)):
            return _mapped, (*place, value.dtype, value.shape)
        return super().reducer_override(value)

    def _deposit(self, array: NDArray[Any]) -> tuple[Path, int, None] | None:
        if not self._office:
            return None
        path = self._office / secrets.token_hex(8)
        with writing_scratch(path.parent), path.open("xb") as file:
            file.write(np.ascontiguousarray(array).data)
        self.files.append(path)
        return path, 0, None


def _mapped(
    path: Path, offset: int, stamp: object, element: np.dtype[Any], shape: tuple[int, ...]
) -> NDArray[Any]:
    if not path.exists():
        raise ClusterError(f"A node cannot see {path}. Put it on a file system that all share.")
    with reading(path):
        file = MappedFile.open(path)
    if stamp not in (None, file.stamp):
        raise ClusterError(f"{path} changed while it was in use. Try again.")
    return np.ndarray(shape, element, file, offset)

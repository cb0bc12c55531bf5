"""Trained models kept on disk, by what they were made of. The least recently used go first.

A cache only saves time, so whatever is wrong with it is a miss and never an error.
"""

import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from xxhash import xxh3_128

from lexiscope.corpus.files import TextFile, reading, unpacked_name
from lexiscope.errors import LexiscopeError
from lexiscope.loading import restore
from lexiscope.native.cache import user_cache
from lexiscope.native.memory import byte_count
from lexiscope.progress import Progress
from lexiscope.storage import private
from lexiscope.storage.atomic import user_path
from lexiscope.storage.container import read_record, verify, write_record
from lexiscope.storage.model import Model
from lexiscope.storage.record import Record

_USUAL_LIMIT = "4GB"
# An ending of its own, so that a model which a user saves here is never taken for an entry.
_ENTRY = re.compile(r"[0-9a-f]{32}\.cached")


@dataclass(frozen=True)
class ModelCache:
    folder: Path
    limit: int
    """In bytes."""

    @classmethod
    def usual(cls) -> Self:
        """`LEXISCOPE_MODEL_CACHE` moves it, and `LEXISCOPE_MODEL_CACHE_SIZE` bounds it."""
        size = os.environ.get("LEXISCOPE_MODEL_CACHE_SIZE") or _USUAL_LIMIT
        limit = 0 if size == "0" else byte_count(size, "LEXISCOPE_MODEL_CACHE_SIZE")
        folder = user_path(os.environ.get("LEXISCOPE_MODEL_CACHE") or user_cache()) / "models"
        return cls(folder, limit or 0)

    @property
    def size(self) -> int:
        return sum(status.st_size for _, status in private.own_files(self.folder, _ENTRY))

    def get(self, key: str) -> Model | None:
        if not self.limit:
            return None
        # A damaged entry can fail in any way. It is replaced when its model is trained again.
        with suppress(Exception):
            record = read_record(self._path(key))
            verify(record)
            model = restore(record, Model)
            self._touch(key)
            return model
        return None

    def put(self, key: str, model: Model) -> None:
        """Keep it, unless it would take over half of the disk's free space."""
        record, path = model.to_record(), self._path(key)
        size = sum(array.nbytes for each in _records(record) for array in each.arrays.values())
        if size >= self.limit:
            return
        with suppress(OSError, LexiscopeError):
            private.make_private(self.folder)
            if 2 * size < shutil.disk_usage(self.folder).free:
                path.unlink(missing_ok=True)  # a link would be written through
                write_record(path, record)
                path.chmod(private.OWNER_ONLY)
                self._touch(key)
        self._shrink_to(self.limit)

    def clear(self) -> None:
        self._shrink_to(-1)

    def _shrink_to(self, room: int) -> None:
        private.remove_abandoned_drafts(self.folder)
        for path, status in private.own_files(self.folder, _ENTRY):
            room -= status.st_size
            if room < 0:
                private.remove(path)

    def _touch(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self._path(key), ns=(time.time_ns(),) * 2)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.cached"


def cache_key(*parts: object) -> str:
    """One name for these plain values, and for this version of the library."""
    return xxh3_128(json.dumps([_library_digest(), *parts], sort_keys=True).encode()).hexdigest()


def files_digest(files: Iterable[TextFile], progress: Progress) -> str:
    """Of the bytes as they are now, and of the ending and encoding that say how to read them."""
    digest = xxh3_128()
    for file in files:
        ending = Path(unpacked_name(file.name)).suffix.lower()
        digest.update(ascii((ending, file.encoding, file.size)).encode())
        with reading(file.name), file.open() as stored:
            while data := stored.read(1 << 20):
                digest.update(data)
                progress.advance(0)
    return digest.hexdigest()


def model_digest(model: Model) -> str:
    digest = xxh3_128()
    for record in _records(model.to_record()):
        digest.update(json.dumps(record.settings, sort_keys=True, default=str).encode())
        for array in record.arrays.values():
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def _records(record: Record) -> Iterator[Record]:
    yield record
    for part in record.parts.values():
        yield from _records(part)


@cache
def _library_digest() -> str:
    """Of the source itself, since a version number does not move with every change."""
    digest = xxh3_128()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()

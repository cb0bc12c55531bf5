"""What the readers and writers share. Memory grows with the bytes that a file really holds, and
never with a size that its header claims."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError, SettingError, require
from lexiscope.native.arrays import F32
from lexiscope.progress import Progress
from lexiscope.vectors.vectors import Vectors, is_measurable

CHUNK_BYTES = 1 << 20
_LONGEST_WORD = 1 << 20


class Stream:
    """A file's bytes, decompressed, from first to last."""

    def __init__(self, path: Path, file: BinaryIO, stored: BinaryIO, progress: Progress) -> None:
        self.path, self._file, self._stored, self._progress = path, file, stored, progress
        self._buffer, self._place = b"", 0

    def fault(self, what: str) -> InputError:
        return InputError(f"{self.path} is damaged: {what}. Download or write it again.")

    def chunk(self) -> bytes:
        """Whatever comes next, which is nothing at the end."""
        data, self._buffer, self._place = self._buffer[self._place :], b"", 0
        try:
            data = data or self._file.read(CHUNK_BYTES)
        except Exception as error:  # each decompressor has errors of its own
            raise self.fault(str(error).rstrip(".")) from error
        self._progress.advance(self._stored.tell() - self._progress.done)
        return data

    def take(self, size: int) -> bytes:
        while self._place + size > len(self._buffer):
            self._read_more()
        self._place += size
        return self._buffer[self._place - size : self._place]

    def until(self, mark: bytes) -> bytes:
        while (end := self._buffer.find(mark, self._place)) < 0:
            if len(self._buffer) - self._place > _LONGEST_WORD:
                raise self.fault("a word has no end")
            self._read_more()
        return self.take(end + 1 - self._place)[:-1]

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(self.take(layout.size))

    def parts(self, size: int) -> Iterator[bytes]:
        """The next `size` bytes, a little at a time."""
        return (self.take(min(left, CHUNK_BYTES)) for left in range(size, 0, -CHUNK_BYTES))

    def matrix(self, numbers: bytearray | memoryview, dim: int) -> F32:
        matrix = np.frombuffer(numbers, "<f4").reshape(-1, dim)
        if not is_measurable(matrix):
            raise self.fault("it holds NaN, infinity or a number too large to be part of a vector")
        return matrix

    def _read_more(self) -> None:
        rest, self._buffer, self._place = self._buffer[self._place :], b"", 0
        if not (more := self.chunk()):
            raise self.fault("it is cut short")
        self._buffer = rest + more


@contextmanager
def opened(path: Path, first: int | None, progress: Progress | None) -> Iterator[Stream]:
    require(first is None or first >= 1, "--first must be at least 1.")
    file, progress = TextFile.at(path), progress or Progress()
    progress.start("Reading vectors", file.size)
    with file.unpacked() as (unpacked, stored):
        yield Stream(path, unpacked, stored, progress)


def plain_words(vectors: Vectors) -> list[bytes]:
    """The words, for a format that ends each at white space."""
    words = [vectors.vocabulary.spellings[row] for row in range(len(vectors))]
    unfit = re.compile(rb"[\s\0]|^$").search
    if (word := next(filter(unfit, words), None)) is not None:
        raise SettingError(
            f"This format cannot hold the token {word.decode(errors='replace')!r}, since white "
            "space ends its words. Save as .lxs."
        )
    return words

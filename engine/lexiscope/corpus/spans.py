"""Many strings in one buffer, so that no sequence or token needs a Python object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, starmap

import numpy as np

from lexiscope.errors import InputError
from lexiscope.native.arrays import I64, U8, Flags, Out
from lexiscope.native.intrinsics import at, load_word, store_word
from lexiscope.native.jit import kernel

PADDING = 128
"""Spare bytes after the last span, so that a kernel may load a wide word anywhere in it."""


def padded(*parts: bytes | memoryview) -> U8:
    return np.frombuffer(b"".join([*parts, bytes(PADDING)]), np.uint8)


def utf8(text: str) -> bytes:
    if not isinstance(text, str):
        raise InputError(f"Expected text as a str, not {type(text).__name__}.")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"The text is not valid Unicode at character {error.start + 1}. Check its encoding."
        ) from None


@dataclass(frozen=True, eq=False)
class Spans:
    """String i is `data[starts[i]:ends[i]]`. `data` ends in `PADDING`."""

    data: U8
    starts: I64
    ends: I64

    @staticmethod
    def of(strings: Iterable[bytes]) -> Spans:
        parts = list(strings)
        bounds = np.fromiter(accumulate(map(len, parts), initial=0), np.int64, len(parts) + 1)
        return Spans(padded(*parts), bounds[:-1], bounds[1:])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.ends[index]].tobytes()

    @property
    def lengths(self) -> I64:
        return self.ends - self.starts

    def take(self, which: I64 | Flags | slice) -> Spans:
        return Spans(self.data, self.starts[which], self.ends[which])

    def joined(self, separator: int | None = None) -> bytes:
        """The strings end to end, each followed by the `separator` byte if there is one."""
        size = int(self.lengths.sum()) + (separator is not None) * len(self)
        joined = np.empty(size + 8, np.uint8)
        starts, ends = np.ascontiguousarray(self.starts), np.ascontiguousarray(self.ends)
        _join(self.data, starts, ends, -1 if separator is None else separator, joined)
        return joined[:size].tobytes()

    def texts(self) -> list[str]:
        """The strings for people to read. Bytes that make no character appear as `\\xce`."""
        data = self.data.data
        edges = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [str(data[start:end], "utf-8", "backslashreplace") for start, end in edges]


@dataclass(frozen=True, eq=False)
class Block(Spans):
    """A run of a corpus's sequences, in valid UTF-8. `opens` marks each that begins a document."""

    opens: Flags

    @staticmethod
    def of_texts(texts: Iterable[str]) -> Block:
        """Each text, exactly as it is, as a document of one sequence."""
        spans = Spans.of(map(utf8, texts))
        return Block(spans.data, spans.starts, spans.ends, np.ones(len(spans), np.bool_))

    def sequences(self, which: slice) -> Block:
        return Block(self.data, self.starts[which], self.ends[which], self.opens[which])

    def parts(self, size: int) -> Iterator[Block]:
        """Runs of whole sequences, of about `size` bytes each."""
        cuts = np.flatnonzero(np.diff(self.starts // max(size, 1))) + 1
        return map(self.sequences, starmap(slice, pairwise([0, *cuts.tolist(), len(self)])))


@dataclass(frozen=True, eq=False)
class Pieces(Spans):
    """A block cut up by a tokenizer. Sequence i has the pieces `bounds[i]` to `bounds[i + 1]`."""

    bounds: I64
    places: Spans | None = None
    """Where in the block they came from, if they were rewritten."""

    def regrouped(self, bounds: I64) -> Pieces:
        """With the sequences `bounds[i]` to `bounds[i + 1]` as one."""
        return replace(self, bounds=self.bounds[bounds])


@kernel
def _join(data: U8, starts: I64, ends: I64, separator: int, joined: Out[U8]) -> None:
    """Copies eight bytes at a time. Any too many are overwritten by what follows."""
    size = 0
    for i in range(len(starts)):
        start, length = starts[i], ends[i] - starts[i]
        store_word(joined, size, load_word(data, start))
        for done in range(8, length, 8):
            store_word(joined, size + done, load_word(data, start + done))
        joined[at(size + length)] = separator
        size += length + (separator >= 0)

"""A sample of a corpus that is too large to hold: whole lines, from places all through it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import GivenText
from lexiscope.corpus.shards import shards
from lexiscope.corpus.units import RAW_LINES
from lexiscope.errors import require
from lexiscope.native.memory import memory_limit
from lexiscope.progress import Progress

_PLACES = 128
_LEAST_TAKEN = 1 << 12  # from each place
_COMPRESSION_RATIO = 4
_MEMORY_PER_BYTE = 32  # for the text, its ids, its index and a model or two
_LARGEST_SAMPLE = 100_000_000


@dataclass(frozen=True, repr=False)
class Sample(Corpus):
    whole: Corpus = field(kw_only=True)

    @property
    def paths(self) -> list[Path]:
        return self.whole.paths

    @cached_property
    def openings(self) -> list[str]:
        """A model of either has seen text of the other."""
        return self.whole.openings


def take_sample(corpus: Corpus, size: int, progress: Progress) -> Corpus:
    """The start of each of many shards. So of one compressed file, it is the start."""
    require(size >= _LEAST_TAKEN, f"--sample-size must be at least {_LEAST_TAKEN // 1024}KiB.")
    total = corpus.size
    if total <= size and not any(file.is_compressed for file in corpus.files):
        return corpus
    corpus.announce(progress)
    texts: list[bytes] = []
    for shard in shards(corpus, RAW_LINES, total // min(_PLACES, size // _LEAST_TAKEN) + 1):
        texts += _start_of(shard, size * shard.size // total, progress)
        progress.advance(shard.size)
    name = f"{corpus.name} (sample)"
    files = tuple(GivenText(name, text) for text in texts)
    return Sample(name, files, corpus.unit, corpus.default_unit, plain=True, whole=corpus)


def megabytes_to_hold(corpus: Corpus) -> int | None:
    """How large a sample to explore, or None if this machine has room for the whole."""
    room = memory_limit() // _MEMORY_PER_BYTE
    largest = max(corpus.files, key=lambda file: file.size)
    fits = corpus.size * (_COMPRESSION_RATIO if largest.is_compressed else 1) <= room
    return None if fits else max(min(room, _LARGEST_SAMPLE) // 10**6, 1)


def _start_of(shard: Corpus, size: int, progress: Progress) -> Iterator[bytes]:
    """Its first documents. The last may stop short, at the end of a line if it has one."""
    for document in shard.streams():
        text = bytearray()
        for chunk in [document] if isinstance(document, bytes) else document:
            progress.advance(0)
            text += chunk
            if len(text) > size:
                end = text.find(b"\n", size) + 1 or len(text)
                yield text[:end].decode(errors="ignore").encode()  # less any half of a character
                return
        yield bytes(text)
        size -= len(text)

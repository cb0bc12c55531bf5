"""fastText's subwords: the character n-grams of `<word>`, each hashed to one of many buckets.

>>> Hashing(3, 3, 100).cut(Spans.of([b"where"]))[0].texts()
['<wh', 'whe', 'her', 'ere', 're>']
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans, utf8
from lexiscope.native.arrays import F32, I64, U8, Out, bounds_of
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel
from lexiscope.storage.record import Record
from lexiscope.vectors.bags import Bags
from lexiscope.vectors.settings import LONGEST_SUBWORD

END_OF_LINE = b"</s>"
"""A word of fastText's own, which has no subwords."""
LONGEST_WORD = 10_000
_WORDS_AT_ONCE = 1 << 14


class Hashing(NamedTuple):
    min_n: int
    max_n: int
    buckets: int

    @property
    def is_valid(self) -> bool:
        whole = all(isinstance(number, int) for number in self)
        return whole and 1 <= self.min_n <= self.max_n <= LONGEST_SUBWORD and self.buckets > 0

    def cut(self, words: Spans) -> tuple[Pieces, I64]:
        """Each word's n-grams, shortest first, and the bucket of each."""
        spellings = (words[i] for i in range(len(words)))
        marked = Spans.of(b"" if w == END_OF_LINE else b"<%b>" % w for w in spellings)
        room = len(marked.data) * (self.max_n - self.min_n + 1)
        (starts, ends, hashes), bounds = np.empty((3, room), np.int64), bounds_of(marked.lengths)
        sizes = self.min_n, self.max_n
        count = _cut(marked.data, marked.starts, marked.ends, *sizes, starts, ends, hashes, bounds)
        pieces = Pieces(marked.data, starts[:count], ends[:count], bounds)
        return pieces, hashes[:count] % self.buckets


@dataclass(frozen=True, eq=False)
class Subwords:
    """`rows` has one for each word, then one for each of the buckets in `used`. A bucket that no
    word of the corpus fell in is all zeros and is not stored, so a small text makes a small file.
    """

    hashing: Hashing
    used: I64
    rows: F32

    @property
    def words(self) -> int:
        return len(self.rows) - len(self.used)

    def vectors_of(self, buckets: I64) -> F32:
        places = np.searchsorted(self.used, buckets)
        stored = places < len(self.used)
        stored[stored] = self.used[places[stored]] == buckets[stored]
        vectors = np.zeros((len(buckets), self.rows.shape[1]), np.float32)
        vectors[stored] = self.rows[self.words + places[stored]]
        return vectors

    def parts(self, word: str) -> tuple[list[str], F32]:
        """A word's n-grams, and the vector of each."""
        pieces, buckets = self.hashing.cut(Spans.of([utf8(word)]))
        return pieces.texts(), self.vectors_of(buckets)

    def unseen(self, word: str) -> F32:
        _, vectors = self.parts(word)
        mean: F32 = vectors.sum(axis=0) / max(len(vectors), 1)
        return mean

    def to_record(self) -> Record:
        return Record("subwords", self.hashing._asdict(), {"used": self.used, "rows": self.rows})

    @classmethod
    def from_record(cls, record: Record, words: int, dim: int) -> Subwords:
        hashing, used = Hashing(**record.settings), record.array("used", np.int64)
        ordered = (np.diff(used, prepend=-1, append=hashing.buckets) > 0).all()
        record.check(hashing.is_valid and ordered, "its subwords make no sense")
        return cls(hashing, used, record.array("rows", np.float32, words + len(used), dim))


def bags_of(words: Spans, hashing: Hashing, also_used: I64) -> tuple[Bags, I64]:
    """Each word's own row and then its subwords', and the buckets in use: these words', and
    `also_used`."""
    found, sizes = [], []
    for first in range(0, len(words), _WORDS_AT_ONCE):
        pieces, buckets = hashing.cut(words.take(slice(first, first + _WORDS_AT_ONCE)))
        found.append(buckets)
        sizes.append(np.diff(pieces.bounds))
    buckets, bounds = np.concatenate(found), bounds_of(np.concatenate(sizes))
    in_use = np.zeros(hashing.buckets, np.bool_)
    in_use[buckets] = in_use[also_used] = True
    rows = in_use.cumsum(dtype=np.uint32)[buckets] + (len(words) - 1)
    own = np.arange(len(words) + 1)
    return Bags(np.insert(rows, bounds[:-1], own[:-1]), bounds + own), np.flatnonzero(in_use)


@inline
def _after(data: U8, position: int) -> int:
    """Where the next character starts."""
    position += 1
    while data[at(position)] & 0xC0 == 0x80:
        position += 1
    return position


@kernel
def _cut(
    data: U8,
    word_starts: I64,
    word_ends: I64,
    min_n: int,
    max_n: int,
    starts: Out[I64],
    ends: Out[I64],
    hashes: Out[I64],
    bounds: Out[I64],
) -> int:
    count = 0
    for word in range(len(word_starts)):
        first, last = word_starts[word], word_ends[word]
        for n in range(min_n, max_n + 1):
            start = first
            while start < last:
                end, characters = start, 0
                while end < last and characters < n:
                    end, characters = _after(data, end), characters + 1
                if characters == n and (n > 1 or first < start < last - 1):
                    code = 2166136261  # FNV-1a, on bytes that fastText takes as signed
                    for position in range(start, end):
                        code = (code ^ ((data[at(position)] ^ 128) - 128)) * 16777619 & 0xFFFFFFFF
                    starts[count], ends[count], hashes[count] = start, end, code
                    count += 1
                start = _after(data, start)
        bounds[word + 1] = count
    return count

"""Text repeats itself, so each distinct piece is merged once and its ids are copied after that."""

from collections.abc import Callable

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans
from lexiscope.native.arrays import I64, U32, Out, widened
from lexiscope.native.intrinsics import at, load_word, prefetch, store_word
from lexiscope.native.jit import inline, kernel
from lexiscope.tokenize.bpe.alphabet import SpelledWords
from lexiscope.tokenize.piece_table import PieceTable

_MOST_PIECES = 1 << 20
_MOST_BYTES = 1 << 25
_AHEAD = 24
# A piece's entry is three ids and then how many it has, so that most need one look at memory.
# With more than three, it starts instead with where they lie among the long ones.
_ENTRY = 4


class PieceCache:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._table = PieceTable()
        self._entries = np.zeros(0, np.uint32)
        self._long = np.zeros(0, np.uint32)
        self._long_used = self._bytes = 0

    @property
    def full(self) -> bool:
        return len(self._table) > _MOST_PIECES or self._bytes > _MOST_BYTES

    def encode(self, pieces: Pieces, merge: Callable[[Spans], SpelledWords]) -> tuple[U32, I64]:
        """The ids, and where each sequence's lie among them."""
        known = len(self._table)
        numbers = self._table.add(pieces)
        if len(self._table) > known:
            new = self._table.pieces.take(slice(known, None))
            self._bytes = int(new.ends[-1])
            self._keep(known, merge(new))
        # No piece has more tokens than bytes, but for its `</w>`.
        ids = np.empty(len(pieces.data) + len(pieces) + _ENTRY, np.uint32)
        bounds = np.zeros(len(pieces.bounds), np.int64)
        count = _copy(numbers, pieces.bounds, self._entries, self._long, ids, bounds)
        ids.resize(count, refcheck=False)
        return ids, bounds

    def _keep(self, known: int, words: SpelledWords) -> None:
        if _ENTRY * len(self._table) > len(self._entries):
            self._entries = widened(self._entries, 2 * _ENTRY * len(self._table))
        if (needed := self._long_used + len(words.ids) + _ENTRY) > len(self._long):
            self._long = widened(self._long, 2 * needed)
        entries = self._entries[_ENTRY * known :]
        self._long_used = _enter(words.ids, words.bounds, entries, self._long, self._long_used)


@kernel
def _enter(ids: U32, bounds: I64, entries: Out[U32], long: Out[U32], used: int) -> int:
    for piece in range(len(bounds) - 1):
        start, length = bounds[piece], bounds[piece + 1] - bounds[piece]
        entries[_ENTRY * piece], entries[_ENTRY * piece + _ENTRY - 1] = used, length
        kept, place = (entries, _ENTRY * piece) if length < _ENTRY else (long, used)
        for k in range(length):
            kept[at(place + k)] = ids[at(start + k)]
        used += 0 if length < _ENTRY else length
    return used


@inline
def _copy_four(source: U32, start: int, ids: U32, count: int) -> None:
    store_word(ids, count, load_word(source, start))
    store_word(ids, count + 2, load_word(source, start + 2))


@kernel
def _copy(
    numbers: U32, piece_bounds: I64, entries: U32, long: U32, ids: Out[U32], bounds: Out[I64]
) -> int:
    """Ids are copied four at a time, and any too many are overwritten by the next piece's."""
    count, last = 0, len(numbers) - 1
    for sequence in range(len(bounds) - 1):
        for piece in range(piece_bounds[sequence], piece_bounds[sequence + 1]):
            prefetch(entries, _ENTRY * numbers[at(min(piece + _AHEAD, last))])
            entry = _ENTRY * numbers[at(piece)]
            length = entries[at(entry + _ENTRY - 1)]
            _copy_four(entries, entry, ids, count)
            if length >= _ENTRY:
                for done in range(0, length, 4):
                    _copy_four(long, entries[at(entry)] + done, ids, count + done)
            count += length
        bounds[sequence + 1] = count
    return count

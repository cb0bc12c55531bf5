"""Text repeats itself, so each distinct piece is merged once and its ids are copied after that."""

from collections.abc import Callable

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans
from lexiscope.native.arrays import I64, U32, Out, widened
from lexiscope.native.intrinsics import at, load_word, prefetch, store_word
from lexiscope.native.jit import kernel
from lexiscope.tokenize.bpe.alphabet import Words
from lexiscope.tokenize.piece_table import PieceTable

_MOST_PIECES = 1 << 20
_MOST_BYTES = 1 << 25
_STRIDE = 4  # ids copied at a time, whether or not a piece has so many
_AHEAD = 16


class PieceCache:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._table = PieceTable()
        self._bounds = np.zeros(1, np.uint32)
        self._ids = np.zeros(_STRIDE, np.uint32)
        self._bytes = 0

    @property
    def full(self) -> bool:
        return len(self._table) > _MOST_PIECES or self._bytes > _MOST_BYTES

    def encode(self, pieces: Pieces, merge: Callable[[Spans], Words]) -> tuple[U32, I64]:
        """The ids, and where each sequence's lie among them."""
        known = len(self._table)
        numbers = self._table.add(pieces)
        if len(self._table) > known:
            new = self._table.pieces.take(slice(known, None))
            self._bytes = int(new.ends[-1])
            self._keep(known, merge(new))
        # No piece has more tokens than bytes, but for its `</w>`.
        ids = np.empty(len(pieces.data) + len(pieces) + _STRIDE, np.uint32)
        bounds = np.zeros(len(pieces.bounds), np.int64)
        count = _copy(numbers, pieces.bounds, self._ids, self._bounds, ids, bounds)
        ids.resize(count, refcheck=False)
        return ids, bounds

    def _keep(self, known: int, words: Words) -> None:
        used = int(self._bounds[known])
        if used + len(words.ids) + _STRIDE > len(self._ids):
            self._ids = widened(self._ids, 2 * (used + len(words.ids) + _STRIDE))
        if len(self._table) >= len(self._bounds):
            self._bounds = widened(self._bounds, 2 * len(self._table) + 1)
        self._ids[used : used + len(words.ids)] = words.ids
        self._bounds[known : len(self._table) + 1] = used + words.bounds


@kernel
def _copy(
    numbers: U32, piece_bounds: I64, kept: U32, kept_bounds: U32, ids: Out[U32], bounds: Out[I64]
) -> int:
    count, last = 0, len(numbers) - 1
    for sequence in range(len(bounds) - 1):
        for piece in range(piece_bounds[sequence], piece_bounds[sequence + 1]):
            prefetch(kept_bounds, numbers[at(min(piece + 2 * _AHEAD, last))])
            prefetch(kept, kept_bounds[numbers[at(min(piece + _AHEAD, last))]])
            number = numbers[at(piece)]
            start = kept_bounds[number] & 0xFFFFFFFF
            length, done = kept_bounds[at(number + 1)] - start, 0
            while True:
                store_word(ids, count + done, load_word(kept, start + done))
                store_word(ids, count + done + 2, load_word(kept, start + done + 2))
                done += _STRIDE
                if done >= length:
                    break
            count += length
        bounds[sequence + 1] = count
    return count

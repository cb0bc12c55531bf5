"""The count of every pair at any moment of a replay."""

import numpy as np

from lexiscope.corpus.spans import Spans, padded
from lexiscope.native.arrays import I32, I64, U32, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel
from lexiscope.progress import Progress
from lexiscope.tokenize.bpe.alphabet import SpelledWords
from lexiscope.tokenize.bpe.merges import NO_TOKEN, MergeTable
from lexiscope.tokenize.piece_table import MISSING, PieceTable

_ENDED, _TOUCHED = 3, 5  # joining `b c` in `a b c d` ends three pairs and begins two
_MOST_SNAPSHOTS = 12
_CHUNK = 1 << 17


class PairTable:
    """Numbers pairs of ids as they are first seen, by taking each for a string of eight bytes."""

    def __init__(self) -> None:
        self._table = PieceTable()

    def __len__(self) -> int:
        return len(self._table)

    @property
    def tokens(self) -> U32:
        """A row of left and right token for each pair."""
        return self._table.pieces.data[: 8 * len(self)].view(np.uint32).reshape(-1, 2)

    def add(self, ids: U32, stride: int = 1) -> U32:
        """The number of `ids[i], ids[i + 1]`, for every `stride`-th i."""
        return self._table.add(_as_strings(ids, stride))

    def find(self, ids: U32, stride: int = 1) -> U32:
        return self._table.find(_as_strings(ids, stride))


def _as_strings(ids: U32, stride: int) -> Spans:
    starts = np.arange(0, 4 * len(ids) - 4, 4 * stride)
    return Spans(padded(ids.view(np.uint8).data), starts, starts + 8)


class PairCounts:
    """Kept as a few snapshots, and the changes that each join makes."""

    def __init__(
        self,
        words: SpelledWords,
        counts: I64,
        table: MergeTable,
        joins: I32,
        weights: I64,
        progress: Progress,
    ) -> None:
        """`joins` has rows of `MergeTable.trace`, in order, and `weights` their words' counts."""
        self._table, self._weights = PairTable(), weights
        self._table.add(words.ids)
        self._touched = np.empty((len(joins), _TOUCHED), np.uint32)
        for start in range(0, len(joins), _CHUNK):
            self._touched[start : start + _CHUNK] = self._touch(table, joins[start:][:_CHUNK])
            progress.advance(0)
        self.tokens = self._table.tokens
        self._unreal = np.flatnonzero((self.tokens.view(np.int32) == NO_TOKEN).any(axis=1))
        self._spacing = max(len(joins) // _MOST_SNAPSHOTS + 1, _CHUNK)
        self._snapshots = [np.zeros(len(self._table), np.int64)]
        pairs, owners = self.number(words)
        np.add.at(self._snapshots[0], pairs, counts[owners])
        for start in range(0, len(joins), self._spacing):
            self._snapshots.append(self._moved(self._snapshots[-1], start, start + self._spacing))
        self._latest = 0, self._snapshots[0]

    def after(self, joins: int) -> I64:
        """Each pair's count after so many joins."""
        start, counts = self._latest
        if start != joins:
            nearest = round(joins / self._spacing)
            taken_at = min(nearest * self._spacing, len(self._weights))
            if abs(taken_at - joins) < abs(start - joins):
                start, counts = taken_at, self._snapshots[nearest]
            counts = self._moved(counts, start, joins)
            self._latest = joins, counts
        return counts

    def of_merges(self, table: MergeTable, first_joins: I64) -> I64:
        """The count of each merge's pair just before its first join."""
        pairs = self._table.find(np.stack([table.left, table.right], 1).reshape(-1), stride=2)
        found, touched = np.zeros(len(table), np.int64), self._touched.reshape(-1)
        _watch(touched, self._weights, self._snapshots[0].copy(), pairs, first_joins, found)
        return found

    def find(self, left: int, right: int) -> int | None:
        pair = int(self._table.find(np.array([left, right], np.uint32))[0])
        return None if pair == MISSING else pair

    def number(self, words: SpelledWords) -> tuple[U32, I64]:
        """The pairs in these words, in order, and which word holds each."""
        owners = np.repeat(np.arange(len(words.bounds) - 1), np.diff(words.bounds))
        pairs = self._table.find(words.ids)
        inside = (owners[:-1] == owners[1:]) & (pairs != MISSING)
        return pairs[inside], owners[:-1][inside]

    def _touch(self, table: MergeTable, joins: I32) -> U32:
        ranks, _, before, after = joins.view(np.uint32).T
        left, right, token = table.left[ranks], table.right[ranks], table.result[ranks]
        pairs = np.stack([before, left, left, right, right, after, before, token, token, after], 1)
        return self._table.add(pairs.reshape(-1), stride=2).reshape(-1, _TOUCHED)

    def _moved(self, counts: I64, start: int, stop: int) -> I64:
        between, counts = slice(min(start, stop), max(start, stop)), counts.copy()
        sign = 1 if start < stop else -1
        _replay(self._touched[between].reshape(-1), self._weights[between], sign, counts)
        counts[self._unreal] = 0  # pairs with the edge of a word
        return counts


@inline
def _apply(touched: U32, join: int, weight: int, counts: I64) -> None:
    for k in range(_TOUCHED):
        counts[touched[at(_TOUCHED * join + k)]] += -weight if k < _ENDED else weight


@kernel
def _replay(touched: U32, weights: I64, sign: int, counts: Out[I64]) -> None:
    for join in range(len(weights)):
        _apply(touched, join, sign * weights[join], counts)


@kernel
def _watch(
    touched: U32, weights: I64, counts: Out[I64], pairs: U32, first_joins: I64, found: Out[I64]
) -> None:
    for step in range(len(pairs)):
        if pairs[step] != MISSING:
            found[step] = counts[pairs[step]]
        for join in range(first_joins[step], first_joins[step + 1]):
            _apply(touched, join, weights[join], counts)

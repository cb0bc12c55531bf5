"""The n-grams of each order as a sorted array, each pointing at its range in the next.

    order 1    i ─────────┐   like ───┐   love ───┐       a row for every id
    order 2    (i) like, (i) love     (like) apples   (love) oranges

An n-gram is named by its order and its row. It stores only its last token, since its context is
the row above whose range holds it. So no order or vocabulary is too large for a key. Row −1
stands for an n-gram that is not there, and the empty context is row 0 of order 0.
"""

from __future__ import annotations

import operator

import numpy as np
from numpy.typing import NDArray

from lexiscope.native.arrays import I64, U32, Out, bounds_of, spread, widened
from lexiscope.native.intrinsics import ID_LANES, at, ids_equal, prefetch, trailing_zeros
from lexiscope.native.jit import inline, kernel
from lexiscope.storage.record import Record

MAX_ORDER = 64
ROOT = np.zeros(1, np.int64)

Ngrams = NDArray[np.uint32]
"""A matrix of ids with an n-gram in each row."""

_BATCH = 64
_AS_BEFORE = -2


class Trie:
    """`levels[n - 1]` has the arrays of order n: `words`, and `children` below the top order."""

    def __init__(self, levels: list[Record], size: int) -> None:
        self.levels = levels
        self.size = size
        """The tokenizer's size. Order 1 has two more rows, for `</s>` and `<s>`."""
        self._lengths = [1, *(operator.index(level.settings["length"]) for level in levels)]
        self._arrays: dict[tuple[int, str], U32] = {}
        levels[0].check(self.length(1) == size + 2, "its n-grams do not suit its tokenizer")

    @property
    def order(self) -> int:
        return len(self.levels)

    def length(self, n: int) -> int:
        return self._lengths[n]

    def words(self, n: int) -> U32:
        """The last token of each n-gram."""
        if (n, "words") not in self._arrays:
            words = self.levels[n - 1].array("words", np.uint32, self.length(n))
            self.levels[n - 1].check(words.max(initial=0) < self.size + 2, "it has a stray id")
            self._arrays[n, "words"] = words
        return self._arrays[n, "words"]

    def first_children(self, n: int) -> U32:
        """Row r of order n is the context of the rows `[r]` to `[r + 1]` of order n + 1."""
        if n == 0:
            return np.array([0, self.size + 1], np.uint32)  # all but <s>, which is never predicted
        if (n, "children") not in self._arrays:
            firsts = self.levels[n - 1].array("children", np.uint32, self.length(n) + 1)
            fits = firsts[0] == 0 and firsts[-1] == self.length(n + 1) and _ascends(firsts)
            self.levels[n - 1].check(fits, "its n-grams are out of order")
            self._arrays[n, "children"] = firsts
        return self._arrays[n, "children"]

    def ranges(self, n: int, contexts: I64) -> tuple[I64, I64]:
        """Where the n-grams that follow each context start and end."""
        firsts = self.first_children(n - 1)
        starts = firsts.take(np.maximum(contexts, 0)).astype(np.int64)
        return starts, firsts.take(contexts + 1).astype(np.int64)

    def followers(self, n: int, contexts: I64) -> tuple[I64, I64]:
        """The rows of the n-grams that follow the contexts, and the bounds of each one's run."""
        starts, ends = self.ranges(n, contexts)
        return spread(starts, ends), bounds_of(ends - starts)

    def find(self, n: int, contexts: I64, words: U32) -> I64:
        """The row of each n-gram, from its context's row and its last token."""
        if n == 1:
            return np.where(words < self.size + 2, words.astype(np.int64), -1)
        rows = np.empty(len(words), np.int64)
        scratch = np.empty(4 * _BATCH, np.int64)
        known = self.words(n) if self.length(n) >= ID_LANES else widened(self.words(n), ID_LANES)
        _find(self.first_children(n - 1), known, contexts, words, scratch, rows)
        return rows

    def walk(self, stream: U32, order: int) -> list[I64]:
        """For each n from 0 to `order`, the row of the n-gram that ends at each position."""
        rows = [np.zeros(len(stream), np.int64)]
        for n in range(1, order + 1):
            contexts = np.concatenate([[-1], rows[-1][:-1]])
            rows.append(self.find(n, contexts, stream))
        return rows

    def rows_of(self, ngrams: Ngrams) -> I64:
        rows = np.zeros(len(ngrams), np.int64)
        for n, words in enumerate(np.ascontiguousarray(ngrams.T), 1):
            rows = self.find(n, rows, words)
        return rows

    def contexts_of(self, n: int, rows: I64) -> I64:
        if n == 1:
            return np.zeros(len(rows), np.int64)
        contexts = np.empty(len(rows), np.int64)
        _find_contexts(self.first_children(n - 1), rows, contexts)
        return contexts

    def ngrams(self, n: int, rows: I64) -> Ngrams:
        ngrams = np.empty((len(rows), n), np.uint32)
        for column in reversed(range(n)):
            ngrams[:, column] = self.words(column + 1).take(rows)
            rows = self.contexts_of(column + 1, rows)
        return ngrams

    def suffixes(self, n: int, rows: I64) -> I64:
        """The row, one order down, of each n-gram without its first token."""
        return self.rows_of(self.ngrams(n, rows)[:, 1:])


@kernel
def _ascends(values: U32) -> bool:
    descents = 0
    for i in range(len(values) - 1):
        descents |= values[at(i + 1)] < values[at(i)]
    return descents == 0


@kernel
def _find_contexts(firsts: U32, rows: I64, contexts: Out[I64]) -> None:
    """Rows mostly come in order, so each search starts where the last one ended."""
    context, end = 0, len(firsts) - 1
    for i in range(len(rows)):
        row = rows[i]
        context = min(context + (firsts[at(context + 1)] <= row), end - 1)
        if (row < firsts[at(context)]) | (row >= firsts[at(context + 1)]):
            width = 1
            if row < firsts[at(context)]:
                context, width = 0, end
            while context + width < end and firsts[at(context + width)] <= row:
                context, width = context + width, 2 * width
            width = min(width, end - context)
            while width > 1:
                context += (width >> 1) * (firsts[at(context + (width >> 1))] <= row)
                width -= width >> 1
        contexts[i] = context


@kernel
def _find(
    firsts: U32, words: U32, contexts: I64, wanted: U32, scratch: Out[I64], rows: Out[I64]
) -> None:
    """Binary searches, a batch at a time and in step, so that their cache misses overlap. Each
    ends in one comparison with a whole vector of ids."""
    queries, lows, widths = scratch[:_BATCH], scratch[_BATCH : 2 * _BATCH], scratch[2 * _BATCH :]
    wide = scratch[3 * _BATCH :]
    i = 0
    while i < len(wanted):
        count = 0
        while i < len(wanted) and count < _BATCH:
            context, last = contexts[at(i)], at(max(i - 1, 0))
            again = (i > 0) & (context == contexts[last]) & (wanted[at(i)] == wanted[last])
            rows[at(i)] = _AS_BEFORE if again else -1
            queries[at(count)] = i
            prefetch(firsts, context)
            count += (context >= 0) & ~again
            i += 1
        active = 0
        for k in range(count):
            query = queries[at(k)]
            low = firsts[at(contexts[at(query)])] + 0
            # Ids are distinct and ascend, so id w is among the first w + 1. Common ids are low.
            width = min(firsts[at(contexts[at(query)] + 1)] + 0 - low, wanted[at(query)] + 1)
            lows[at(k)], widths[at(k)], wide[at(active)] = low, width, k
            active += _look_ahead(words, low, width)
        while active:
            unfinished, active = active, 0
            for k in wide[:unfinished]:
                half = widths[at(k)] >> 1
                low = lows[at(k)] + half * (
                    words[at(lows[at(k)] + half)] <= wanted[at(queries[at(k)])]
                )
                lows[at(k)], widths[at(k)], wide[at(active)] = low, widths[at(k)] - half, k
                active += _look_ahead(words, low, widths[at(k)])
        for k in range(count):
            base = min(lows[at(k)], len(words) - ID_LANES)
            inside = ((1 << widths[at(k)]) - 1) << lows[at(k)] - base
            hit = ids_equal(words, base, wanted[at(queries[at(k)])]) & inside
            rows[at(queries[at(k)])] = base + trailing_zeros(hit) if hit else -1
    row = -1
    for i in range(len(rows)):
        row = row if rows[i] == _AS_BEFORE else rows[i]
        rows[i] = row


@inline
def _look_ahead(words: U32, low: int, width: int) -> bool:
    """Fetch what the search of a range will read next. Returns whether it must be halved."""
    wide = width > ID_LANES
    prefetch(words, low + (width >> 1) * wide)
    prefetch(words, low + (width >> 1 if wide else ID_LANES - 1))
    return wide

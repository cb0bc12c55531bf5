"""The merge table, and the rule that applies it: join the adjacent pair of lowest rank, the
leftmost if there are several, until no pair is in the table.

    l o w e s t </w>  →  l o w es t </w>  →  l o w est </w>  →  …  →  low est</w>
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from lexiscope.native.arrays import I32, I64, U32, Out
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import inline, kernel, subroutine
from lexiscope.tokenize.bpe.alphabet import SpelledWords
from lexiscope.tokenize.bpe.ranks import NEVER, rank_of, rank_table
from lexiscope.tokenize.bpe.short_words import (
    BATCH,
    LONGEST,
    Batch,
    merge_batch,
    new_batch,
    write_tokens,
)

MAX_TOKENS = 2_000_000
NO_TOKEN = -1

_WINDOW = 1 << 13
_SYMBOLS_PER_CALL = 1 << 19
_TOKEN, _BEFORE, _AFTER = range(3)
_NO_LOG = np.zeros(0, np.int32)


class MergeTable:
    """Merge i joins the tokens `left[i]` and `right[i]` into `result[i]`. Its rank is i."""

    def __init__(self, left: U32, right: U32, result: U32) -> None:
        self.left, self.right, self.result = left, right, result

    @staticmethod
    def of(pairs: Iterable[Sequence[str]], ids: Mapping[str, int]) -> MergeTable:
        """From each merge's two tokens, as a file spells them."""
        rows = [(ids[left], ids[right], ids[left + right]) for left, right in pairs]
        return MergeTable(*np.array(rows, np.uint32).reshape(-1, 3).T.copy())

    def __len__(self) -> int:
        return len(self.result)

    def take(self, ranks: I64 | slice) -> MergeTable:
        return MergeTable(self.left[ranks], self.right[ranks], self.result[ranks])

    def apply(self, words: SpelledWords, steps: int = NEVER) -> SpelledWords:
        """Merge each word as far as the first `steps` merges take it."""
        return self._apply(words, steps, _NO_LOG) if steps and len(self) else words

    def trace(self, words: SpelledWords) -> I32:
        """A row for each symbol, on the merge that joined it to the one before: its rank (or
        `NEVER`), the highest rank that it waited for, and the tokens on either side of the pair."""
        log = np.full((len(words.ids), 4), NEVER, np.int32)
        self._apply(words, NEVER, log.reshape(-1))
        return log

    def _apply(self, words: SpelledWords, steps: int, log: I32) -> SpelledWords:
        longest = int((words.bounds[1:] - words.bounds[:-1]).max(initial=1))
        scratch = np.empty(2 * longest, np.int64), np.empty(3 * longest, np.int32), new_batch()
        ids, starts = np.empty_like(words.ids), np.empty_like(words.starts)
        bounds = np.zeros(len(words.bounds), np.int64)
        given = words.ids, words.bounds, words.starts, self._slots, self.result, min(steps, NEVER)
        word, start, count, window = 0, 0, 0, _WINDOW
        while word < len(bounds) - 1:
            word, start, count, window = _merge(
                *given, *scratch, ids, bounds, starts, log, word, start, count, window
            )
        return SpelledWords(ids[:count], bounds, starts[:count])

    @cached_property
    def _slots(self) -> I64:
        return rank_table(self.left, self.right)


@inline
def _enter(tree: I64, length: int, position: int, rank: int) -> None:
    """A knock-out tournament between a word's pairs, whose winner is `tree[1]`."""
    node, best = length + position, rank << 32 | position
    tree[at(node)] = best
    while node > 1:
        best = min(best, tree[at(node ^ 1)])
        node >>= 1
        tree[at(node)] = best


@subroutine
def _merge_run(
    symbols: U32,
    start: int,
    length: int,
    slots: I64,
    results: U32,
    steps: int,
    tree: I64,
    links: I32,
    log: I32,
) -> None:
    """Leave the tokens of `symbols[start:][:length]` in `links`, as a doubly linked list."""
    for i in range(length):
        links[at(3 * i + _TOKEN)] = symbols[at(start + i)]
        links[at(3 * i + _BEFORE)], links[at(3 * i + _AFTER)] = i - 1, i + 1
    for i in range(length - 1):
        rank = rank_of(slots, links[at(3 * i + _TOKEN)], links[at(3 * i + 3 + _TOKEN)])
        tree[at(length + i)] = rank << 32 | i
    tree[2 * length - 1] = NEVER << 32
    for node in range(length - 1, 0, -1):
        tree[at(node)] = min(tree[at(2 * node)], tree[at(2 * node + 1)])
    highest = 0
    while tree[1] >> 32 < steps:
        rank, left = tree[1] >> 32, tree[1] & 0xFFFFFFFF
        right, before = links[at(3 * left + _AFTER)], links[at(3 * left + _BEFORE)]
        after, token = links[at(3 * right + _AFTER)], results[at(rank)] & NEVER
        previous = links[at(3 * before + _TOKEN)] if before >= 0 else NO_TOKEN
        following = links[at(3 * after + _TOKEN)] if after < length else NO_TOKEN
        links[at(3 * left + _TOKEN)], links[at(3 * left + _AFTER)] = token, after
        if after < length:
            links[at(3 * after + _BEFORE)] = left
        _enter(tree, length, right, NEVER)
        _enter(tree, length, left, rank_of(slots, token, following) if after < length else NEVER)
        if before >= 0:
            _enter(tree, length, before, rank_of(slots, previous, token))
        if len(log):
            row, highest = 4 * (start + right), max(highest, rank)
            log[row], log[row + 1], log[row + 2], log[row + 3] = rank, highest, previous, following


@kernel
def _merge(
    symbols: U32,
    symbol_bounds: I64,
    symbol_starts: I64,
    slots: I64,
    results: U32,
    steps: int,
    tree: Out[I64],
    links: Out[I32],
    batch: Batch,
    ids: Out[U32],
    bounds: Out[I64],
    starts: Out[I64],
    log: Out[I32],
    word: int,
    start: int,
    count: int,
    window: int,
) -> tuple[int, int, int, int]:
    """Do a share of the work, so that Ctrl-C is heard. Returns the last four arguments, with
    which to go on: the word, the symbol, the count of ids and the size of a window.

    A very long word goes through in windows that fit the cache, each starting on the last token
    kept of the one before. Where both agree on that token, the result is exact: a row of tokens
    is right if each two neighbours are. Where they do not, wider windows start again."""
    if 32 * len(symbols) > len(slots):
        # Fetching the whole table in order costs less than missing on most of it at random.
        for slot in range(0, len(slots), 8):
            prefetch(slots, slot)
        for rank in range(0, len(results), 16):
            prefetch(results, rank)
    work = 0
    while word < len(bounds) - 1 and work < _SYMBOLS_PER_CALL:
        first, end = symbol_bounds[word], symbol_bounds[word + 1]
        if word % BATCH == 0 and start == first and not len(log):
            merge_batch(batch, symbols, symbol_bounds, word, slots, results, steps)
        if end - first <= LONGEST and not len(log):
            count = write_tokens(batch, word % BATCH, symbol_starts, first, ids, starts, count)
            start, work = end, work + end - first
        elif start < end:
            length = end - start if len(log) else min(window, end - start)
            work += length
            _merge_run(symbols, start, length, slots, results, steps, tree, links, log)
            final = start + length == end
            kept = length if final else length - length // 8
            stuck = not final and links[_AFTER] >= kept
            if stuck or (start > first and links[_TOKEN] != ids[count]):
                start, count, window = first, bounds[word], 4 * window
                continue
            position = last = 0
            while position < kept:
                ids[at(count)] = links[at(3 * position + _TOKEN)]
                if len(starts):
                    starts[count] = symbol_starts[start + position]
                last, position = position, links[at(3 * position + _AFTER)]
                count += 1
            start, count = (end, count) if final else (start + last, count - 1)
        if start == end:
            word, window = word + 1, _WINDOW
            bounds[word] = count
    return word, start, count, window

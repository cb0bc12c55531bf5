"""The rule of `merges`, for many short words at once.

Each merge of a word waits for the one before, and mostly for memory. So the words of a batch take
turns, a merge each, and the processor overlaps their waits.

Word w has a row of `tokens` and of `ranks`, which starts at `w * ROW`. Bit i of `standing[w]` says
that a token starts at symbol i.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import I64, U32, Out
from lexiscope.native.intrinsics import at, leading_zeros, least_of_64, trailing_zeros
from lexiscope.native.jit import inline, subroutine
from lexiscope.tokenize.bpe.ranks import NEVER, rank_of

BATCH = 64
ROW = 64
LONGEST = ROW - 2
"""The last two places of a row stand for no symbol: one before the word, and one after it."""

_PLACE = ROW - 1  # the bits of a place, so that the one before the first is the last
_EDGE = NEVER - 1  # a token that no merge names


class Batch(NamedTuple):
    tokens: Out[U32]
    ranks: Out[U32]
    """Of the pair that starts at each place, with the place as a tie-break."""
    standing: Out[I64]
    busy: Out[I64]
    """The words that may have a merge left."""


def new_batch() -> Batch:
    rows, words = np.empty((2, BATCH * ROW), np.uint32), np.empty((2, BATCH), np.int64)
    return Batch(rows[0], rows[1], words[0], words[1])


@inline
def _enter(ranks: U32, row: int, place: int, rank: int) -> None:
    ranks[at(row + place)] = rank * ROW | place


@subroutine
def merge_batch(
    batch: Batch, symbols: U32, bounds: I64, first: int, slots: I64, results: U32, steps: int
) -> None:
    """Merge the words from `first` on, but for those longer than `LONGEST`."""
    tokens, ranks, standing, busy = batch
    count = min(BATCH, len(bounds) - 1 - first)
    for word in range(count):
        start, row = bounds[at(first + word)], word * ROW
        length = bounds[at(first + word + 1)] - start
        length *= length <= LONGEST
        for i in range(ROW):
            _enter(ranks, row, i, NEVER)
        previous = _EDGE
        for i in range(length):
            token = symbols[at(start + i)] & NEVER
            tokens[at(row + i)] = token
            _enter(ranks, row, i - 1 & _PLACE, rank_of(slots, previous, token))
            previous = token
        tokens[at(row + ROW - 2)] = tokens[at(row + ROW - 1)] = _EDGE
        standing[at(word)], busy[at(word)] = (1 << length) - 1, word
    while count:
        # With no branch: the words that have a merge to make, and which it is.
        going = 0
        for k in range(count):
            word = busy[at(k)] & BATCH - 1
            best = least_of_64(ranks, word * ROW)
            busy[at(going)] = best * BATCH | word
            going += best // ROW < steps
        count = going
        for k in range(count):
            word, best = busy[at(k)] & BATCH - 1, busy[at(k)] // BATCH
            row, left, token = word * ROW, best & _PLACE, results[at(best // ROW)] & NEVER
            later = standing[at(word)] & -2 << left
            right, after = trailing_zeros(later), trailing_zeros(later & later - 1 | 1 << LONGEST)
            before = 63 - leading_zeros(standing[at(word)] & (1 << left) - 1) & _PLACE
            standing[at(word)] ^= 1 << right
            tokens[at(row + left)] = token
            previous, following = tokens[at(row + before)] & NEVER, tokens[at(row + after)] & NEVER
            _enter(ranks, row, before, rank_of(slots, previous, token))
            _enter(ranks, row, left, rank_of(slots, token, following))
            _enter(ranks, row, right, NEVER)


@inline
def write_tokens(
    batch: Batch, word: int, symbol_starts: I64, first: int, ids: U32, starts: I64, count: int
) -> int:
    """Add a merged word, whose symbols begin at `first`, to `count` ids. Returns the new count."""
    standing = batch.standing[word]
    while standing:
        ids[at(count)] = batch.tokens[at(word * ROW + trailing_zeros(standing))]
        if len(starts):
            starts[count] = symbol_starts[first + trailing_zeros(standing)]
        standing &= standing - 1
        count += 1
    return count

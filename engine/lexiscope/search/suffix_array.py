"""Every position in a stream, sorted by the tokens from there on.

All occurrences of a phrase are then one run of the array, found by binary search.

It is built by prefix doubling (Larsson and Sadakane). Once positions are ranked by their first
h tokens, sorting each tied group by the rank h places on ranks them by their first 2h.
"""

from itertools import pairwise

import numpy as np

from lexiscope.native.arrays import I64, U32, Out, bounds_of
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import inline, kernel
from lexiscope.ngram.sorting import POSITION, RADIX_BUCKETS, positions_by_token, sort_keys
from lexiscope.progress import Progress
from lexiscope.tokenize.tokenized import count_ids

_BATCH_POSITIONS = 1 << 20
_AHEAD = 16
_STRETCH = 16


class SuffixArray:
    def __init__(self, stream: U32, gap: int, progress: Progress) -> None:
        self.stream, self._gap = stream, gap
        counts = count_ids(stream, gap + 1)
        self.positions = positions_by_token(stream, counts)
        firsts = bounds_of(counts).astype(np.uint32)
        ranks = firsts[stream]
        # Each gap has a rank of its own, so that no comparison runs past the end of a sequence.
        ranks[self.positions[firsts[gap] :]] = np.arange(firsts[gap], len(stream))
        tied = np.flatnonzero(counts[:gap] > 1)
        starts, sizes, depth = firsts[tied], counts[tied].astype(np.uint32), 1
        progress.start("Indexing", 2 * len(stream))
        while len(starts):
            starts, sizes = self._double(ranks, depth, starts, sizes, progress)
            depth *= 2

    def _double(
        self, ranks: U32, depth: int, starts: U32, sizes: U32, progress: Progress
    ) -> tuple[U32, U32]:
        """Sort the tied groups, in batches so that it can be cancelled. Returns those left."""
        bounds = bounds_of(sizes)
        cuts = np.searchsorted(bounds, np.arange(0, bounds[-1], _BATCH_POSITIONS))
        tied_starts, tied_sizes = np.empty((2, bounds[-1] // 2 + 1), np.uint32)
        keys, buckets = np.empty(2 * int(sizes.max()), np.int64), np.empty(RADIX_BUCKETS, np.uint32)
        tied = 0
        for low, high in pairwise([*cuts.tolist(), len(sizes)]):
            tied += _sort_groups(
                self.positions,
                ranks,
                len(ranks).bit_length(),
                depth,
                starts[low:high],
                sizes[low:high],
                keys,
                buckets,
                tied_starts[tied:],
                tied_sizes[tied:],
            )
            progress.advance(int(bounds[high] - bounds[low]))
        return tied_starts[:tied], tied_sizes[:tied]

    def occurrences(self, phrase: U32) -> U32:
        """Where a phrase starts, in order of what follows it. It must hold no gap."""
        low, high = _find_run(self.stream, self.positions, phrase)
        return self.positions[low:high]

    def followers(self, occurrences: U32, length: int) -> tuple[U32, I64]:
        """The tokens that follow a phrase of this length, and how often each does.

        They are in order, so a stretch with the same one at both ends need not be looked into.
        """
        after = self.stream[length:]
        marks = after.take(occurrences[::_STRETCH])
        mixed = np.flatnonzero(np.diff(marks, append=-1)) * _STRETCH
        places = (mixed[:, None] + np.arange(_STRETCH + 1)).ravel()
        places = places[places < len(occurrences)]
        tokens = after.take(occurrences.take(places))
        firsts = np.flatnonzero((np.diff(tokens, prepend=-1) != 0) & (tokens != self._gap))
        ends = np.append(places[firsts], len(occurrences))[1:]
        return tokens[firsts], np.diff(ends, prepend=0)


@kernel
def _sort_groups(
    positions: Out[U32],
    ranks: Out[U32],
    bits: int,
    depth: int,
    starts: U32,
    sizes: U32,
    keys: Out[I64],
    buckets: Out[U32],
    tied_starts: Out[U32],
    tied_sizes: Out[U32],
) -> int:
    """A position's rank is where its group starts. Returns the number of groups still tied."""
    tied = 0
    for group in range(len(starts)):
        start, size = starts[group] + 0, sizes[group] + 0
        coming = starts[min(group + _AHEAD, len(starts) - 1)]
        prefetch(ranks, positions[coming] + depth)
        prefetch(ranks, positions[coming + 1] + depth)
        for i in range(size):
            position = positions[at(start + i)] + 0
            keys[at(i)] = (ranks[at(position + depth)] + 0) << 32 | position
        first = sort_keys(keys, size, bits, buckets)
        run = 0
        for i in range(size):
            key = keys[at(first + i)]
            positions[at(start + i)] = key & POSITION
            ranks[at(key & POSITION)] = start + run
            if i + 1 == size or keys[at(first + i + 1)] >> 32 != key >> 32:
                if i > run:
                    tied_starts[tied], tied_sizes[tied] = start + run, i + 1 - run
                    tied += 1
                run = i + 1
    return tied


@inline
def _count_below(stream: U32, positions: U32, phrase: U32, inclusive: bool) -> int:
    low, high = 0, len(positions)
    while low < high:
        middle = (low + high) // 2
        start, same = positions[middle] + 0, 0
        # The stream ends in a gap, which no phrase matches.
        while same < len(phrase) and stream[start + same] == phrase[same]:
            same += 1
        if inclusive if same == len(phrase) else stream[start + same] < phrase[same]:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _find_run(stream: U32, positions: U32, phrase: U32) -> tuple[int, int]:
    return (
        _count_below(stream, positions, phrase, False),
        _count_below(stream, positions, phrase, True),
    )

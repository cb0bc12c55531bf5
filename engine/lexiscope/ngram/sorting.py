"""Sorting positions in a stream by token, for counting n-grams and for the suffix array."""

import numpy as np

from lexiscope.native.arrays import I64, U32, Out, bounds_of
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel, subroutine
from lexiscope.storage.scratch import IN_MEMORY, Scratch

POSITION = 0xFFFFFFFF
"""A sort key is `token << 32 | position`. This masks the position."""

RADIX_BUCKETS = 1 << 11

_FEW = 96


def positions_by_token(stream: U32, counts: I64, scratch: Scratch = IN_MEMORY) -> U32:
    """Every position, grouped by the token that stands there. `counts` covers each id in it."""
    positions = scratch.empty(len(stream), np.uint32)
    _scatter(stream, bounds_of(counts).astype(np.uint32), positions)
    return positions


@kernel
def _scatter(stream: U32, cursors: Out[U32], positions: Out[U32]) -> None:
    for position in range(len(stream)):
        token = stream[at(position)]
        positions[cursors[token]] = position
        cursors[token] += 1


@subroutine
def sort_keys(keys: I64, count: int, bits: int, buckets: U32) -> int:
    """Sort the first `count` keys by their token, which has `bits` bits.

    `keys` has room for twice as many. The result is in one half: this returns where it starts.
    """
    if count <= _FEW:
        # A key's place is the number of smaller keys. Quadratic, but with no branch to
        # mispredict and eight comparisons to an instruction.
        for i in range(count):
            key, place = keys[at(i)], count
            for j in range(count):
                place += keys[at(j)] < key
            keys[at(place)] = key
        return count
    widest = 7 if count < 1024 else 11
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    mask = (1 << width) - 1
    source, target = 0, count
    for shift in range(32, 32 + bits, width):  # radix sort, lowest digit first
        for digit in range(mask + 1):
            buckets[at(digit)] = 0
        for i in range(count):
            buckets[at(keys[at(source + i)] >> shift & mask)] += 1
        place = 0
        for digit in range(mask + 1):
            buckets[at(digit)], place = place, place + buckets[at(digit)]
        for i in range(count):
            key = keys[at(source + i)]
            digit = key >> shift & mask
            keys[at(target + buckets[at(digit)])] = key
            buckets[at(digit)] += 1
        source, target = target, source
    return source

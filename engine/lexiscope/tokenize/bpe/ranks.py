"""A hash table from a pair of tokens to the rank of its merge.

A slot is one word: `left, right, rank`. Eight make a bucket, which fills a cache line and is
searched all at once, so a lookup takes no branch on whether the pair is there.
"""

import numpy as np

from lexiscope.native.arrays import I64, U32, Out
from lexiscope.native.intrinsics import at, least_xor_of_8, shift_right
from lexiscope.native.jit import inline, kernel

NEVER = (1 << 21) - 1
"""The rank of a pair that is not in the table. Two ids and a rank fit one word."""

_BUCKET = 8
_EMPTY = (1 << 63) - 1
_MIX = 0x2545F4914F6CDD1D


def rank_table(left: U32, right: U32) -> I64:
    size = max(2 << len(left).bit_length(), _BUCKET)
    room = np.full(size + _BUCKET, _EMPTY, np.int64)
    slots = room[-room.ctypes.data % 64 // 8 :][:size]  # starts where a cache line does
    _fill(left, right, slots)
    return slots


@inline
def _bucket(slots: I64, pair: int) -> int:
    first: int = shift_right(pair * _MIX, 36) & len(slots) - _BUCKET
    return first


@inline
def rank_of(slots: I64, left: int, right: int) -> int:
    pair = left << 21 | right
    bucket = _bucket(slots, pair)
    while True:
        # Only the pair's own slot is left with nothing but its rank.
        rank: int = min(least_xor_of_8(slots, bucket, pair << 21), NEVER)
        if (slots[at(bucket + _BUCKET - 1)] == _EMPTY) | (rank != NEVER):
            return rank
        bucket = bucket + _BUCKET & len(slots) - 1


@kernel
def _fill(left: U32, right: U32, slots: Out[I64]) -> None:
    """Of two merges of one pair, the later counts."""
    for rank in range(len(left)):
        pair = (left[rank] & NEVER) << 21 | right[rank] & NEVER
        slot = _bucket(slots, pair)
        while slots[slot] != _EMPTY and slots[slot] >> 21 != pair:
            slot = slot + 1 & len(slots) - 1
        slots[slot] = pair << 21 | rank

"""A count for each n-gram, in two bytes. The few larger ones keep their excess on the side."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiscope.native.arrays import I64, U16, U32, Out, bounds_of, widened
from lexiscope.native.intrinsics import SHORT_LANES, at, prefetch, shorts_above, sum_shorts
from lexiscope.native.jit import inline, kernel
from lexiscope.storage.record import Record

_CAP = 0xFFFF
_STRIDE = 64
_AHEAD = 16


class Tally(NamedTuple):
    """For each range of rows: the sum of its counts, and how many are 1, 2, and 3 or more."""

    total: I64
    ones: I64
    twos: I64
    more: I64

    @property
    def distinct(self) -> I64:
        return self.ones + self.twos + self.more


@dataclass(frozen=True, eq=False)
class CountColumn:
    capped: U16
    large_rows: I64
    excess: I64

    @staticmethod
    def of(counts: NDArray[Any]) -> CountColumn:
        large = np.flatnonzero(counts >= _CAP)
        capped = counts.astype(np.uint16)
        capped[large] = _CAP
        return CountColumn(capped, large, counts[large].astype(np.int64) - _CAP)

    def take(self, rows: I64) -> I64:
        """The counts of these rows. Row −1, an n-gram that was never seen, has count 0."""
        counts = np.empty(len(rows), np.int64)
        if _take(self.capped, np.ascontiguousarray(rows), counts):
            large = np.flatnonzero(counts == _CAP)
            counts[large] += self._excess_between(rows[large], rows[large] + 1)
        return counts

    def between(self, start: int, stop: int) -> I64:
        counts = self.capped[start:stop].astype(np.int64)
        inside = slice(*np.searchsorted(self.large_rows, [start, stop]))
        counts[self.large_rows[inside] - start] += self.excess[inside]
        return counts

    def tally(self, firsts: U32, contexts: I64) -> Tally:
        """For each context c, the rows `firsts[c]` to `firsts[c + 1]`, and none for context −1.
        They are summed as they are asked for, so a file holds nothing for each context."""
        sums = np.empty((4, len(contexts)), np.int64)
        counts = (
            self.capped if len(self.capped) >= SHORT_LANES else widened(self.capped, SHORT_LANES)
        )
        _tally(counts, self._running, firsts, contexts, sums.ravel())
        tally = Tally(*sums)
        if len(self.large_rows):
            large = np.flatnonzero(tally.total >= _CAP)
            tally.total[large] += self._excess_between(
                firsts[contexts[large]], firsts[contexts[large] + 1]
            )
        return tally

    def _excess_between(self, starts: I64 | U32, ends: I64 | U32) -> I64:
        rows, sums = self.large_rows, self._excess_sums
        return sums[rows.searchsorted(ends)] - sums[rows.searchsorted(starts)]

    @cached_property
    def _running(self) -> I64:
        running = np.zeros(4 * (len(self.capped) // _STRIDE + 1), np.int64)
        _accumulate(self.capped, running)
        return running

    @cached_property
    def _excess_sums(self) -> I64:
        return bounds_of(self.excess)

    def to_record(self) -> Record:
        return Record(
            "counts",
            {},
            {"capped": self.capped, "large_rows": self.large_rows, "excess": self.excess},
        )

    @staticmethod
    def from_record(record: Record, length: int) -> CountColumn:
        large_rows = record.array("large_rows", np.int64)
        excess = record.array("excess", np.int64, len(large_rows))
        ordered = np.all(np.diff(large_rows, prepend=-1, append=length) > 0)
        record.check(ordered and np.all(excess >= 0), "its large counts are out of order")
        return CountColumn(record.array("capped", np.uint16, length), large_rows, excess)


@kernel
def _take(capped: U16, rows: I64, counts: Out[I64]) -> bool:
    """Returns whether any count is at the cap."""
    any_large = False
    for i in range(len(rows)):
        prefetch(capped, rows[at(min(i + 2 * _AHEAD, len(rows) - 1))])
        counts[i] = capped[at(rows[i])] if 0 <= rows[i] < len(capped) else 0
        any_large |= counts[i] == _CAP
    return any_large


@inline
def _scan(counts: U16, start: int, end: int) -> tuple[int, int, int, int]:
    """A tally, a vector of rows at a time: loops of uneven length would mispredict their ends."""
    total = seen = repeated = more = 0
    for row in range(start, end, SHORT_LANES):
        base = min(row, len(counts) - SHORT_LANES)
        mask = ((1 << min(end - row, SHORT_LANES)) - 1) << row - base
        total += sum_shorts(counts, base, mask)
        seen += shorts_above(counts, base, mask, 0)
        repeated += shorts_above(counts, base, mask, 1)
        more += shorts_above(counts, base, mask, 2)
    return total, seen - repeated, repeated - more, more


@kernel
def _accumulate(counts: U16, running: Out[I64]) -> None:
    """Four numbers for each multiple of `_STRIDE`: the tally of all the rows before it."""
    for k in range(len(counts) // _STRIDE):
        tally = _scan(counts, k * _STRIDE, (k + 1) * _STRIDE)
        for field in range(4):
            running[4 * k + 4 + field] = running[4 * k + field] + tally[field]


@inline
def _range(firsts: U32, contexts: I64, i: int) -> tuple[int, int]:
    context = contexts[at(min(i, len(contexts) - 1))]
    return firsts[at(max(context, 0))] + 0, firsts[at(context + 1)] + 0


@kernel
def _tally(counts: U16, running: I64, firsts: U32, contexts: I64, sums: Out[I64]) -> None:
    """Scan the two ends of each range, and take what lies between from the running tallies."""
    total = ones = twos = more = 0
    for i in range(len(contexts)):
        prefetch(firsts, contexts[at(min(i + 2 * _AHEAD, len(contexts) - 1))])
        low, high = _range(firsts, contexts, i + _AHEAD)
        prefetch(counts, low)
        prefetch(counts, low + SHORT_LANES - 1)
        if high - low > _STRIDE:
            prefetch(counts, high - 1)
            prefetch(running, 4 * (low // _STRIDE + 1))
            prefetch(running, 4 * (high // _STRIDE))
        start, end = _range(firsts, contexts, i)
        if i and contexts[at(i)] == contexts[at(i - 1)]:
            pass  # the same context again
        elif end - start <= _STRIDE:
            total, ones, twos, more = _scan(counts, start, end)
        else:
            first, last = -(-start // _STRIDE), end // _STRIDE
            head, tail = _scan(counts, start, first * _STRIDE), _scan(counts, last * _STRIDE, end)
            before, after = running[4 * first :], running[4 * last :]
            total = head[0] + after[0] - before[0] + tail[0]
            ones = head[1] + after[1] - before[1] + tail[1]
            twos = head[2] + after[2] - before[2] + tail[2]
            more = head[3] + after[3] - before[3] + tail[3]
        for field, value in enumerate((total, ones, twos, more)):
            sums[at(field * len(contexts) + i)] = value

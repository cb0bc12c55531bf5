"""A count for each n-gram, in two bytes. The few larger ones keep their excess on the side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiscope.native.arrays import I64, U16, Out, bounds_of
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.storage.record import Record

_CAP = 0xFFFF
_WIDE = 256  # a range this long is worth remembering
_MEMO = 4096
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

    @staticmethod
    def concatenate(columns: Sequence[CountColumn]) -> CountColumn:
        firsts = bounds_of(np.array([len(column.capped) for column in columns]))
        return CountColumn(
            np.concatenate([column.capped for column in columns]),
            np.concatenate([c.large_rows + at for c, at in zip(columns, firsts, strict=False)]),
            np.concatenate([column.excess for column in columns]),
        )

    def take(self, rows: I64) -> I64:
        """The counts of these rows. Row −1, an n-gram that was never seen, has count 0."""
        if not len(self.capped):
            return np.zeros(len(rows), np.int64)
        counts: I64 = np.multiply(self.capped.take(rows), rows >= 0, dtype=np.int64)
        if len(self.large_rows):
            large = np.flatnonzero(counts == _CAP)
            counts[large] += self._excess_between(rows[large], rows[large] + 1)
        return counts

    def between(self, start: int, stop: int) -> I64:
        counts = self.capped[start:stop].astype(np.int64)
        inside = slice(*np.searchsorted(self.large_rows, [start, stop]))
        counts[self.large_rows[inside] - start] += self.excess[inside]
        return counts

    def tally(self, starts: I64, ends: I64) -> Tally:
        """Ranges are summed as they are asked for, so a file holds nothing for each context."""
        sums = np.empty((4, len(starts)), np.int64)
        memo = np.full(min(1 << len(starts).bit_length(), _MEMO), -1)
        _tally(self.capped, starts, ends, memo, *sums)
        tally = Tally(*sums)
        if len(self.large_rows):
            large = np.flatnonzero(tally.total >= _CAP)
            tally.total[large] += self._excess_between(starts[large], ends[large])
        return tally

    def _excess_between(self, starts: I64, ends: I64) -> I64:
        rows, sums = self.large_rows, self._excess_sums
        return sums[rows.searchsorted(ends)] - sums[rows.searchsorted(starts)]

    @cached_property
    def _excess_sums(self) -> I64:
        return bounds_of(self.excess)

    def to_record(self) -> Record:
        arrays = {"capped": self.capped, "large_rows": self.large_rows, "excess": self.excess}
        return Record("counts", arrays=arrays)

    @staticmethod
    def from_record(record: Record, length: int) -> CountColumn:
        large_rows = record.array("large_rows", np.int64)
        excess = record.array("excess", np.int64, len(large_rows))
        ordered = np.all(np.diff(large_rows, prepend=-1, append=length) > 0)
        record.check(ordered and np.all(excess >= 0), "its large counts are out of order")
        return CountColumn(record.array("capped", np.uint16, length), large_rows, excess)


@kernel
def _tally(
    counts: U16,
    starts: I64,
    ends: I64,
    memo: Out[I64],
    totals: Out[I64],
    ones: Out[I64],
    twos: Out[I64],
    more: Out[I64],
) -> None:
    for i in range(len(starts)):
        prefetch(counts, starts[min(i + _AHEAD, len(starts) - 1)])
        start, end = starts[i], ends[i]
        if end - start >= _WIDE:
            # Common contexts recur, so point to the last answer for the same range.
            slot = (start * 0x9E3779B1 >> 16) & (len(memo) - 1)
            last, memo[slot] = memo[slot], i
            if last >= 0 and starts[last] == start and ends[last] == end:
                totals[i], ones[i] = totals[last], ones[last]
                twos[i], more[i] = twos[last], more[last]
                continue
        total = once = twice = often = 0
        for row in range(start, end):
            count = counts[at(row)]
            total += count
            once += count == 1
            twice += count == 2
            often += count > 2
        totals[i], ones[i], twos[i], more[i] = total, once, twice, often

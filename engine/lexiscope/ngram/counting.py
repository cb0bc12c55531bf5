"""Counting: a stream of ids in, a trie of counts out.

The positions in the stream are grouped by the token at each: those groups are the unigrams.
Sorting each group by the token after splits it into bigrams, and so on up. A group's size is its
n-gram's count, and the groups come out in trie order.

A shard is a range of first tokens. Shards share nothing, so they run on threads or on a cluster,
fit in the processor's cache, and merge by being laid end to end.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.language.stream import gap_id
from lexiscope.native.arrays import I64, U32, Out, bounds_of, sum_runs
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.ngram.count_column import CountColumn
from lexiscope.ngram.counts import SPECTRUM, NgramCounts
from lexiscope.ngram.sorting import POSITION, RADIX_BUCKETS, positions_by_token, sort_keys
from lexiscope.storage.record import Record
from lexiscope.storage.scratch import IN_MEMORY, Growing, Scratch
from lexiscope.tokenize.tokenized import count_ids

SHARD_POSITIONS = 1 << 16

_AHEAD = 24
_ROWS_AT_ONCE = 1 << 20


@dataclass
class _Level:
    """One order of one shard."""

    words: U32
    columns: dict[str, U32 | I64]
    followers: U32 | I64 | None = None
    spectra: dict[str, I64] = field(default_factory=dict)


class _Merged:
    """One order of all the shards so far."""

    def __init__(self, room: int, scratch: Scratch) -> None:
        self._words = Growing(np.uint32, scratch, room)
        self._children, self._child_count = Growing(np.uint32, scratch, room + 1), 0
        self._children.append(np.zeros(1))
        self._capped: dict[str, Growing[np.uint16]] = defaultdict(
            lambda: Growing(np.uint16, scratch, room)
        )
        self._large: dict[str, list[tuple[I64, I64]]] = defaultdict(list)
        self._spectra: dict[str, I64] = defaultdict(lambda: np.zeros(SPECTRUM, np.int64))

    def append(self, level: _Level) -> None:
        for rows in _slices(len(level.words)):
            for name, counts in level.columns.items():
                column = CountColumn.of(counts[rows])
                self._capped[name].append(column.capped)
                self._large[name].append((len(self._words) + column.large_rows, column.excess))
            if level.followers is not None:
                children = np.cumsum(level.followers[rows], dtype=np.uint32)
                children += self._child_count
                self._children.append(children)
                self._child_count = int(children.max(initial=self._child_count))
            self._words.append(level.words[rows])
        for name, spectrum in level.spectra.items():
            self._spectra[name] += spectrum

    def to_record(self) -> Record:
        parts = {}
        for name, capped in self._capped.items():
            rows, excess = map(np.concatenate, zip(*self._large[name], strict=True))
            parts[name] = CountColumn(capped.finish(), rows, excess).to_record()
        arrays = {"words": self._words.finish()}
        if "adjusted" in parts:  # every order but the top
            arrays["children"] = self._children.finish()
        spectra = {f"{name}_spectrum": counts.tolist() for name, counts in self._spectra.items()}
        return Record("level", {"length": len(self._words), **spectra}, arrays, parts)


def count_ngrams(
    stream: U32,
    size: int,
    thresholds: Sequence[int],
    workers: Workers,
    scratch: Scratch = IN_MEMORY,
) -> NgramCounts:
    """Count an order for each threshold, dropping n-grams whose count is no higher than theirs."""
    order, gap, progress = len(thresholds), gap_id(size), workers.progress
    progress.start("Counting n-grams", len(stream))
    counts = count_ids(stream, gap + 1)
    positions, firsts = positions_by_token(stream, counts, scratch), bounds_of(counts)
    # A common token is a large shard by itself, and each thread has a few shards under way.
    room = replace(scratch, limit=scratch.limit // (4 * workers.threads))

    def count_shard(tokens: tuple[int, int]) -> list[_Level]:
        low, high = tokens
        shard = room.empty(int(firsts[high] - firsts[low]), np.uint32)
        shard[:] = positions[firsts[low] : firsts[high]]
        words = np.arange(low, high, dtype=np.uint32)
        levels = [_Level(words, {"count": counts[low:high].astype(np.uint32)})]
        for _ in range(order - 1):
            levels.append(_extend(stream, gap, shard, levels, room))
            progress.advance(0)
        _take_spectra(levels, start_id=size + 1)
        if any(thresholds):
            _prune(levels, thresholds)
        return levels

    cuts = np.searchsorted(firsts[:gap], np.arange(0, firsts[gap], SHARD_POSITIONS * workers.grain))
    edges = np.unique(np.append(cuts, [0, gap])).tolist()
    merged = [_Merged(max(len(stream), gap), scratch) for _ in range(order)]
    for shard in workers.map(count_shard, pairwise(edges)):
        for whole, level in zip(merged, shard, strict=True):
            whole.append(level)
        progress.advance(int(shard[0].columns["count"].sum()))
    return NgramCounts([whole.to_record() for whole in merged], size)


def _slices(length: int) -> list[slice]:
    """One at least. Work on a slice needs little memory, however large its shard."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, length or 1, _ROWS_AT_ONCE)]


def _extend(stream: U32, gap: int, positions: U32, levels: list[_Level], room: Scratch) -> _Level:
    """The next order up. On the way it completes the last level."""
    last, n, bits = levels[-1], len(levels), gap.bit_length()
    sizes = last.columns["count"].astype(np.uint32, copy=False)
    adjusted, followers = room.empty(len(sizes), np.uint32), room.empty(len(sizes), np.uint32)
    words, counts = room.empty(len(positions), np.uint32), room.empty(len(positions), np.uint32)
    keys = room.empty(2 * int(sizes.max(initial=0)), np.int64)
    seen, buckets = np.zeros(gap + 1, np.uint32), np.empty(RADIX_BUCKETS, np.uint32)
    rows = _split_groups(
        stream,
        gap,
        bits,
        n,
        positions,
        sizes,
        keys,
        buckets,
        seen,
        adjusted,
        followers,
        words,
        counts,
    )
    last.columns["adjusted"], last.followers = adjusted, followers
    return _Level(words[:rows], {"count": counts[:rows]})


def _take_spectra(levels: list[_Level], start_id: int) -> None:
    for level in levels:
        # <s> alone is a context but never an event. It has the last row of the last shard.
        events = len(level.words) - (level is levels[0] and level.words[-1] == start_id)
        for name, column in level.columns.items():
            parts = [column[:events][rows] for rows in _slices(events)]
            small = [[np.count_nonzero(part == k + 1) for k in range(SPECTRUM)] for part in parts]
            level.spectra[name] = np.sum(small, axis=0)


def _prune(levels: list[_Level], thresholds: Sequence[int]) -> None:
    """Each context remembers what it lost, so that its other n-grams keep their probabilities."""
    for n in reversed(range(1, len(levels))):
        level, above = levels[n], levels[n - 1]
        assert above.followers is not None
        kept, bounds = level.columns["count"] > thresholds[n], bounds_of(above.followers)
        for name in sorted(level.columns.keys() & {"count", "adjusted"}):
            above.columns[f"pruned_{name}"] = sum_runs(level.columns[name] * ~kept, bounds)
        above.followers = sum_runs(kept, bounds)
        level.words = level.words[kept]
        level.columns = {name: column[kept] for name, column in level.columns.items()}
        level.followers = None if level.followers is None else level.followers[kept]


@kernel
def _split_groups(
    stream: U32,
    gap: int,
    bits: int,
    n: int,
    positions: Out[U32],
    sizes: U32,
    keys: Out[I64],
    buckets: Out[U32],
    seen: Out[U32],
    adjusted: Out[U32],
    followers: Out[U32],
    words: Out[U32],
    counts: Out[U32],
) -> int:
    """Split each group of positions, where one n-gram starts, by the token that follows it.

    Writes each group's `adjusted` count and number of `followers`, and the `words` and `counts`
    of the new groups, whose positions replace the old. Returns how many those are.
    """
    read = written = rows = 0
    for group in range(len(sizes)):
        count = distinct_before = 0
        for _ in range(sizes[at(group)]):
            prefetch(stream, positions[at(min(read + _AHEAD, len(positions) - 1))] + n)
            position = positions[at(read)] + 0
            read += 1
            before, after = stream[at(position - 1)], stream[at(position + n)]
            distinct_before += (seen[before] != group + 1) | (before == gap)
            seen[before] = group + 1
            keys[at(count)] = (after + 0) << 32 | position
            count += after != gap
        first = sort_keys(keys, count, bits, buckets) if count > 1 else 0
        rows_before, previous, run = rows, -1, 0
        for i in range(count):
            key = keys[at(first + i)]
            is_new = key >> 32 != previous
            previous = key >> 32
            rows += is_new
            run = 1 if is_new else run + 1
            words[at(rows - 1)], counts[at(rows - 1)] = previous, run
            positions[at(written + i)] = key & POSITION
        written += count
        adjusted[at(group)], followers[at(group)] = distinct_before, rows - rows_before
    return rows

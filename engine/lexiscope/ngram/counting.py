"""Counting: a stream of ids in, a trie of counts out.

The positions in the stream are grouped by the token at each: those groups are the unigrams.
Sorting each group by the token after splits it into bigrams, and so on up. A group's size is its
n-gram's count, and the groups come out in trie order.

A shard is a range of first tokens. Shards share nothing, so they run on threads, fit in the
processor's cache, and merge by being laid end to end.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from lexiscope.native.arrays import I64, U16, U32, Out, bounds_of, sum_runs
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.native.memory import require_memory
from lexiscope.native.threads import in_order
from lexiscope.ngram.count_column import CountColumn
from lexiscope.ngram.counts import SPECTRUM, NgramCounts
from lexiscope.ngram.sorting import POSITION, RADIX_BUCKETS, positions_by_token, sort_keys
from lexiscope.ngram.stream import gap_id
from lexiscope.progress import Progress
from lexiscope.storage.record import Record
from lexiscope.tokenize.tokenized import count_ids

SHARD_POSITIONS = 1 << 16

_AHEAD = 24
_BYTES_PER_NGRAM = 8


@dataclass
class _Level:
    """One order of one shard."""

    words: U32
    columns: dict[str, U32 | I64]
    followers: U32 | I64 | None = None
    spectra: dict[str, I64] = field(default_factory=dict)


class _Merged:
    """One order of all the shards so far. Room that is reserved but never filled costs nothing."""

    def __init__(self, room: int) -> None:
        self._length = 0
        self._words, self._children = np.empty(room, np.uint32), np.zeros(room + 1, np.uint32)
        self._capped: dict[str, U16] = defaultdict(lambda: np.empty(room, np.uint16))
        self._large: dict[str, list[tuple[I64, I64]]] = defaultdict(list)
        self._spectra: dict[str, I64] = defaultdict(lambda: np.zeros(SPECTRUM, np.int64))

    def __len__(self) -> int:
        return self._length

    def append(self, level: _Level) -> None:
        start, end = self._length, self._length + len(level.words)
        self._words[start:end] = level.words
        if level.followers is not None:
            children = self._children[start : end + 1]
            children[1:] = level.followers
            np.cumsum(children, dtype=np.uint32, out=children)
        for name, counts in level.columns.items():
            column = CountColumn.of(counts)
            self._capped[name][start:end] = column.capped
            self._large[name].append((start + column.large_rows, column.excess))
        for name, spectrum in level.spectra.items():
            self._spectra[name] += spectrum
        self._length = end

    def to_record(self) -> Record:
        length, parts = self._length, {}
        for name, capped in self._capped.items():
            rows, excess = map(np.concatenate, zip(*self._large[name], strict=True))
            parts[name] = CountColumn(capped[:length], rows, excess).to_record()
        arrays = {"words": self._words[:length]}
        if "adjusted" in parts:  # every order but the top
            arrays["children"] = self._children[: length + 1]
        spectra = {f"{name}_spectrum": counts.tolist() for name, counts in self._spectra.items()}
        return Record("level", {"length": length, **spectra}, arrays, parts)


def count_ngrams(
    stream: U32,
    size: int,
    thresholds: Sequence[int],
    threads: int | None,
    progress: Progress,
) -> NgramCounts:
    """Count an order for each threshold, dropping n-grams whose count is no higher than theirs."""
    order, gap = len(thresholds), gap_id(size)
    progress.start("Counting n-grams", len(stream))
    counts = count_ids(stream, gap + 1)
    positions, firsts = positions_by_token(stream, counts), bounds_of(counts)

    def count_shard(tokens: tuple[int, int]) -> list[_Level]:
        low, high = tokens
        shard = positions[firsts[low] : firsts[high]]
        words = np.arange(low, high, dtype=np.uint32)
        levels = [_Level(words, {"count": counts[low:high].astype(np.uint32)})]
        for _ in range(order - 1):
            levels.append(_extend(stream, gap, shard, levels))
            progress.advance(len(shard) / order)
        _take_spectra(levels, start_id=size + 1)
        if any(thresholds):
            _prune(levels, thresholds)
        return levels

    cuts = np.searchsorted(firsts[:gap], np.arange(0, firsts[gap], SHARD_POSITIONS))
    edges = np.unique(np.append(cuts, [0, gap])).tolist()
    counted = 0
    merged = [_Merged(room=max(len(stream), gap)) for _ in range(order)]
    for shard in in_order(count_shard, pairwise(edges), threads):
        for whole, level in zip(merged, shard, strict=True):
            whole.append(level)
        # Projected from the first shards, whose common tokens repeat the most.
        counted, stored = counted + int(shard[0].columns["count"].sum()), sum(map(len, merged))
        needed = 8 * len(stream) + _BYTES_PER_NGRAM * stored * firsts[gap] / max(counted, SHARD_POSITIONS)
        require_memory(needed, f"A {order}-gram model", "Lower --order, or raise --prune.")
    return NgramCounts([whole.to_record() for whole in merged], size)


def _extend(stream: U32, gap: int, positions: U32, levels: list[_Level]) -> _Level:
    """The next order up. On the way it completes the last level."""
    last, n, bits = levels[-1], len(levels), gap.bit_length()
    sizes = last.columns["count"].astype(np.uint32, copy=False)
    adjusted, followers = np.empty((2, len(sizes)), np.uint32)
    words, counts = np.empty(len(positions), np.uint32), np.empty(len(positions), np.uint32)
    keys = np.empty(2 * int(sizes.max(initial=0)), np.int64)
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
            small = [np.count_nonzero(column[:events] == k + 1) for k in range(SPECTRUM)]
            level.spectra[name] = np.array(small)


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

"""The co-occurrence matrix X, from which GloVe and SVD start.

X[i, j] counts the times that word j lies within the window of word i, on either side. Words that
get no vector are left out first. A row is summed in one small array, by visiting each place where
its word occurs, so there is nothing to sort or merge.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.errors import require
from lexiscope.native.arrays import F32, F64, I64, U32, Out, bounds_of
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.storage.scratch import Growing
from lexiscope.tokenize.tokenized import count_ids
from lexiscope.vectors.run import NOTHING_NEAR, Run

_TOKENS_AT_ONCE = 1 << 20
_WORDS_IN_A_STRIP = 768  # their vectors, and as many again, fit a core's own cache


class Cells(NamedTuple):
    """Cells of X that are not zero."""

    rows: Out[U32]
    columns: Out[U32]
    values: Out[F32]

    def take(self, which: slice) -> "Cells":
        return Cells(self.rows[which], self.columns[which], self.values[which])

    def copy(self) -> "Cells":
        return Cells(self.rows.copy(), self.columns.copy(), self.values.copy())


def strip_count(words: int) -> int:
    """Odd, so that a strip's rows do not compete for the same places in the cache."""
    return min(max(words // _WORDS_IN_A_STRIP, 15), 255) | 1


def as_it_is(strip: Cells, seed: int) -> tuple[Cells, I64]:
    return strip, np.array([0, len(strip.rows)])


def count(
    run: Run, weights: F64, arrange: Callable[[Cells, int], tuple[Cells, I64]] = as_it_is
) -> list[Cells]:
    """X in parts. A word at distance d adds `weights[d - 1]`.

    It is counted in strips: of n, strip k has the rows k, k + n, k + 2n and so on. Where a strip
    is made, `arrange` is given it and a seed, and returns its cells and the bounds of its parts.
    """
    size, strips = len(run.tokens), strip_count(len(run.tokens))
    run.progress.start("Counting neighbours", strips)
    stream = _stream(run)
    occurrences = count_ids(stream, size + 1)
    bounds, places = bounds_of(occurrences), run.scratch.empty(len(stream), np.int64)
    _list_places(stream, bounds.copy(), places)

    def count_strip(task: tuple[int, int]) -> tuple[Cells, I64]:
        words = np.arange(task[0], size, strips)
        room = int(np.minimum(occurrences[words] * 2 * len(weights), size).sum()) + 1
        rows, columns = np.empty((2, room), np.uint32)
        cells = Cells(rows, columns, np.empty(room, np.float32))
        filled = _count_rows(stream, places, bounds, words, weights, np.zeros(size), cells)
        return arrange(cells.take(slice(filled)), task[1])

    elements = np.uint32, np.uint32, np.float32
    merged: list[Growing[Any]] = [Growing(element, run.scratch) for element in elements]
    edges = [0]
    workers = Workers.of(run.threads, run.progress, run.cluster, run.scratch.folder)
    for strip, parts in workers.map(count_strip, [(k, run.seed()) for k in range(strips)]):
        edges += (edges[-1] + parts[1:]).tolist()
        for whole, column in zip(merged, strip, strict=True):
            whole.append(column)
        run.progress.advance()
    require(edges[-1], f"{NOTHING_NEAR}.")
    matrix = Cells(*(whole.finish() for whole in merged))
    return [matrix.take(slice(start, end)) for start, end in pairwise(edges) if start < end]


def _stream(run: Run) -> U32:
    """The text as rows, with the first number that is no row before and after each sequence."""
    text, edge = run.text, len(run.tokens)
    row_of = np.full(len(run.counts), edge + 1, np.uint32)
    row_of[run.tokens] = np.arange(edge)
    stream = Growing(np.uint32, run.scratch, len(text.ids) + len(text.bounds))
    for bounds in text.stretches(_TOKENS_AT_ONCE):
        rows = np.insert(row_of[text.ids[bounds[0] : bounds[-1]]], bounds[:-1] - bounds[0], edge)
        stream.append(rows[rows <= edge])
    stream.append(np.array([edge]))
    return stream.finish()


@kernel
def _list_places(stream: U32, free: Out[I64], places: Out[I64]) -> None:
    for place in range(len(stream)):
        word = stream[at(place)]
        places[at(free[word])] = place
        free[word] += 1


@kernel
def _count_rows(
    stream: U32, places: I64, bounds: I64, words: I64, weights: F64, sums: Out[F64], cells: Cells
) -> int:
    filled, edge = 0, len(sums)
    for word in words:
        first = filled
        for i in range(bounds[word], bounds[word + 1]):
            coming = places[at(min(i + 6, len(places) - 1))]
            prefetch(stream, coming - 8)
            prefetch(stream, coming + 8)
            for side in range(-1, 2, 2):
                place = places[at(i)]
                for weight in weights:
                    place += side
                    near = stream[at(place)]
                    if near == edge:
                        break
                    cells.columns[at(filled)] = near  # written over unless it is new to this row
                    filled += sums[near] == 0
                    sums[near] += weight
        for cell in range(first, filled):
            near = cells.columns[at(cell)]
            cells.rows[at(cell)], cells.values[at(cell)] = word, sums[near]
            sums[near] = 0
    return filled

"""The co-occurrence matrix X, from which GloVe and SVD start.

X[i, j] counts the times that word j lies within the window of word i, on either side. Words that
get no vector are left out first. A row is summed in one small array, by visiting each place where
its word occurs, so there is nothing to sort or merge.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F32, F64, I64, U32, Out, bounds_of
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.native.threads import in_order
from lexiscope.tokenize.tokenized import count_ids
from lexiscope.vectors.run import NOTHING_NEAR, Run

_Kept = TypeVar("_Kept")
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


def count(run: Run, weights: F64, keep: Callable[[Cells, int], _Kept]) -> list[_Kept]:
    """X as strips: of n, strip k has the rows k, k + n, k + 2n and so on. A word at distance d
    adds `weights[d - 1]`. Each strip goes through `keep`, with a seed, on the thread that made it.
    """
    size, strips = len(run.tokens), strip_count(len(run.tokens))
    run.progress.start("Counting neighbours", strips)
    stream = _stream(run)
    occurrences = count_ids(stream, size + 1)
    bounds, places = bounds_of(occurrences), np.empty(len(stream), np.int64)
    _list_places(stream, bounds.copy(), places)

    def count_strip(task: tuple[int, int]) -> tuple[int, _Kept]:
        words = np.arange(task[0], size, strips)
        room = int(np.minimum(occurrences[words] * 2 * len(weights), size).sum()) + 1
        rows, columns = np.empty((2, room), np.uint32)
        cells = Cells(rows, columns, np.empty(room, np.float32))
        filled = _count_rows(stream, places, bounds, words, weights, np.zeros(size), cells)
        return filled, keep(cells.take(slice(filled)), task[1])

    kept, total = [], 0
    tasks = [(strip, run.seed()) for strip in range(strips)]
    for filled, strip in in_order(count_strip, tasks, run.threads):
        kept.append(strip)
        total += filled
        run.progress.advance()
    require(total, f"{NOTHING_NEAR}.")
    return kept


def _stream(run: Run) -> U32:
    """The text as rows, with the first number that is no row before and after each sequence."""
    edge = len(run.tokens)
    row_of = np.full(len(run.counts), edge + 1, np.uint32)
    row_of[run.tokens] = np.arange(edge)
    stream = np.insert(row_of[run.text.ids], run.text.bounds, edge)
    return stream[stream <= edge]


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

"""The exact nearest rows of a matrix, by cosine.

Reading the matrix is all the cost of a search. So a large one that is searched again and again
gets a sketch, at a byte a number. The sketch's error has a known bound, which rules out nearly
every row, and only the rest are read in full.
"""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexiscope.native.arrays import F32, I64, Out, largest
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import kernel
from lexiscope.native.lanes import LANES, load_small_lanes, store_lanes, zero_lanes

_LARGE = 1 << 23
_SEARCHES_BEFORE_SKETCHING = 8
_BLOCK = 4 * LANES  # the sketch holds this many rows side by side, a column at a time
_ROUNDING = 1e-4


def inverse_lengths(rows: F32) -> F32:
    """A zero vector gets 0, and so has cosine 0 with all."""
    lengths: F32 = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


class CosineSearch:
    def __init__(self, matrix: F32) -> None:
        self._matrix, self._scales, self._searches = matrix, inverse_lengths(matrix), 0

    def nearest(self, direction: F32, limit: int, without: Collection[int]) -> tuple[I64, F32]:
        """The best rows for a unit vector, and their cosines."""
        wanted = limit + len(without)
        self._searches += 1
        often = self._searches > _SEARCHES_BEFORE_SKETCHING
        if often and self._matrix.size >= _LARGE and wanted < len(self._matrix) // 100:
            rows = self._sketch.candidates(direction, wanted)
            cosines = self._matrix[rows] @ direction * self._scales[rows]
        else:
            rows, cosines = np.arange(len(self._matrix)), self._matrix @ direction * self._scales
        best = largest(cosines, wanted)
        best = best[~np.isin(rows[best], list(without))][:limit]
        return rows[best], cosines[best].clip(-1, 1)

    @cached_property
    def _sketch(self) -> "Sketch":
        return Sketch(self._matrix, self._scales)


class Sketch:
    """Unit row i is about `steps[i]` times its bytes, and no further than `error` from that."""

    def __init__(self, matrix: F32, scales: F32) -> None:
        self.bytes = np.zeros((-(-len(matrix) // _BLOCK), matrix.shape[1], _BLOCK), np.int8)
        self.steps, self.error = np.empty(len(matrix), np.float32), 0.0
        for first in range(0, len(matrix), 32 * _BLOCK):
            rows = slice(first, first + 32 * _BLOCK)
            unit = matrix[rows] * scales[rows, None]
            steps = self.steps[rows] = np.abs(unit).max(axis=1).clip(1e-9) / 127
            rounded = np.rint(unit / steps[:, None])
            missed = np.linalg.norm(unit - rounded * steps[:, None], axis=1)
            self.error = max(self.error, float(missed.max()))
            block, place = np.divmod(np.arange(first, first + len(unit)), _BLOCK)
            self.bytes[block, :, place] = rounded

    def candidates(self, direction: F32, count: int) -> I64:
        """Every row that could be among the best `count`."""
        products = np.empty(len(self.bytes) * _BLOCK, np.float32)
        _multiply(self.bytes.reshape(-1), direction, products)
        rough = products[: len(self.steps)]
        rough *= self.steps
        return np.flatnonzero(
            rough >= rough[largest(rough, count)[-1]] - 2 * self.error - _ROUNDING
        )


@kernel
def _multiply(sketch: NDArray[np.int8], direction: F32, products: Out[F32]) -> None:
    for first in range(0, len(products), _BLOCK):
        a = b = c = d = zero_lanes()
        for column in range(len(direction)):
            x, place = direction[at(column)], first * len(direction) + column * _BLOCK
            prefetch(sketch, place + 4096)
            a += x * load_small_lanes(sketch, place)
            b += x * load_small_lanes(sketch, place + LANES)
            c += x * load_small_lanes(sketch, place + 2 * LANES)
            d += x * load_small_lanes(sketch, place + 3 * LANES)
        for part, sums in enumerate((a, b, c, d)):
            store_lanes(products, first + part * LANES, sums)

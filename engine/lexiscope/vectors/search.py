"""The exact nearest rows of a matrix, by cosine: cos(u, v) = u·v / (|u| |v|)."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lexiscope.native.arrays import F32, largest
from lexiscope.vectors.sketch import Sketch

# A sketch takes time to make and starts numba, so it waits until searches have cost about as much.
_NUMBERS_BEFORE_SKETCHING = 1 << 28
_MOST_FROM_A_SKETCH = 1000


def unit_rows(rows: ArrayLike) -> F32:
    """Each row, scaled to length 1."""
    matrix = np.asarray(rows, np.float32)
    return matrix * _inverse_lengths(matrix)[:, None]


def _inverse_lengths(rows: F32) -> F32:
    """A zero vector gets 0, and so has cosine 0 with all."""
    lengths: F32 = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.divide(1, lengths, out=lengths, where=lengths > 0)


class CosineSearch:
    def __init__(self, matrix: F32) -> None:
        self._matrix, self._scales, self._read = matrix, _inverse_lengths(matrix), 0

    def nearest(self, direction: F32, count: int) -> tuple[list[int], list[float]]:
        """The best rows for a unit vector, and their cosines. Ties go to the earlier row."""
        few = count <= min(len(self._matrix) // 200, _MOST_FROM_A_SKETCH)
        if few and self._read >= _NUMBERS_BEFORE_SKETCHING:
            rows, cosines = self._sketch.nearest(direction, count)
        else:
            self._read += self._matrix.size
            cosines = self._matrix @ direction * self._scales
            rows = largest(cosines, count)
            cosines = cosines[rows]
        return rows.tolist(), np.maximum(np.minimum(cosines, 1), -1).tolist()

    @cached_property
    def _sketch(self) -> Sketch:
        return Sketch(self._matrix, self._scales)

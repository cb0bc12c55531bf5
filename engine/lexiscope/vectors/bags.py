"""Things whose vector is a mean of rows: a fastText word of its subwords, a text of its words."""

from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, I64, U32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel

_BAGS_AT_ONCE = 1 << 14


class Bags(NamedTuple):
    """Bag i holds `rows[bounds[i]:bounds[i + 1]]`."""

    rows: Out[U32]
    bounds: Out[I64]

    def means(self, matrix: F32) -> F32:
        """An empty bag's is zero."""
        means = np.zeros((len(self.bounds) - 1, matrix.shape[1]), np.float32)
        for first in range(0, len(means), _BAGS_AT_ONCE):
            last = first + _BAGS_AT_ONCE
            _average(self.rows, self.bounds[first : last + 1], matrix, means[first:last])
        return means


@kernel
def _average(rows: U32, bounds: I64, matrix: Matrix, means: Out[Matrix]) -> None:
    for bag in range(len(means)):
        mean, share = means[bag], np.float32(1 / max(bounds[bag + 1] - bounds[bag], 1))
        for i in range(bounds[bag], bounds[bag + 1]):
            row = matrix[rows[i]]
            for column in range(len(mean)):
                mean[at(column)] += share * row[at(column)]

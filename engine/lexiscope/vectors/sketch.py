"""A copy of a matrix at five bits a number, which makes a search quick and leaves it exact.

Reading the matrix is all the cost of a search. The sketch s of a unit row u is a sixth of its size,
and for any unit vector x, u·x ≤ s·x + |u − s|. So a row is read in full only if that ceiling is
above the worst of the best rows so far, which few are.
"""

import numpy as np

from lexiscope.native.arrays import F32, I32, I64, Matrix, Out
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import inline, kernel
from lexiscope.native.lanes import LANES, highest_lane, lane, load_lanes, weigh_fields, zero_lanes
from lexiscope.native.threads import in_order

_BITS = 5
_TOP_LEVEL = (1 << _BITS) - 1
_FIELDS = 6  # columns in one packed number: the even ones in its low half, the odd in its high
_LARGEST_WEIGHT = 32_000
_BLOCK = 4 * LANES  # this many rows lie side by side
_ROWS_AT_ONCE = 256 * _BLOCK
_DEVIATIONS = 3.2  # how far a column's levels reach from its mean
_ROUNDING = 1e-4


class Sketch:
    """Column j of a unit row is about `lows[j]` + `steps[j]` × its level."""

    def __init__(self, matrix: F32, scales: F32) -> None:
        self._matrix, self._scales = matrix, scales
        count, dim = matrix.shape
        some = slice(None, None, count // 1000 + 1)
        sample = matrix[some] * scales[some, None]
        reach = _DEVIATIONS * np.fmax(sample.std(axis=0), 1e-6)
        self._lows, self._steps = sample.mean(axis=0) - reach, 2 * reach / _TOP_LEVEL
        blocks, self._width = -(-count // _BLOCK), -(-dim // _FIELDS)
        self._packed = np.zeros(blocks * self._width * _BLOCK, np.int32)
        self._errors = np.full(blocks * _BLOCK, np.nan, np.float32)  # NaN is above nothing
        list(in_order(self._fill, range(0, count, _ROWS_AT_ONCE)))

    def nearest(self, direction: F32, count: int) -> tuple[I64, F32]:
        rows, cosines = np.zeros(count, np.int64), np.empty(count, np.float32)
        weights = np.zeros(self._width * _FIELDS // 2, np.int32)
        sketch = self._packed, self._errors, self._lows, self._steps
        _search(*sketch, self._matrix, self._scales, direction, weights, rows, cosines)
        return rows, cosines

    def _fill(self, first: int) -> None:
        rows, levels = (
            slice(first, first + _ROWS_AT_ONCE),
            np.zeros(self._width * _FIELDS, np.int32),
        )
        sketch = self._packed[first * self._width :], self._errors[rows], self._lows, self._steps
        _pack(*sketch, self._matrix[rows], self._scales[rows], levels)


@kernel(reorder=True)
def _pack(
    packed: Out[I32],
    errors: Out[F32],
    lows: F32,
    steps: F32,
    matrix: Matrix,
    scales: F32,
    levels: Out[I32],
) -> None:
    width = len(levels) // _FIELDS
    for row in range(len(matrix)):
        squares, scale = np.float32(0), scales[row]
        for column in range(matrix.shape[1]):
            above = matrix[at(row), at(column)] * scale - lows[at(column)]
            level = np.rint(above / steps[at(column)])
            level = min(level if level > 0 else np.float32(0), np.float32(_TOP_LEVEL))
            levels[at(column)] = np.int32(level)
            missed = above - level * steps[at(column)]
            squares += missed * missed
        errors[row] = np.sqrt(squares) + _ROUNDING
        for group in range(width):
            bits = 0
            for field in range(_FIELDS):
                bits |= levels[at(group * _FIELDS + field)] << field // 2 * _BITS + field % 2 * 16
            packed[at((row // _BLOCK * width + group) * _BLOCK + row % _BLOCK)] = bits


@kernel(reorder=True)
def _search(
    packed: I32,
    errors: F32,
    lows: F32,
    steps: F32,
    matrix: Matrix,
    scales: F32,
    direction: F32,
    weights: Out[I32],
    rows: Out[I64],
    cosines: Out[F32],
) -> None:
    """s·x is `base` + `unit` × Σ weight × level, or a little less."""
    width = 2 * len(weights) // _FIELDS
    base, unit = _weigh(direction, lows, steps, weights)
    for rank in range(len(cosines)):
        cosines[rank] = -np.inf
    for first in range(0, len(errors), _BLOCK):
        a = b = c = d = zero_lanes()
        for group in range(width):
            place = first * width + group * _BLOCK
            for line in range(0, _BLOCK, LANES):
                prefetch(packed, place + line + 1024)
            x, y, z = weights[at(3 * group)], weights[at(3 * group + 1)], weights[at(3 * group + 2)]
            a += weigh_fields(packed, place, _BITS, x, y, z)
            b += weigh_fields(packed, place + LANES, _BITS, x, y, z)
            c += weigh_fields(packed, place + 2 * LANES, _BITS, x, y, z)
            d += weigh_fields(packed, place + 3 * LANES, _BITS, x, y, z)
        for part, sums in enumerate((a, b, c, d)):
            ceilings = base + unit * sums + load_lanes(errors, first + part * LANES)
            if highest_lane(ceilings) > cosines[-1]:
                for place in range(LANES):
                    if lane(ceilings, place) > cosines[-1]:
                        row, product = first + part * LANES + place, np.float32(0)
                        for column in range(len(direction)):
                            product += matrix[at(row), at(column)] * direction[at(column)]
                        _rank(row, product * scales[row], rows, cosines)


@inline
def _weigh(direction: F32, lows: F32, steps: F32, weights: I32) -> tuple[float, float]:
    """Weights are 16-bit, in pairs. They are rounded up, so that a ceiling stays one."""
    base, unit = 0.0, 1e-20
    for column in range(len(direction)):
        base += direction[column] * lows[column]
        unit = max(unit, abs(direction[column] * steps[column]) / _LARGEST_WEIGHT)
    for column in range(len(direction)):
        weight = int(np.ceil(direction[column] * steps[column] / unit))
        weights[column // 2] |= (weight & 0xFFFF) << column % 2 * 16
    return base, unit


@inline
def _rank(row: int, cosine: float, rows: I64, cosines: F32) -> None:
    """Put a row in its place among the best, if it has one."""
    place = len(rows) - 1
    if cosine > cosines[place]:
        while place and cosine > cosines[place - 1]:
            rows[place], cosines[place] = rows[place - 1], cosines[place - 1]
            place -= 1
        rows[place], cosines[place] = row, cosine

"""Array types. In a kernel's signature they tell numba what to compile, as well as mypy.

All are contiguous. A kernel may write only to those marked `Out`, as in `Out[U32]`.
"""

from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

_Array = TypeVar("_Array", bound=NDArray[Any])

WRITABLE = "writable"
MATRIX = "matrix"

Flags = NDArray[np.bool_]
U8 = NDArray[np.uint8]
U16 = NDArray[np.uint16]
U32 = NDArray[np.uint32]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]
Matrix = Annotated[F32, MATRIX]
Out = Annotated[_Array, WRITABLE]


def bounds_of(lengths: NDArray[Any]) -> I64:
    """Where runs of these lengths start and end when laid end to end: [2, 3] → [0, 2, 5]."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def sum_runs(values: NDArray[Any], bounds: I64) -> NDArray[Any]:
    """The sum of each run `values[bounds[i]:bounds[i + 1]]`, which may be empty."""
    filled = bounds[:-1] < bounds[1:]
    sums = np.zeros(len(filled), np.result_type(values, np.int64))
    sums[filled] = np.add.reduceat(values[: bounds[-1]], bounds[:-1][filled], dtype=sums.dtype)
    return sums


def spread(starts: I64, ends: I64) -> I64:
    """Every index in the ranges, in order: starts [1, 7] and ends [3, 8] → [1, 2, 7]."""
    lengths = ends - starts
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def largest(values: NDArray[Any], count: int) -> I64:
    """Indices of the `count` largest values, largest first. Ties go to the lower index."""
    if count <= 0:
        return np.zeros(0, np.int64)
    if count < len(values):
        # The count-th largest of a sample is a floor, and spares partitioning everything.
        sample = values[: max(4096, 16 * count)]
        floor = np.partition(sample, -count)[-count]
        above = np.flatnonzero(values > floor)
        if len(above) < count:
            above = np.concatenate([above, np.flatnonzero(sample == floor)])
    else:
        above = np.arange(len(values))
    return above[np.argsort(-values[above].astype(np.float64), kind="stable")[:count]]


def widened(array: _Array, length: int) -> _Array:
    """A longer copy, with zeros at the end."""
    wider = np.zeros_like(array, shape=length)
    wider[: len(array)] = array
    return cast(_Array, wider)

"""Rows of a padded matrix (see `aligned_zeros`), as the trainers' kernels handle them."""

from lexiscope.native.arrays import U32, Matrix
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import inline
from lexiscope.native.lanes import LANES, load_lanes, store_lanes, zero_lanes


@inline
def prefetch_row(matrix: Matrix, row: int) -> None:
    """Rows are picked at random from many megabytes, so each is asked for ahead of its turn."""
    width = matrix.shape[1]
    for column in range(0, width, LANES):
        prefetch(matrix, row * width + column)


@inline
def gather_mean(matrix: Matrix, rows: U32, means: Matrix, slot: int) -> None:
    """Put the mean of these rows in `means[slot]`, and a copy in the row after it."""
    width, share = matrix.shape[1], 1 / len(rows)
    for column in range(0, width, LANES):
        total = zero_lanes()
        for i in range(len(rows)):
            total += load_lanes(matrix, rows[at(i)] * width + column)
        store_lanes(means, slot * width + column, total * share)
        store_lanes(means, (slot + 1) * width + column, total * share)


@inline
def scatter_change(matrix: Matrix, rows: U32, means: Matrix, slot: int) -> None:
    """Move each row as far as their mean has moved since `gather_mean`."""
    width = matrix.shape[1]
    for column in range(0, width, LANES):
        now = slot * width + column
        change = load_lanes(means, now) - load_lanes(means, now + width)
        for i in range(len(rows)):
            place = rows[at(i)] * width + column
            store_lanes(matrix, place, load_lanes(matrix, place) + change)

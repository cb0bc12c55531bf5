"""Vectors from counts alone: weigh the co-occurrence matrix, and keep its strongest directions.

    raw   X (SVD)        sqrt  √X (SVD-S)        log  log(1 + X) (SVD-L)
    ppmi  max(0, log P(i, j) / (P(i) P(j)))

With M ≈ U S Vᵀ, a word's vector is its row of U √S. M is symmetric, so multiplying a few random
columns by it again and again turns them toward U (subspace iteration).
"""

from functools import partial

import numpy as np

from lexiscope.native.arrays import F32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.native.lanes import LANES, aligned_zeros, load_lanes, store_lanes
from lexiscope.native.threads import in_order
from lexiscope.vectors import cooccurrence
from lexiscope.vectors.cooccurrence import Cells
from lexiscope.vectors.rows import prefetch_row
from lexiscope.vectors.run import Run

_SPARE_COLUMNS = 28
_ROUNDS = 7


def train(run: Run) -> F32:
    size, dim = len(run.tokens), run.settings.dim
    flat = np.ones(run.settings.window)
    strips = cooccurrence.count(run, flat)
    _weigh(strips, run.settings.weighting, size)

    def times_matrix(columns: F32) -> F32:
        factor, product = aligned_zeros(*columns.shape), aligned_zeros(*columns.shape)
        factor[:, : columns.shape[1]] = columns
        for _ in in_order(partial(_multiply, factor, product), strips, run.threads):
            run.progress.advance()
        return product[:, : columns.shape[1]]

    run.progress.start("Factoring", (_ROUNDS + 1) * len(strips))
    basis = run.random.standard_normal((size, min(dim + _SPARE_COLUMNS, size)), np.float32)
    for _ in range(_ROUNDS):
        basis = _orthonormal(times_matrix(basis))
    values, turns = np.linalg.eigh(basis.T.astype(np.float64) @ times_matrix(basis))
    strongest = np.argsort(-np.abs(values))[:dim]
    vectors = np.zeros((size, dim), np.float32)
    vectors[:, : len(strongest)] = basis @ (turns * np.sqrt(np.abs(values)))[:, strongest]
    return vectors


def _orthonormal(columns: F32) -> F32:
    """Unit columns at right angles that span the same space, less any that are rounding alone."""
    precise = columns.astype(np.float64)
    squares, turns = np.linalg.eigh(precise.T @ precise)
    real = squares > squares.max(initial=0) * 1e-12
    basis: F32 = (precise @ (turns[:, real] / np.sqrt(squares[real]))).astype(np.float32)
    return basis


def _weigh(strips: list[Cells], weighting: str, size: int) -> None:
    totals = np.zeros(size)
    for strip in strips:
        totals += np.bincount(strip.rows, strip.values, size)
    for rows, columns, x in strips:
        if weighting == "ppmi":
            x[:] = np.log(x * totals.sum() / (totals[rows] * totals[columns])).clip(0)
        elif weighting != "raw":
            x[:] = np.sqrt(x) if weighting == "sqrt" else np.log1p(x)


@kernel
def _multiply(factor: Matrix, product: Out[Matrix], cells: Cells) -> None:
    width = factor.shape[1]
    for cell in range(len(cells.rows)):
        prefetch_row(factor, cells.columns[at(min(cell + 8, len(cells.rows) - 1))])
        target, source = cells.rows[at(cell)] * width, cells.columns[at(cell)] * width
        for column in range(0, width, LANES):
            term = cells.values[at(cell)] * load_lanes(factor, source + column)
            store_lanes(product, target + column, load_lanes(product, target + column) + term)

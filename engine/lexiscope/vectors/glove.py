"""GloVe: fit each dot product to the logarithm of how often the two words occur together.

    loss = ½ f(X[i, j]) (v_i·u_j + a_i + b_j − log X[i, j])²        f(x) = min(x / x_max, 1)^¾

A word at distance d adds 1/d to X, and a word's final vector is v + u. AdaGrad divides each step by
the root of the squared steps so far. It keeps one such sum for a whole vector, not one a number,
which halves the memory that a step touches.

The cells are not shuffled as one heap. X is cut into tiles whose vectors fit the cache: the tiles
come in random order, and so do the cells in each.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from lexiscope.native.arrays import F32, I64, U32, Matrix, Out, bounds_of
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel
from lexiscope.native.lanes import (
    LANES,
    add_pairs,
    aligned_zeros,
    lane,
    load_lanes,
    store_lanes,
    zero_lanes,
)
from lexiscope.tokenize.tokenized import count_ids
from lexiscope.vectors import cooccurrence
from lexiscope.vectors.cooccurrence import Cells
from lexiscope.vectors.randomness import below, random_bits
from lexiscope.vectors.rows import prefetch_row
from lexiscope.vectors.run import Run

BIAS, SQUARES, BIAS_SQUARES = range(3)  # the figures that are kept beside each vector
_BATCH_WORK = 1 << 24
_WORST_LOSS = 1000  # untrained vectors lose ½ (log X)², which no corpus brings near this


def train(run: Run) -> tuple[F32, F32]:
    """The vectors v + u, and u."""
    settings, size = run.settings, len(run.tokens)
    harmonic = 1 / np.arange(1, settings.window + 1)
    tiles = cooccurrence.count(run, harmonic, partial(_tiles, cooccurrence.strip_count(size)))
    sizes = np.array([len(tile.rows) for tile in tiles])
    vectors, figures = run.random_rows(2 * size, reach=0.5), aligned_zeros(2 * size, 3)
    figures[:, [SQUARES, BIAS_SQUARES]] = 1

    def batches() -> Iterator[I64]:
        order = run.random.permutation(len(tiles))
        numbers = sizes[order].cumsum() * max(settings.dim, 100) // _BATCH_WORK
        return iter(np.split(order, np.flatnonzero(np.diff(numbers)) + 1))

    def learn_tiles(batch: I64) -> tuple[float, int, int]:
        cells = Cells(*map(np.concatenate, zip(*(tiles[tile] for tile in batch), strict=True)))
        loss = learn(cells, vectors, figures, settings.dim, settings.x_max, settings.learning_rate)
        return loss, len(cells.rows), len(cells.rows)

    run.progress.start("Training", int(sizes.sum()) * settings.epochs)
    for _ in range(settings.epochs):
        run.epoch(learn_tiles, batches(), _WORST_LOSS)
    v, u = vectors[:size, : settings.dim], vectors[size:, : settings.dim]
    return v + u, u.copy()


def learn(cells: Cells, vectors: F32, figures: F32, dim: int, x_max: float, rate: float) -> float:
    """A step for each cell. Both matrices hold every v, then every u. Returns the summed loss."""
    root = np.sqrt(np.minimum(cells.values / float(x_max), 1))
    logs, weights = np.log(cells.values), root * np.sqrt(root)
    return _learn(cells.rows, cells.columns, logs, weights, vectors, figures, 1 / dim, rate)


@inline
def _adagrad(figures: Matrix, row: int, gradient: float, size: float, rate: float) -> float:
    """Move a bias, and return how far its vector moves along the other, whose mean square is
    `size`. As in Stanford's tool, the rate is in the vector's sum and not in the bias's."""
    bias, squares, bias_squares = (
        figures[row, BIAS],
        figures[row, SQUARES],
        figures[row, BIAS_SQUARES],
    )
    step = np.float32(rate) * gradient
    figures[row, BIAS] = bias - gradient / math.sqrt(bias_squares)
    figures[row, BIAS_SQUARES] = bias_squares + gradient * gradient
    figures[row, SQUARES] = squares + step * step * size
    return float(step / math.sqrt(squares))


@kernel
def _learn(
    rows: U32,
    columns: U32,
    logs: F32,
    weights: F32,
    vectors: Out[Matrix],
    figures: Out[Matrix],
    per_number: float,
    rate: float,
) -> float:
    loss, width, half, zero = 0.0, vectors.shape[1], len(vectors) // 2, zero_lanes()
    share = np.float32(per_number)
    for cell in range(len(rows)):
        coming = at(min(cell + 6, len(rows) - 1))
        for matrix in (vectors, figures):
            prefetch_row(matrix, rows[coming])
            prefetch_row(matrix, half + columns[coming])

        i, j = rows[at(cell)], half + columns[at(cell)]
        vu = vv = uu = zero
        for column in range(0, width, LANES):
            v, u = load_lanes(vectors, i * width + column), load_lanes(vectors, j * width + column)
            vu, vv, uu = vu + v * u, vv + v * v, uu + u * u
        sums = add_pairs(add_pairs(vu, vv), add_pairs(uu, zero))
        sums = add_pairs(add_pairs(sums, zero), zero)

        error = lane(sums, 0) + figures[at(i), BIAS] + figures[at(j), BIAS] - logs[at(cell)]
        gradient = weights[at(cell)] * error
        loss += gradient * error
        v_step = _adagrad(figures, at(i), gradient, lane(sums, 2) * share, rate)
        u_step = _adagrad(figures, at(j), gradient, lane(sums, 1) * share, rate)
        for column in range(0, width, LANES):
            v, u = load_lanes(vectors, i * width + column), load_lanes(vectors, j * width + column)
            store_lanes(vectors, i * width + column, v - v_step * u)
            store_lanes(vectors, j * width + column, u - u_step * v)
    return loss / 2


def _tiles(count: int, strip: Cells, seed: int) -> tuple[Cells, I64]:
    tile_of = strip.columns % np.uint32(count)
    bounds, dealt = bounds_of(count_ids(tile_of, count)), strip.copy()
    _deal(strip, tile_of, bounds, bounds.copy(), seed, dealt)
    return dealt, bounds


@kernel
def _deal(cells: Cells, tile_of: U32, starts: I64, free: Out[I64], seed: int, dealt: Cells) -> None:
    """Each cell takes a random place in its tile, and the one that was there goes to the end."""
    for cell in range(len(tile_of)):
        tile = tile_of[at(cell)]
        end = at(free[tile])
        free[tile] += 1
        place = at(starts[tile] + below(random_bits(seed, cell), free[tile] - starts[tile]))
        dealt.rows[end], dealt.columns[end] = dealt.rows[place], dealt.columns[place]
        dealt.values[end] = dealt.values[place]
        dealt.rows[place], dealt.columns[place] = cells.rows[at(cell)], cells.columns[at(cell)]
        dealt.values[place] = cells.values[at(cell)]

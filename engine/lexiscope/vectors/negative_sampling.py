"""The step that word2vec's methods share: tell the word that was seen from a few random ones.

For an input vector v and an output vector u, with y = +1 if u was seen and −1 if it was drawn:

    loss = −log σ(y u·v)        g = rate · y · σ(−y u·v)        v += g u        u += g v

Several inputs face the same outputs, as in Ji et al.'s pWord2Vec. Six outputs at a time then stay
in registers while the inputs pass by, which is why the lines below come in sixes.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, I64, U32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline
from lexiscope.native.lanes import (
    LANES,
    Lanes,
    add_pairs,
    aligned_zeros,
    load_lanes,
    store_lanes,
    zero_lanes,
)
from lexiscope.vectors.rows import prefetch_row
from lexiscope.vectors.windows import Windows

OUTPUTS_AT_ONCE = 6
INPUTS_AT_ONCE = 10
_LOOK_AHEAD = 2


class Step(NamedTuple):
    """One thread's scratch space. Rows are named by their flat index in their matrix."""

    inputs: Out[I64]
    outputs: Out[I64]
    labels: Out[F32]
    """y for each output, and 0 for one that takes no part."""
    gradients: Out[F32]
    """g for each input and output: one `Lanes` an input."""
    losses: Out[F32]


def new_step() -> Step:
    return Step(
        np.zeros(INPUTS_AT_ONCE, np.int64),
        np.zeros(OUTPUTS_AT_ONCE, np.int64),
        np.zeros(LANES, np.float32),
        aligned_zeros(INPUTS_AT_ONCE, LANES).reshape(-1),
        np.zeros(LANES, np.float32),
    )


@inline
def descend(
    inputs: Matrix,
    count: int,
    outputs: Matrix,
    windows: Windows,
    middle: int,
    rate: float,
    step: Step,
) -> float:
    """Move the first `count` rows in `step.inputs`, and one window's targets: the word that was
    seen, then the negatives. Returns the loss before the move."""
    each, loss = len(windows.targets) // len(windows.words), 0.0
    coming = min(middle + _LOOK_AHEAD, len(windows.words) - 1)
    for target in range(coming * each, (coming + 1) * each):
        prefetch_row(outputs, windows.targets[at(target)])
    targets = windows.targets[middle * each : (middle + 1) * each]
    for first in range(0, each, OUTPUTS_AT_ONCE):
        _choose_outputs(targets, first, outputs.shape[1], step)
        loss += _find_gradients(inputs, count, outputs, rate, step)
        _follow_gradients(inputs, count, outputs, step)
    return loss


@inline
def _choose_outputs(targets: U32, first: int, width: int, step: Step) -> None:
    seen = targets[0]
    for slot in range(OUTPUTS_AT_ONCE):
        word = targets[at(first + slot)] if first + slot < len(targets) else seen
        step.outputs[slot] = word * width
        step.labels[slot] = -1.0 if word != seen else 0.0
    if first == 0:
        step.labels[0] = 1.0


@inline
def _find_gradients(inputs: Matrix, count: int, outputs: Matrix, rate: float, step: Step) -> float:
    rows, zero = step.outputs, zero_lanes()
    for i in range(count):
        a = b = c = d = e = f = zero
        for column in range(0, inputs.shape[1], LANES):
            v = load_lanes(inputs, step.inputs[at(i)] + column)
            a += v * load_lanes(outputs, rows[0] + column)
            b += v * load_lanes(outputs, rows[1] + column)
            c += v * load_lanes(outputs, rows[2] + column)
            d += v * load_lanes(outputs, rows[3] + column)
            e += v * load_lanes(outputs, rows[4] + column)
            f += v * load_lanes(outputs, rows[5] + column)
        # Four rounds of adding neighbours leave the six dot products in the first six lanes.
        abcd, ef = add_pairs(add_pairs(a, b), add_pairs(c, d)), add_pairs(add_pairs(e, f), zero)
        store_lanes(step.gradients, i * LANES, add_pairs(add_pairs(abcd, ef), zero))

    y, losses = load_lanes(step.labels, 0), zero
    for i in range(count):
        error, loss = _logistic(y * load_lanes(step.gradients, i * LANES))
        store_lanes(step.gradients, i * LANES, rate * y * error)
        losses += y * y * loss
    store_lanes(step.losses, 0, losses)
    total = 0.0
    for slot in range(OUTPUTS_AT_ONCE):
        total += step.losses[slot]
    return total


@inline
def _follow_gradients(inputs: Matrix, count: int, outputs: Matrix, step: Step) -> None:
    rows = step.outputs
    for column in range(0, inputs.shape[1], LANES):
        a, b = load_lanes(outputs, rows[0] + column), load_lanes(outputs, rows[1] + column)
        c, d = load_lanes(outputs, rows[2] + column), load_lanes(outputs, rows[3] + column)
        e, f = load_lanes(outputs, rows[4] + column), load_lanes(outputs, rows[5] + column)
        da = db = dc = dd = de = df = zero_lanes()
        for i in range(count):
            g, place = step.gradients, i * LANES
            ga, gb, gc = g[at(place)], g[at(place + 1)], g[at(place + 2)]
            gd, ge, gf = g[at(place + 3)], g[at(place + 4)], g[at(place + 5)]
            row = step.inputs[at(i)] + column
            v = load_lanes(inputs, row)
            store_lanes(inputs, row, v + ga * a + gb * b + gc * c + (gd * d + ge * e + gf * f))
            da, db, dc = da + ga * v, db + gb * v, dc + gc * v
            dd, de, df = dd + gd * v, de + ge * v, df + gf * v
        for slot, change in enumerate((da, db, dc, dd, de, df)):
            row = rows[slot] + column
            store_lanes(outputs, row, load_lanes(outputs, row) + change)


@inline
def _logistic(margin: Lanes) -> tuple[Lanes, Lanes]:
    """σ(−margin) and −log σ(margin), to five decimals, by series that need only arithmetic."""
    x = max(min(margin, 20), -20) * (1 / 64)
    odds = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    for _ in range(6):
        odds = odds * odds  # e^margin = (e^x)^64
    error = 1 / (1 + odds)
    # −log σ(margin) = max(−margin, 0) − log p, where p is the likelier side's probability,
    # and −log p = 2 artanh((1 − p) / (1 + p)).
    p = max(error, 1 - error)
    s = (1 - p) / (1 + p)
    z = s * s
    return error, max(0, 0 - margin) + s * (2 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7))))

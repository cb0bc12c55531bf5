"""fastText: skip-gram in which a word's vector is the mean of its own row and its subwords' rows.

A word takes part in several windows in a row. So its mean is taken once, as it comes within reach,
and what it has learned is handed back to the rows once, as it goes out of reach.
"""

import numpy as np

from lexiscope.native.arrays import U32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.native.lanes import aligned_zeros
from lexiscope.vectors.bags import Bags
from lexiscope.vectors.negative_sampling import Step, new_step
from lexiscope.vectors.rows import gather_mean, prefetch_row, scatter_change
from lexiscope.vectors.skipgram import learn_window
from lexiscope.vectors.windows import Windows

NOISE_POWER = 0.5


def learn(
    bags: Bags, reach: int, windows: Windows, inputs: Matrix, outputs: Matrix, rate: float
) -> tuple[float, int]:
    """Learn from a batch. Returns the summed loss, and the number of pairs that it is over."""
    in_reach = 2 * reach + 1
    means = aligned_zeros(2 * in_reach, inputs.shape[1])
    slots = np.arange(len(windows.words), dtype=np.uint32) % in_reach * 2
    loss = _learn(bags, reach, windows, inputs, outputs, rate, new_step(), means, slots)
    return loss, windows.pairs


@kernel
def _learn(
    bags: Bags,
    reach: int,
    windows: Windows,
    inputs: Out[Matrix],
    outputs: Out[Matrix],
    rate: float,
    step: Step,
    means: Out[Matrix],
    slots: U32,
) -> float:
    words, (rows, bounds), loss = windows.words, bags, 0.0
    for coming in range(len(words) + 2 * reach):
        middle, going = coming - reach, coming - 2 * reach
        if coming < len(words):
            word = words[at(coming)]
            gather_mean(inputs, rows[bounds[word] : bounds[word + 1]], means, slots[at(coming)])
        if coming + 1 < len(words):
            word = words[at(coming + 1)]
            for row in rows[bounds[word] : bounds[word + 1]]:
                prefetch_row(inputs, row)
        if 0 <= middle < len(words):
            loss += learn_window(windows, middle, slots, means, outputs, rate, step)
        if going >= 0:
            word = words[at(going)]
            scatter_change(inputs, rows[bounds[word] : bounds[word + 1]], means, slots[at(going)])
    return loss

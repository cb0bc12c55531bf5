"""Continuous bag of words: the mean of a window's vectors learns to predict the word in the middle.

As in word2vec, each of those vectors then moves as far as their mean should.
"""

import numpy as np

from lexiscope.native.arrays import U32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.native.lanes import aligned_zeros
from lexiscope.vectors.negative_sampling import Step, descend, new_step
from lexiscope.vectors.rows import gather_mean, prefetch_row, scatter_change
from lexiscope.vectors.windows import Windows


def learn(windows: Windows, inputs: Matrix, outputs: Matrix, rate: float) -> tuple[float, int]:
    """Learn from a batch. Returns the summed loss, and the number of windows that it is over."""
    bag, mean = np.empty_like(windows.words), aligned_zeros(2, inputs.shape[1])
    return _learn(windows, inputs, outputs, rate, new_step(), bag, mean)


@kernel
def _learn(
    windows: Windows,
    inputs: Out[Matrix],
    outputs: Out[Matrix],
    rate: float,
    step: Step,
    bag: Out[U32],
    mean: Out[Matrix],
) -> tuple[float, int]:
    words, loss, examples = windows.words, 0.0, 0
    for middle in range(len(words)):
        prefetch_row(inputs, words[at(min(middle + 8, len(words) - 1))])
        count = 0
        for near in range(windows.firsts[at(middle)], windows.ends[at(middle)]):
            bag[at(count)] = words[at(near)]
            count += near != middle
        if count:
            gather_mean(inputs, bag[:count], mean, 0)
            loss += descend(mean, 1, outputs, windows, middle, rate, step)
            scatter_change(inputs, bag[:count], mean, 0)
            examples += 1
    return loss, examples

"""Skip-gram: a word's vector learns to predict each word near it.

Being near is mutual, so the pairs are taken as word2vec takes them: every word in a window
predicts the one in the middle. They can then share one draw of negatives.
"""

from lexiscope.native.arrays import Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.vectors.negative_sampling import (
    INPUTS_AT_ONCE,
    Step,
    descend,
    new_step,
    prefetch_row,
)
from lexiscope.vectors.windows import Windows

_LOOK_AHEAD = 2


def learn(windows: Windows, inputs: Matrix, outputs: Matrix, rate: float) -> tuple[float, int]:
    """Learn from a batch. Returns the summed loss, and the number of pairs that it is over."""
    return _learn(windows, inputs, outputs, rate, new_step())


@kernel
def _learn(
    windows: Windows, inputs: Out[Matrix], outputs: Out[Matrix], rate: float, step: Step
) -> tuple[float, int]:
    words, firsts, ends, targets = windows
    each = len(targets) // len(words)
    loss, pairs = 0.0, 0
    for middle in range(len(words)):
        coming = min(middle + _LOOK_AHEAD, len(words) - 1)
        for target in range(coming * each, (coming + 1) * each):
            prefetch_row(outputs, targets[at(target)])
        prefetch_row(inputs, words[at(min(middle + 8, len(words) - 1))])

        these = targets[middle * each : (middle + 1) * each]
        near, end = firsts[at(middle)], ends[at(middle)]
        while near < end:
            count = 0
            while near < end and count < INPUTS_AT_ONCE:
                step.inputs[at(count)] = words[at(near)] * inputs.shape[1]
                count += near != middle
                near += 1
            loss += descend(inputs, count, outputs, these, rate, step)
            pairs += count
    return loss, pairs

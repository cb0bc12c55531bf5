"""Skip-gram: a word's vector learns to predict each word near it.

Being near is mutual, so the pairs are taken as word2vec takes them: every word in a window
predicts the one in the middle. They can then share one draw of negatives.
"""

from lexiscope.native.arrays import U32, Matrix, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel
from lexiscope.vectors.negative_sampling import INPUTS_AT_ONCE, Step, descend, new_step
from lexiscope.vectors.rows import prefetch_row
from lexiscope.vectors.windows import Windows


def learn(windows: Windows, inputs: Matrix, outputs: Matrix, rate: float) -> tuple[float, int]:
    """Learn from a batch. Returns the summed loss, and the number of pairs that it is over."""
    return _learn(windows, inputs, outputs, rate, new_step()), windows.pairs


@inline
def learn_window(
    windows: Windows,
    middle: int,
    rows: U32,
    inputs: Matrix,
    outputs: Matrix,
    rate: float,
    step: Step,
) -> float:
    """The vector of the word at place i is `inputs[rows[i]]`."""
    loss = 0.0
    near, end = windows.firsts[at(middle)], windows.ends[at(middle)]
    while near < end:
        count = 0
        while near < end and count < INPUTS_AT_ONCE:
            step.inputs[at(count)] = rows[at(near)] * inputs.shape[1]
            count += near != middle
            near += 1
        loss += descend(inputs, count, outputs, windows, middle, rate, step)
    return loss


@kernel
def _learn(
    windows: Windows, inputs: Out[Matrix], outputs: Out[Matrix], rate: float, step: Step
) -> float:
    words, loss = windows.words, 0.0
    for middle in range(len(words)):
        prefetch_row(inputs, words[at(min(middle + 8, len(words) - 1))])
        loss += learn_window(windows, middle, words, inputs, outputs, rate, step)
    return loss

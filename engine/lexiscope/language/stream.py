"""Sequences laid end to end as one array, so that an n-gram is a position and a length.

    GAP <s> i like apples </s> GAP <s> i love oranges </s> GAP

No n-gram crosses a gap. Above a tokenizer's own ids come `</s>`, `<s>` and the gap.
"""

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import I64, U32, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.storage.scratch import IN_MEMORY, Scratch
from lexiscope.tokenize.tokenizer import Tokens

MAX_TOKENS = 2**31 - 1


def gap_id(size: int) -> int:
    return size + 2


def lay_out(tokens: Tokens, size: int, markers: bool, scratch: Scratch = IN_MEMORY) -> U32:
    """The stream for a tokenizer of `size` ids, with or without `<s>` and `</s>`."""
    length = 1 + len(tokens.ids) + len(tokens) * (3 if markers else 1)
    require(length <= MAX_TOKENS, f"The text has over {MAX_TOKENS:,} tokens. Use a part of it.")
    stream = scratch.empty(length, np.uint32)
    _lay_out(tokens.ids, tokens.bounds, size, markers, stream)
    return stream


@kernel
def _lay_out(ids: U32, bounds: I64, size: int, markers: bool, stream: Out[U32]) -> None:
    stream[0] = size + 2
    position = 1
    for sequence in range(len(bounds) - 1):
        if markers:
            stream[position] = size + 1
            position += 1
        first, count = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
        for i in range(count):
            stream[at(position + i)] = ids[at(first + i)]
        position += count
        if markers:
            stream[position] = size
            position += 1
        stream[position] = size + 2
        position += 1

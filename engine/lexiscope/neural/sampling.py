"""A few tokens that stand in for the whole vocabulary in the softmax's sum.

Each token is in a sample with a known chance, and counts for 1 / chance when it is, so the sum is
right on average. Common tokens are always in. So is every token of a small vocabulary, and then
this is the full softmax.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, F64, I64

_FLATTENING = 0.75


class Sample(NamedTuple):
    ids: I64
    """Distinct and ascending."""
    log_weights: F32

    def hits(self, targets: I64) -> tuple[I64, I64]:
        """The rows whose target is in the sample, and its column."""
        columns = np.searchsorted(self.ids, targets).clip(max=len(self.ids) - 1)
        rows = np.flatnonzero(self.ids[columns] == targets)
        return rows, columns[rows]


class Sampler:
    def __init__(self, counts: I64, size: int) -> None:
        self.chances = _chances((counts + 1.0) ** _FLATTENING, min(size, len(counts)))
        self._reach = np.cumsum(self.chances)

    def draw(self, random: np.random.Generator) -> Sample:
        """Lay the chances end to end, and take the tokens under a comb with teeth 1 apart."""
        teeth = np.arange(random.random(), self._reach[-1])
        ids = np.unique(np.searchsorted(self._reach, teeth))
        return Sample(ids, -np.log(self.chances[ids]).astype(np.float32))


def _chances(weights: F64, size: int) -> F64:
    """In proportion to the weights, but none above 1, and summing to `size`."""
    descending = np.sort(weights)[::-1]
    rest = np.cumsum(descending[::-1])[::-1][:size]
    scales = (size - np.arange(size)) / rest  # if the first k are certain
    uncertain = np.flatnonzero(scales * descending[:size] < 1)
    chances: F64 = np.minimum(weights * scales[uncertain[0]], 1) if len(uncertain) else weights**0
    return chances

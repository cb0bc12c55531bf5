"""The softmax for a few contexts at a time, as someone who types needs it.

Its sum reads every embedding, which for a large vocabulary is more than the processor's cache
holds. So the sums are remembered, and a key costs one pass at most. Each is worked out in the same
way whatever else is asked with it, so that no result depends on what was asked before.
"""

import math
from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, F64, I64, Matrix, Out
from lexiscope.native.intrinsics import prefetch
from lexiscope.native.jit import kernel
from lexiscope.native.lanes import LANES
from lexiscope.native.threads import one_blas_thread
from lexiscope.neural.network import Network, log_sum_exp

FEW_CONTEXTS = 64
"""For more than these, a matrix product is faster."""

_REMEMBERED = 4096
_ROWS = 8192
_AHEAD = 1024  # floats

Context = tuple[int, ...]


class Output(NamedTuple):
    context: Context
    logits: F32
    log_sum: float
    probabilities: F64


class Softmax:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._last: Output | None = None
        self._known: dict[Context, tuple[F32, float]] = {}

    def after(self, context: Context) -> Output:
        """The last is kept: each letter of a word, and each explanation, asks for it again."""
        last = self._last
        if last is None or last.context != context:
            logits = self._logits(self._encoded([context]), slice(None)).ravel()
            peak = float(logits.max())
            weights = np.subtract(logits, peak, dtype=np.float64)
            total = float(np.exp(weights, out=weights).sum())
            weights /= total
            last = self._last = Output(context, logits, peak + math.log(total), weights)
        return last

    def log_probabilities(self, contexts: I64, targets: I64) -> F64:
        """ln P(target | context)."""
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known, wanted = self._known, list(map(tuple, contexts.tolist()))
        if new := list(set(wanted).difference(known)):
            z, size = self._encoded(new), len(self._network.token_bias)
            tiles = (self._logits(z, slice(row, row + _ROWS)) for row in range(0, size, _ROWS))
            known.update(zip(new, zip(z, log_sum_exp(tiles).tolist(), strict=True), strict=True))
        z, log_sums = map(np.array, zip(*map(known.__getitem__, wanted), strict=True))
        log_probabilities: F64 = np.minimum(self._network.target_logits(z, targets) - log_sums, 0)
        return log_probabilities

    def _encoded(self, contexts: list[Context]) -> F32:
        """z for each context. One at a time, since a product of matrices rounds by their shape."""
        with one_blas_thread():
            return np.vstack([self._network.forward(np.array([each]))[2] for each in contexts])

    def _logits(self, z: F32, tokens: slice) -> F32:
        embeddings, bias = self._network.embeddings[:-1][tokens], self._network.token_bias[tokens]
        logits = np.empty((len(z), len(bias)), np.float32)
        _dot_products(z, embeddings, logits)
        logits += bias.T
        return logits


@kernel(reorder=True)
def _dot_products(z: Matrix, embeddings: Matrix, products: Out[Matrix]) -> None:
    """`z @ embeddings.T`. BLAS would first copy the embeddings, which takes longer than this."""
    dim = z.shape[1]
    for token in range(len(embeddings)):
        for k in range(0, dim, LANES):
            prefetch(embeddings, token * dim + k + _AHEAD)
        for row in range(len(z)):
            total = np.float32(0)
            for k in range(dim):
                total += z[row, k] * embeddings[token, k]
            products[row, token] = total

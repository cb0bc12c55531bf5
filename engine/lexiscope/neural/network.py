"""The network (after Bengio and others, 2003), and its gradients by back-propagation.

    x = the embeddings of the context's tokens, side by side
    h = max(0, x W + b)
    z = h U
    P(w | context) = softmax over w of  z · embedding(w) + c(w)

One table of embeddings serves both ends. Tokens that are used alike get near embeddings, so
what is learned of one carries over to the others: that is how it generalises where counts cannot.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, F64, I64
from lexiscope.neural.sampling import Sample
from lexiscope.neural.settings import NeuralSettings

EMBEDDING_SCALE = 0.05

_COLUMNS = 1024  # of a tile of logits that stays in the processor's cache


class Change(NamedTuple):
    """Part of a gradient: `values` is for these `rows` of a weight matrix, which may repeat."""

    name: str
    rows: I64
    values: F32


class Network(NamedTuple):
    """Every weight is a matrix, so that one optimiser serves them all."""

    embeddings: F32
    """A row for each token, then `</s>` and `<s>`."""
    hidden: F32
    hidden_bias: F32
    projection: F32
    token_bias: F32
    """A row for each id that can be predicted."""

    @staticmethod
    def shapes(size: int, settings: NeuralSettings) -> list[tuple[int, int]]:
        dim, units = settings.dim, settings.hidden
        inputs = (settings.order - 1) * dim
        return [(size + 2, dim), (inputs, units), (1, units), (units, dim), (size + 1, 1)]

    @staticmethod
    def initial(counts: I64, settings: NeuralSettings, random: np.random.Generator) -> Network:
        """It starts out as a unigram model, with some noise."""
        shapes = Network.shapes(len(counts) - 1, settings)
        scales = EMBEDDING_SCALE, (2 / shapes[1][0]) ** 0.5, 0, settings.hidden**-0.5, 0
        noise = (random.standard_normal(shape, np.float32) for shape in shapes)
        network = Network(*map(np.multiply, noise, np.array(scales, np.float32)))
        network.token_bias[:, 0] = np.log((counts + 0.5) / (counts + 0.5).mean())
        return network

    def forward(self, contexts: I64, dropout: Dropout | None = None) -> tuple[F32, F32, F32]:
        """x, h and z, with a row for each context."""
        x = self.embeddings.take(contexts, axis=0).reshape(len(contexts), -1)
        if dropout:
            x *= dropout.inputs
        h = x @ self.hidden
        h += self.hidden_bias
        np.maximum(h, 0, out=h)
        if dropout:
            h *= dropout.units
        return x, h, h @ self.projection

    def logits(self, z: F32, tokens: slice | I64) -> F32:
        logits: F32 = z @ self.embeddings[:-1][tokens].T
        logits += self.token_bias[tokens, 0]
        return logits

    def target_logits(self, z: F32, targets: I64) -> F32:
        logits: F32 = np.vecdot(z, self.embeddings[targets]) + self.token_bias[targets, 0]
        return logits

    def log_probabilities(self, contexts: I64, targets: I64) -> F64:
        """ln P(target | context), normalised over the whole vocabulary."""
        z = self.forward(contexts)[2]
        firsts = range(0, len(self.token_bias), _COLUMNS)
        log_sum = log_sum_exp(self.logits(z, slice(first, first + _COLUMNS)) for first in firsts)
        log_probabilities: F64 = np.minimum(self.target_logits(z, targets) - log_sum, 0)
        return log_probabilities

    def gradient(
        self, contexts: I64, targets: I64, sample: Sample, dropout: Dropout | None
    ) -> tuple[float, list[Change]]:
        """The batch's summed cross-entropy, with the softmax's sum estimated from a sample, and
        its derivative by every weight that had a part in it."""
        x, h, z = self.forward(contexts, dropout)

        target = self.target_logits(z, targets)
        rivals = self.logits(z, sample.ids)
        rivals += sample.log_weights
        rivals[sample.hits(targets)] = -np.inf  # the target is counted once, and exactly
        peak = np.maximum(target, rivals.max(axis=1))
        rivals -= peak[:, None]
        np.exp(rivals, out=rivals)
        own = np.exp(target - peak)
        total = own + rivals.sum(axis=1)
        loss = float(np.sum(np.log(total) + peak - target, dtype=np.float64))

        # By a logit, the derivative is its probability, less 1 for the target.
        d_rivals = np.multiply(rivals, 1 / total[:, None], out=rivals)
        d_target = (own / total - 1)[:, None]
        d_z = d_rivals @ self.embeddings[sample.ids] + d_target * self.embeddings[targets]
        d_h = d_z @ self.projection.T
        d_h *= h > 0
        if dropout:
            d_h *= dropout.units
        d_x = d_h @ self.hidden.T
        if dropout:
            d_x *= dropout.inputs

        def whole(name: str, values: F32) -> Change:
            return Change(name, np.arange(len(values)), values)

        return loss, [
            Change("token_bias", sample.ids, d_rivals.sum(axis=0)[:, None]),
            Change("token_bias", targets, d_target),
            Change("embeddings", sample.ids, d_rivals.T @ z),
            Change("embeddings", targets, d_target * z),
            whole("projection", h.T @ d_z),
            whole("hidden_bias", d_h.sum(axis=0, keepdims=True)),
            whole("hidden", x.T @ d_h),
            Change("embeddings", contexts.ravel(), d_x.reshape(contexts.size, -1)),
        ]


def log_sum_exp(tiles: Iterable[F32]) -> F64:
    """ln Σ exp along each row of the tiles laid side by side, which it overwrites."""
    sums = []
    for logits in tiles:
        peak = logits.max(axis=1)
        logits -= peak[:, None]
        sums.append(np.log(np.exp(logits, out=logits).sum(axis=1), dtype=np.float64) + peak)
    total: F64 = np.logaddexp.reduce(sums)
    return total


class Dropout(NamedTuple):
    """Masks for x and h: 0 where a unit is silenced, and scaled up elsewhere to make up for it."""

    inputs: F32
    units: F32

    @staticmethod
    def draw(network: Network, rows: int, rate: float, random: np.random.Generator) -> Dropout:
        threshold = round(256 * rate)  # a random byte is far cheaper than a random float

        def mask(columns: int) -> F32:
            draws = random.bit_generator.random_raw(-(-rows * columns // 8)).view(np.uint8)
            kept = draws[: rows * columns].reshape(rows, columns) >= threshold
            return np.multiply(kept, np.float32(256 / (256 - threshold)))

        return Dropout(*map(mask, network.hidden.shape))

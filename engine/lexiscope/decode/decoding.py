"""Decoding: what a strategy makes of a model's distribution.

One pipeline, in the order that transformers uses: repetition penalty, temperature, top-k, top-p,
min-p. Each stage works on the survivors of the one before. Every tie goes to the lower id.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexiscope.errors import require
from lexiscope.language.distribution import Distribution, entropy
from lexiscope.native.arrays import F64, I64, Flags, largest

MAX_BEAMS = 1000

_STRETCH = 512
_ROUNDING = 1e-12  # so that 0.3 + 0.2 reaches a top-p of 0.5


@dataclass(frozen=True, eq=False)
class Decoded:
    """The tokens that a strategy keeps. Most keep few, and then nothing else is gone over."""

    source: Distribution
    ids: I64
    """In ascending order."""
    shares: F64
    """The probability of each of `ids`. They sum to 1, unless nothing is possible."""

    @property
    def kept(self) -> int:
        return len(self.ids)

    @cached_property
    def mass(self) -> float:
        """How much of the model's own probability the survivors had."""
        return float(self.source.probabilities.take(self.ids).sum())

    @cached_property
    def probabilities(self) -> F64:
        """By token id, with zero for what was cut."""
        probabilities = np.zeros_like(self.source.probabilities)
        probabilities[self.ids] = self.shares
        return probabilities

    @property
    def entropy(self) -> float:
        return entropy(self.shares)

    def sample(self, random: np.random.Generator) -> int:
        # A stretch first and then a token in it, since a running sum of everything is slow.
        stretches = np.add.reduceat(self.shares, np.arange(0, self.kept, _STRETCH))
        stretch, rest = _locate(stretches, random.random())
        start = stretch * _STRETCH
        return int(self.ids[start + _locate(self.shares[start : start + _STRETCH], rest)[0]])


@dataclass(frozen=True)
class Decoding:
    """With no settings, it samples from the model as it is, less `<unk>`."""

    greedy: bool = False
    """Always take the likeliest token."""
    temperature: float = 1.0
    """Raise probabilities to the power 1/T: below 1 sharpens, above 1 flattens, 0 is greedy."""
    top_k: int = 0
    """Keep the k likeliest tokens (0: all)."""
    top_p: float = 1.0
    """Keep the fewest tokens whose probabilities reach p."""
    min_p: float = 0.0
    """Drop tokens less likely than this fraction of the likeliest."""
    repetition_penalty: float = 1.0
    """Multiply the log-probability of each token already in the text by this."""
    beams: int = 1
    """Search this many continuations at once for the likeliest, instead of sampling."""
    allow_unknown: bool = False
    """Let <unk> be chosen."""

    def __post_init__(self) -> None:
        require(0 <= self.temperature < math.inf, "--temperature must be 0 or more.")
        require(self.top_k >= 0, "--top-k must be 0 (no limit) or more.")
        require(self.top_k % 1 == 0, "--top-k counts tokens. For a share, use --top-p.")
        require(0 < self.top_p <= 1, "--top-p must be above 0 and at most 1.")
        require(0 <= self.min_p <= 1, "--min-p must be from 0 to 1.")
        require(0 < self.repetition_penalty <= 100, "--repetition-penalty must be in (0, 100].")
        require(1 <= self.beams <= MAX_BEAMS, f"--beams must be from 1 to {MAX_BEAMS}.")

    def apply(self, distribution: Distribution) -> Decoded:
        weights = distribution.probabilities.copy()
        unknown_id = distribution.model.tokenizer.unknown_id
        if unknown_id is not None and not self.allow_unknown:
            weights[unknown_id] = 0
        if self.repetition_penalty != 1:
            used = list(set(distribution.history) - {distribution.model.end_id})
            weights[used] **= self.repetition_penalty

        top_k = 1 if self.greedy or self.temperature == 0 else int(self.top_k)
        ids = np.sort(largest(weights, top_k)) if top_k else np.flatnonzero(weights > 0)
        weights = weights.take(ids)
        if not weights.any():
            return Decoded(distribution, ids[:0], weights[:0])
        if self.temperature not in (0, 1):
            weights = (weights / weights.max()) ** (1 / self.temperature)
        if self.top_p < 1:
            ids, weights = _only(_nucleus(weights, self.top_p), ids, weights)
        if self.min_p > 0:
            ids, weights = _only(
                weights >= self.min_p * weights.max() * (1 - _ROUNDING), ids, weights
            )
        ids, weights = _only(weights > 0, ids, weights)
        return Decoded(distribution, ids, weights / weights.sum())


def _only(kept: Flags, ids: I64, weights: F64) -> tuple[I64, F64]:
    return (ids, weights) if kept.all() else (ids.compress(kept), weights.compress(kept))


def _nucleus(weights: F64, top_p: float) -> Flags:
    """The likeliest, up to and including the one that crosses `top_p`."""
    total = weights.sum()
    # What lies below this adds up to under half of what is to be cut, and needs no sorting.
    floor = (1 - top_p) * total / len(weights) / 2
    falling = np.sort(weights.compress(weights > floor))[::-1]
    last = min(
        np.searchsorted(np.cumsum(falling), top_p * total * (1 - _ROUNDING)), len(falling) - 1
    )
    kept: Flags = weights > falling[last]
    tied = np.flatnonzero(weights == falling[last])
    kept[tied[: last + 1 - np.count_nonzero(kept)]] = True
    return kept


def _locate(weights: F64, point: float) -> tuple[int, float]:
    """With the weights laid end to end: which one a point lies in, and how far into it."""
    bounds = np.append(0, np.cumsum(weights))
    index = min(int(np.searchsorted(bounds, point, side="right")), len(weights)) - 1
    return index, point - bounds[index]

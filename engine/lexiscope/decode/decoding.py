"""Decoding: what a strategy makes of a model's distribution.

One pipeline, in the order that transformers uses: repetition penalty, temperature, top-k, top-p,
min-p. Each stage works on the survivors of the one before. Every tie goes to the lower id.
"""

import math
from dataclasses import dataclass

import numpy as np

from lexiscope.errors import require
from lexiscope.language.distribution import Distribution, entropy
from lexiscope.native.arrays import F64, I64, largest

MAX_BEAMS = 1000

_USUAL_NUCLEUS = 256
_ROUNDING = 1e-12  # so that 0.3 + 0.2 reaches a top-p of 0.5


@dataclass(frozen=True, eq=False)
class Decoded:
    probabilities: F64
    """By token id: zero for what was cut, and summing to 1 unless nothing is possible."""
    kept: int
    mass: float
    """How much of the model's own probability the survivors had."""

    @property
    def entropy(self) -> float:
        return entropy(self.probabilities)

    def sample(self, random: np.random.Generator) -> int:
        cumulative = np.cumsum(self.probabilities)
        return int(np.searchsorted(cumulative, random.random() * cumulative[-1], side="right"))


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
        require(0 < self.top_p <= 1, "--top-p must be above 0 and at most 1.")
        require(0 <= self.min_p <= 1, "--min-p must be from 0 to 1.")
        require(0 < self.repetition_penalty <= 100, "--repetition-penalty must be in (0, 100].")
        require(1 <= self.beams <= MAX_BEAMS, f"--beams must be from 1 to {MAX_BEAMS}.")

    def apply(self, distribution: Distribution) -> Decoded:
        original = distribution.probabilities
        weights = original.copy()
        unknown_id = distribution.model.tokenizer.unknown_id
        if unknown_id is not None and not self.allow_unknown:
            weights[unknown_id] = 0
        if self.repetition_penalty != 1:
            used = list(set(distribution.history) - {distribution.model.end_id})
            weights[used] **= self.repetition_penalty
        if not weights.any():
            return Decoded(weights, 0, 0.0)

        if top_k := 1 if self.greedy or self.temperature == 0 else self.top_k:
            weights = _only(weights, largest(weights, top_k))
        if self.temperature not in (0, 1):
            weights = (weights / weights.max()) ** (1 / self.temperature)
        if self.top_p < 1:
            weights = _only(weights, _nucleus(weights, self.top_p))
        if self.min_p > 0:
            weights[weights < self.min_p * weights.max() * (1 - _ROUNDING)] = 0

        survivors = weights > 0
        weights /= weights.sum()
        return Decoded(weights, int(np.count_nonzero(survivors)), float(original[survivors].sum()))


def _only(weights: F64, ids: I64) -> F64:
    kept = np.zeros_like(weights)
    kept[ids] = weights[ids]
    return kept


def _nucleus(weights: F64, top_p: float) -> I64:
    """The likeliest ids, up to and including the one that crosses `top_p`."""
    target = top_p * weights.sum() * (1 - _ROUNDING)
    ids = largest(weights, _USUAL_NUCLEUS)
    cumulative = np.cumsum(weights[ids])
    if cumulative[-1] >= target:
        return ids[: np.searchsorted(cumulative, target) + 1]
    # A flat distribution needs much of the vocabulary. Values sort many times faster than ids.
    falling = np.sort(weights)[::-1]
    count = min(int(np.searchsorted(np.cumsum(falling), target)) + 1, len(weights))
    least = falling[count - 1]
    above, tied = np.flatnonzero(weights > least), np.flatnonzero(weights == least)
    return np.append(above, tied[: count - len(above)])

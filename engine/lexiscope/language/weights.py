"""Choosing the weights of a mixture, on held-out text."""

from collections.abc import Sequence

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F64, Flags
from lexiscope.progress import Progress

_MOST_ROUNDS = 1000
_CONVERGED = 1e-6
_TILE = 1 << 16  # numbers, which stay in the processor's cache between two products


def check_weights(weights: Sequence[float], flag: str) -> None:
    """They may be a little off, as 0.33, 0.33, 0.33 is."""
    require(all(weight >= 0 for weight in weights), f"{flag} must be 0 or more.")
    require(abs(sum(weights) - 1) < 0.0101, f"{flag} sum to {sum(weights):g}, not 1.")


def tune_weights(probabilities: F64, present: Flags, progress: Progress) -> tuple[float, ...]:
    """The λs that make the tokens likeliest, by expectation-maximisation.

    Each array has a row for each part of the mixture and a column for each token. A part that is
    not `present` for a token leaves its weight to the others, in proportion.
    """
    possible = probabilities.any(axis=0)  # no weights can help the others
    require(possible.any(), "No token of the held-out text is known. Use text of the same kind.")
    probabilities = probabilities.compress(possible, axis=1)
    offers, tokens = _distinct_columns(present.compress(possible, axis=1))
    tiles = np.array_split(probabilities, -(-probabilities.size // _TILE), axis=1)
    weights = np.full(len(probabilities), 1 / len(probabilities))
    progress.start("Tuning the weights")
    for _ in range(_MOST_ROUNDS):
        progress.advance()
        # Scale each weight by the tokens that its part explains, over those it was expected to.
        explained = sum(tile @ (1 / (weights @ tile)) for tile in tiles)
        expected = offers @ (tokens / (weights @ offers))
        weights, last = weights * explained / np.maximum(expected, 1e-300), weights
        weights /= weights.sum()
        if np.abs(weights - last).max() < _CONVERGED:
            break
    return tuple(weights.tolist())


def _distinct_columns(flags: Flags) -> tuple[F64, F64]:
    """And how often each occurs. It takes a pass for each, and there are few."""
    columns, counts = [], []
    while flags.size:
        same = (flags == flags[:, :1]).all(axis=0)
        columns.append(flags[:, 0])
        counts.append(np.count_nonzero(same))
        flags = flags.compress(~same, axis=1)
    return np.array(columns, np.float64).T, np.array(counts, np.float64)

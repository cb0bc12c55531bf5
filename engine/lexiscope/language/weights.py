"""Choosing the weights of a mixture, on held-out text."""

from collections.abc import Sequence

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F64, Flags
from lexiscope.progress import Progress

_MOST_ROUNDS = 1000
_CONVERGED = 1e-6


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
    probabilities, offers = probabilities[:, possible], present[:, possible].astype(np.float64)
    weights = np.full(len(probabilities), 1 / len(probabilities))
    progress.start("Tuning the weights")
    for _ in range(_MOST_ROUNDS):
        progress.advance()
        # Scale each weight by the tokens that its part explains, over those it was expected to.
        explained = probabilities @ (1 / (weights @ probabilities))
        expected = offers @ (1 / (weights @ offers))
        weights, last = weights * explained / np.maximum(expected, 1e-300), weights
        weights /= weights.sum()
        if np.abs(weights - last).max() < _CONVERGED:
            break
    return tuple(weights.tolist())

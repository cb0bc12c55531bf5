"""What the back-off methods share.

Only the tokens that a context never saw fall to the order below. So to be normalised, a method
must know how much probability that order has for just those tokens.
"""

from collections.abc import Callable

import numpy as np

from lexiscope.native.arrays import F64, I64, sum_runs
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.settings import Smoothing

_NOTHING_LEFT = 1e-13  # what rounding leaves of 1 − 1


class PerContext:
    """A value that takes a pass over a context's followers, worked out when first wanted."""

    def __init__(self, counts: NgramCounts, compute: Callable[[int, I64], F64]) -> None:
        self._counts, self._compute = counts, compute
        self._known: dict[int, F64] = {}

    def __call__(self, n: int, contexts: I64) -> F64:
        if n not in self._known:
            # Zero means not yet known, so that pages which are never wanted cost no memory.
            self._known[n] = np.zeros(self._counts.length(n - 1))
        known = self._known[n]
        missing = np.unique(contexts[known[contexts] == 0])
        if len(missing):
            known[missing] = self._compute(n, missing)
        return known[contexts]


class BackOff(Method):
    backs_off = True

    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        super().__init__(counts, order, smoothing)
        self.left_below = PerContext(counts, self._left_below)
        """1 − Σ P(w | h′), over the w seen after h."""

    def _left_below(self, n: int, contexts: I64) -> F64:
        rows, bounds = self.trie.followers(n, contexts)
        words, repeats = self.trie.words(n)[rows], np.diff(bounds)
        if n == 2:
            below = self.unigrams[words]
        else:
            shorter = np.repeat(self.trie.suffixes(n - 1, contexts), repeats)
            below = self.terms(n - 1, shorter, self.trie.find(n - 1, shorter, words)).own
        left: F64 = 1 - sum_runs(below, bounds)
        return np.where(left > _NOTHING_LEFT, left, 0.0)

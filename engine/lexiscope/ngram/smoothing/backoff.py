"""What the back-off methods share.

Only the tokens that a context never saw fall to the order below. So to be normalised, a method
must know how much probability that order has for just those tokens.
"""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from lexiscope.native.arrays import F64, I64, sum_runs
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.smoothing.method import Method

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
        values = known.take(contexts)
        if len(places := np.flatnonzero(values == 0)):
            missing = np.sort(contexts.take(places))
            missing = missing.compress(np.diff(missing, prepend=-1) > 0)
            known[missing] = self._compute(n, missing)
            values[places] = known.take(contexts.take(places))
        return values


class BackOff(Method):
    backs_off = True

    @abstractmethod
    def mass_of(self, n: int, contexts: I64, counts: I64, bounds: I64) -> F64:
        """Σ P(w | h) for each context, over some of its n-grams: a run of `counts`."""

    def left_below(self, n: int, contexts: I64) -> F64:
        """1 − Σ P(w | h′), over the w seen after h."""
        rows, bounds = self.trie.followers(n, contexts)
        words = self.trie.words(n).take(rows)
        if n == 2:
            taken = sum_runs(self.unigrams.take(words), bounds)
        else:
            shorter = self.trie.suffixes(n - 1, contexts)
            rows = self.trie.find(n - 1, np.repeat(shorter, np.diff(bounds)), words)
            taken = self.mass_of(n - 1, shorter, self.counts.column(n - 1).take(rows), bounds)
        return np.where(1 - taken > _NOTHING_LEFT, 1 - taken, 0.0)

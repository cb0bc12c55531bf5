"""Stupid back-off (Brants and others): no discounts, just a fixed penalty for backing off.

    S(w | h) = C(hw) / C(h) if seen, else α · S(w | h′)

Those scores sum to more than 1, so each is divided by their sum Z(h) to make a probability.
"""

import numpy as np

from lexiscope.native.arrays import F64, I64, sum_runs
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.backoff import BackOff, PerContext
from lexiscope.ngram.smoothing.settings import USUAL_ALPHA, Smoothing


class StupidBackoff(BackOff):
    name = "stupid-backoff"
    rule = "S(w | h) = C(hw) / C(h) if seen, else α · S(w | h′);  P = S / Z(h)"

    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        super().__init__(counts, order, smoothing)
        self.alpha = smoothing.alpha or USUAL_ALPHA[smoothing.method]
        self._sum = PerContext(counts, self._sum_of_scores)
        self._sum_below = PerContext(counts, self._sum_of_shorter)

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        if n == 1:
            return self.unigram_terms(contexts, rows)
        count, total = self.count(n, contexts, rows)
        z, z_below = self._sum(n, contexts), self._sum_below(n, contexts)
        return Terms(
            own=ratio(count, total) / z,
            weight=self.alpha * z_below / z,
            own_formula="({count} / {total}) / {z}",
            weight_formula="{alpha} × {z_below} / {z}",
            facts={"count": count, "total": total, "alpha": self.alpha, "z": z, "z_below": z_below},
        )

    def mass_of(self, n: int, contexts: I64, counts: I64, bounds: I64) -> F64:
        total = self.counts.totals(n, contexts)
        return ratio(sum_runs(counts, bounds), total) / self._sum(n, contexts)

    def _sum_of_scores(self, n: int, contexts: I64) -> F64:
        """Z(h): the scores of the tokens seen after h, and of all the others."""
        total = self.counts.totals(n, contexts)
        seen = ratio(total - self.counts.pruned(n, contexts), total)
        return seen + self.alpha * self._sum_below(n, contexts) * self.left_below(n, contexts)

    def _sum_of_shorter(self, n: int, contexts: I64) -> F64:
        if n == 2:
            return np.ones(len(contexts))
        return self._sum(n - 1, self.trie.suffixes(n - 1, contexts))

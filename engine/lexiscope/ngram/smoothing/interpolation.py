"""Linear interpolation (Jelinek-Mercer): a weighted mean of every order's relative frequency.

Where a context was never seen, its order's weight is shared among the orders below, in
proportion. So order n takes λₙ / (λₙ + … + λ₁ + floor) of whatever reaches it.
"""

from functools import cached_property

import numpy as np

from lexiscope.language.weights import tune_weights
from lexiscope.native.arrays import F64, I64, U32
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.settings import Smoothing
from lexiscope.progress import Progress


class Interpolation(Method):
    name = "interpolation"
    rule = "P(w | h) = Σ λₙ · C(hₙw) / C(hₙ),  Σ λₙ = 1"
    flat_sum = True

    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        super().__init__(counts, order, smoothing)
        self.lambdas = smoothing.lambdas or (1 / order,) * order
        smoothing.check_order(order)

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        count, total = self.count(n, contexts, rows)
        kept = ratio(total - self.counts.pruned(n, contexts), total)
        portion = self._portions[n]
        facts = {"count": count, "total": total, "lambda": self.lambdas[-n], "portion": portion}
        return Terms(portion * ratio(count, total), 1 - portion * kept, "", "", facts)

    @cached_property
    def _portions(self) -> F64:
        lambdas = np.array(self.lambdas[::-1])
        weights = np.append(self.floor, (1 - self.floor) * lambdas / lambdas.sum())
        return ratio(weights, np.cumsum(weights), otherwise=1)

    def tune(self, stream: U32, events: I64, progress: Progress) -> tuple[float, ...]:
        """The λs that make the tokens at these places likeliest, highest order first."""
        rows = self.trie.walk(stream, self.order)
        frequencies, totals = np.empty((2, self.order, len(events)))
        for n in range(1, self.order + 1):
            count, totals[-n] = self.count(n, rows[n - 1][events - 1], rows[n][events])
            frequencies[-n] = ratio(count, totals[-n])
        return tune_weights(frequencies, totals > 0, progress)

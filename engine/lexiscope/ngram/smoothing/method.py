"""What the smoothing methods share. In their formulas C is a count, h a context, w a token."""

import numpy as np

from lexiscope.native.arrays import I64
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Estimator, Terms, ratio
from lexiscope.ngram.smoothing.settings import Smoothing

FLOOR = 1e-6
"""The mass spread evenly over V by methods that would otherwise give an unknown word none."""


class Method(Estimator):
    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        self.counts, self.smoothing = counts, smoothing
        self.floor = 0.0 if smoothing.closed_vocabulary else FLOOR
        predictable = counts.column(1).capped[:-1] > 0
        if not smoothing.closed_vocabulary:
            predictable[: counts.size] = True  # </s> is left out if sequences have no boundaries
        super().__init__(counts, order, predictable)

    def count(self, n: int, contexts: I64, rows: I64) -> tuple[I64, I64]:
        """C(hw) and C(h)."""
        return self.counts.column(n).take(rows), self.counts.totals(n, contexts)

    def unigram_terms(self, contexts: I64, rows: I64) -> Terms:
        """Relative frequency, less the floor."""
        count, total = self.count(1, contexts, rows)
        own = (1 - self.floor) * ratio(count, total)
        formula = "(1 − {floor}) × {count} / {total}" if self.floor else "{count} / {total}"
        facts = {"count": count, "total": total, "floor": self.floor}
        return Terms(own, np.full(len(contexts), self.floor), formula, "{floor}", facts)

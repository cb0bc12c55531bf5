"""Maximum likelihood: count and divide. Whatever training never saw is impossible."""

import numpy as np

from lexiscope.native.arrays import I64
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.method import Method


class MaximumLikelihood(Method):
    name = "mle"
    rule = "P(w | h) = C(hw) / C(h)"
    single_order = True

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        count = self.counts.column(n).take(rows)
        total = self.counts.tally(n, contexts).total  # with no order below, pruned counts are gone
        facts = {"count": count, "total": total}
        return Terms(ratio(count, total), np.zeros(len(contexts)), "{count} / {total}", "", facts)

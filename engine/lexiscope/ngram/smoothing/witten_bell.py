"""Witten-Bell: a context that has met many distinct tokens, T, is likely to meet another."""

from lexiscope.native.arrays import I64
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.method import Method


class WittenBell(Method):
    name = "witten-bell"
    rule = "P(w | h) = (C(hw) + T(h) · P(w | h′)) / (C(h) + T(h))"

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        if n == 1:
            return self.unigram_terms(contexts, rows)
        count = self.counts.column(n).take(rows)
        followers, pruned = self.counts.tally(n, contexts), self.counts.pruned(n, contexts)
        total, types = followers.total + pruned, followers.distinct
        freed = types + pruned
        return Terms(
            own=ratio(count, total + types),
            weight=ratio(freed, total + types, otherwise=1),
            own_formula="{count} / ({total} + {types})",
            weight_formula="{freed} / ({total} + {types})",
            facts={"count": count, "total": total, "types": types, "freed": freed},
        )

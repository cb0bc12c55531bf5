"""Katz back-off: Good-Turing discounts on small counts pay for the n-grams never seen."""

from functools import cached_property

import numpy as np

from lexiscope.native.arrays import F64, I64, Flags, sum_runs
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.backoff import BackOff, PerContext
from lexiscope.ngram.smoothing.settings import Smoothing

LARGEST_DISCOUNTED = 5
ABSOLUTE_DISCOUNT = 0.5


def good_turing_discounts(t: list[int]) -> list[float] | None:
    """What each count r from 1 to 5 gives up, from t[r], the number of n-grams seen r times.

    Good-Turing would make r into r* = (r + 1) t[r + 1] / t[r]. Katz scales that, so that counts
    up to 5 alone free the t[1] that the unseen n-grams are due. None if it is undefined.
    """
    k = LARGEST_DISCOUNTED
    if not all(t[1 : k + 2]) or (k + 1) * t[k + 1] >= t[1]:
        return None
    scale = 1 - (k + 1) * t[k + 1] / t[1]
    discounts = [(r - (r + 1) * t[r + 1] / t[r]) / scale for r in range(1, k + 1)]
    return discounts if all(0 <= d < r for r, d in enumerate(discounts, 1)) else None


class Katz(BackOff):
    name = "katz"
    rule = "P(w | h) = (C(hw) − D) / C(h) if seen, else β(h) · P(w | h′)"

    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        super().__init__(counts, order, smoothing)
        self._left = PerContext(counts, self.left_below)
        self._freed = PerContext(counts, self._freed_by_good_turing)

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        if n == 1:
            return self.unigram_terms(contexts, rows)
        count = self.counts.column(n).take(rows)
        followers, pruned = self.counts.tally(n, contexts), self.counts.pruned(n, contexts)
        total, left = followers.total + pruned, self._left(n, contexts)

        by_good_turing = self._freed(n, contexts)
        # A context that has seen all there is has no one to give to, and keeps its counts.
        discount = _given_up(by_good_turing, self._good_turing(n, count), count > 0) * (left > 0)
        freed = (_given_up(by_good_turing, by_good_turing, followers.distinct) + pruned) * (
            left > 0
        )
        return Terms(
            own=ratio(count - discount, total),
            weight=ratio(freed, total * left, otherwise=1),
            own_formula="({count} − {discount}) / {total}",
            weight_formula="({freed} / {total}) / {left}",
            facts={"count": count, "discount": discount, "total": total}
            | {"freed": freed, "left": left},
        )

    def mass_of(self, n: int, contexts: I64, counts: I64, bounds: I64) -> F64:
        good_turing = sum_runs(self._good_turing(n, counts), bounds)
        discounts = _given_up(self._freed(n, contexts), good_turing, np.diff(bounds))
        discounts *= self._left(n, contexts) > 0
        return ratio(sum_runs(counts, bounds) - discounts, self.counts.totals(n, contexts))

    def notes(self) -> list[str]:
        orders = ", ".join(str(n) for n, found in self._discounts.items() if not found.any())
        message = (
            f"Too few rare n-grams for Good-Turing discounts at order {orders}: "
            f"using the fallback, an absolute discount of {ABSOLUTE_DISCOUNT}."
        )
        return [message] if orders else []

    @cached_property
    def _discounts(self) -> dict[int, F64]:
        """For each order, the discount by count. The last, 0, is for all larger counts."""
        return {
            n: np.array([0, *(good_turing_discounts(self.counts.counts_of_counts(n)) or []), 0.0])
            for n in range(2, self.order + 1)
        }

    def _good_turing(self, n: int, counts: I64) -> F64:
        return self._discounts[n].take(counts, mode="clip")

    def _freed_by_good_turing(self, n: int, contexts: I64) -> F64:
        rows, bounds = self.trie.followers(n, contexts)
        return sum_runs(self._good_turing(n, self.counts.column(n).take(rows)), bounds)


def _given_up(freed: F64, good_turing: F64, ngrams: I64 | Flags) -> F64:
    """By so many n-grams: an absolute discount each, if Good-Turing frees nothing there."""
    return np.where(freed > 0, good_turing, ABSOLUTE_DISCOUNT * ngrams)

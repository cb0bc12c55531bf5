"""Modified Kneser-Ney (Chen and Goodman), estimated as KenLM does it.

Each n-gram gives up a discount D to the order below. That order is asked only when the longer
context fails, so it counts not how often a token occurs but after how many distinct tokens: the
adjusted count a. `francisco` is common, yet follows little but `san`.
"""

from functools import cached_property

import numpy as np

from lexiscope.native.arrays import F64, I64
from lexiscope.ngram.counts import Column
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.method import Method

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def estimate_discounts(t: list[int]) -> tuple[float, ...] | None:
    """D₁, D₂ and D₃₊ from t[k], the number of n-grams with a = k. None if there are too few."""
    if not all(t[1:5]):
        return None
    y = t[1] / (t[1] + 2 * t[2])
    discounts = tuple(k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3))
    # A discount of exactly 0 would leave some contexts nothing for what they never saw.
    return discounts if all(0 < d <= k for k, d in enumerate(discounts, 1)) else None


class KneserNey(Method):
    name = "kneser-ney"
    rule = "P(w | h) = (a(hw) − D) / Σa + γ(h) · P(w | h′),  γ(h) = ΣD / Σa"

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        column, discounts = self._column(n), self.discounts[n]
        followers = self.counts.tally(n, contexts, column)
        adjusted = self.counts.column(n, column).take(rows)
        pruned = self.counts.pruned(n, contexts, column)

        total = followers.total + pruned
        discount = discounts.take(adjusted, mode="clip")
        freed = pruned + discounts[1] * followers.ones
        freed += discounts[2] * followers.twos + discounts[3] * followers.more
        return Terms(
            own=ratio(adjusted - discount, total),
            weight=ratio(freed, total, otherwise=1),
            own_formula="({count} − {discount}) / {total}",
            weight_formula="{freed} / {total}",
            facts={"count": adjusted, "discount": discount, "total": total, "freed": freed},
        )

    @cached_property
    def discounts(self) -> dict[int, F64]:
        """For each order, the discount of an adjusted count of 0, 1, 2, and 3 or more."""
        return {n: np.array([0, *(d or FALLBACK_DISCOUNTS)]) for n, d in self._estimates.items()}

    def notes(self) -> list[str]:
        orders = ", ".join(str(n) for n, found in self._estimates.items() if not found)
        message = (
            f"Too few rare n-grams to estimate Kneser-Ney discounts at order {orders}: "
            "using the fallback discounts 0.5, 1 and 1.5."
        )
        return [message] if orders else []

    @cached_property
    def _estimates(self) -> dict[int, tuple[float, ...] | None]:
        return {
            n: estimate_discounts(self.counts.counts_of_counts(n, self._column(n)))
            for n in range(1, self.order + 1)
        }

    def _column(self, n: int) -> Column:
        return "count" if n == self.order else "adjusted"

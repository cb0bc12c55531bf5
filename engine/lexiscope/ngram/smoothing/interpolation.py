"""Linear interpolation (Jelinek-Mercer): a weighted mean of every order's relative frequency.

Where a context was never seen, its order's weight is shared among the orders below, in
proportion. So order n takes λₙ / (λₙ + … + λ₁ + floor) of whatever reaches it.
"""

from functools import cached_property

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F64, I64, U32
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.estimator import Terms, ratio
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.settings import Smoothing
from lexiscope.progress import Progress

_MOST_ROUNDS = 500
_CONVERGED = 1e-6


class Interpolation(Method):
    name = "interpolation"
    rule = "P(w | h) = Σ λₙ · C(hₙw) / C(hₙ),  Σ λₙ = 1"

    def __init__(self, counts: NgramCounts, order: int, smoothing: Smoothing) -> None:
        super().__init__(counts, order, smoothing)
        self.lambdas = smoothing.lambdas or (1 / order,) * order
        smoothing.check_order(order)

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        count, total = self.count(n, contexts, rows)
        kept = ratio(total - self.counts.pruned(n, contexts), total)
        portion = self._portions[n]
        return Terms(
            own=portion * ratio(count, total),
            weight=1 - portion * kept,
            own_formula="{portion} × {count} / {total}",
            weight_formula="1 − {taken}",
            facts={
                "count": count,
                "total": total,
                "lambda": self.lambdas[-n],
                "portion": portion,
                "taken": portion * kept,
            },
        )

    @cached_property
    def _portions(self) -> F64:
        lambdas = np.array(self.lambdas[::-1])
        weights = np.append(self.floor, (1 - self.floor) * lambdas / lambdas.sum())
        return ratio(weights, np.cumsum(weights), otherwise=1)

    def tune(self, stream: U32, events: I64, progress: Progress) -> tuple[float, ...]:
        """The λs that make held-out tokens likeliest, by expectation-maximisation.

        A token falls down the orders whose contexts were seen until one takes it. Each order's
        portion becomes the tokens it is expected to take, over those expected to reach it.
        """
        rows = self.trie.walk(stream, self.order)
        events = events[self.counts.column(1).take(rows[1][events]) > 0]  # no λ helps the unknown
        require(len(events), "No token of the held-out text is in the vocabulary. Use other text.")
        frequencies, seen = np.empty((2, self.order, len(events)))
        for n in range(1, self.order + 1):
            count, total = self.count(n, rows[n - 1][events - 1], rows[n][events])
            frequencies[n - 1], seen[n - 1] = ratio(count, total), total > 0

        portions = 1 / np.arange(1, self.order + 1)
        progress.start("Tuning the weights")
        for _ in range(_MOST_ROUNDS):
            progress.advance()
            offered = portions[:, None] * seen
            taken = _fall_through(offered) * frequencies
            taken /= taken.sum(axis=0)
            reached = (np.cumsum(taken, axis=0) * seen).sum(axis=1)
            portions, last = ratio(taken.sum(axis=1), reached), portions
            if np.abs(portions - last).max() < _CONVERGED:
                break
        return tuple(_fall_through(portions)[::-1].tolist())


def _fall_through(portions: F64) -> F64:
    """What each order ends up with, lowest first, if each takes its portion from the top down."""
    weights, left = np.empty_like(portions), 1.0
    for n in reversed(range(len(portions))):
        weights[n] = left * portions[n]
        left = left * (1 - portions[n])
    return weights

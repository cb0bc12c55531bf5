"""Add-α (Laplace when α = 1): pretend that every token followed every context α more times."""

import numpy as np

from lexiscope.native.arrays import I64
from lexiscope.ngram.estimator import Terms
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.settings import USUAL_ALPHA


class Laplace(Method):
    name = "laplace"
    rule = "P(w | h) = (C(hw) + α) / (C(h) + αV)"
    textbook_formula = "({count} + {alpha}) / ({total} + {alpha} × {size})"
    single_order = True

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        alpha, size = self.smoothing.alpha or USUAL_ALPHA[self.name], self.vocabulary_size
        count = self.counts.column(n).take(rows)
        total = self.counts.tally(n, contexts).total  # with no order below, pruned counts are gone
        denominator = np.add(total, alpha * size)
        # The added α's make up a uniform distribution, which gets their share of the weight.
        return Terms(
            own=count / denominator,
            weight=alpha * size / denominator,
            own_formula="{count} / ({total} + {alpha} × {size})",
            weight_formula="{alpha} × {size} / ({total} + {alpha} × {size})",
            facts={"count": count, "total": total, "alpha": alpha, "size": size},
        )

"""A model as ARPA gives it: no counts, but a probability and a back-off weight for each n-gram."""

import numpy as np

from lexiscope.native.arrays import F64, I64
from lexiscope.ngram.estimator import Estimator, Terms
from lexiscope.ngram.trie import Trie


class StoredProbabilities(Estimator):
    """Each level of the trie has the arrays `log10` and `backoff`."""

    name = "arpa"
    rule = "P(w | h) = p(hw) if the file has it, else backoff(h) · P(w | h′)"
    backs_off = True

    def __init__(self, trie: Trie) -> None:
        super().__init__(trie, trie.order, np.ones(trie.size + 1, np.bool_))

    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        log10 = self._logarithms(n, "log10", rows)
        if n == 1:
            return Terms(10**log10, np.zeros(1), "10^{log10}", "", {"log10": log10})
        backoff = self._logarithms(n - 1, "backoff", contexts)
        facts = {"log10": log10, "backoff": backoff}
        return Terms(10**log10, 10**backoff, "10^{log10}", "10^{backoff}", facts)

    def _logarithms(self, n: int, name: str, rows: I64) -> F64:
        stored = self.trie.levels[n - 1].array(name, np.float32, self.trie.length(n))
        values = np.full(len(rows), -np.inf)
        values[rows >= 0] = stored.take(rows[rows >= 0])
        return values

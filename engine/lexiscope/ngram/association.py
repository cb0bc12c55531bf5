"""Collocations: bigrams that occur more often than their two tokens would meet by chance."""

import numpy as np

from lexiscope.native.arrays import F64
from lexiscope.ngram.counts import NgramCounts
from lexiscope.ngram.trie import ROOT, Ngrams


def pointwise_mutual_information(counts: NgramCounts, bigrams: Ngrams) -> F64:
    """log₂ of observed over expected. It favours rare pairs, so set a minimum count."""
    together, first, second, total = _margins(counts, bigrams)
    with np.errstate(divide="ignore"):
        return np.log2(together * total / np.maximum(first * second, 1))


def log_likelihood_ratio(counts: NgramCounts, bigrams: Ngrams) -> F64:
    """Dunning's G² = 2 Σ O ln(O / E) over the 2 × 2 table, negative where the tokens repel."""
    together, first, second, total = _margins(counts, bigrams)
    rest_first, rest_second = total - first, total - second
    observed = np.stack(
        [together, first - together, second - together, rest_first - second + together]
    )
    margins = [first * second, first * rest_second, rest_first * second, rest_first * rest_second]
    expected = np.stack(margins) / total
    ratios = np.divide(
        observed, expected, out=np.ones_like(expected), where=observed * expected > 0
    )
    signed: F64 = 2 * (observed * np.log(ratios)).sum(axis=0) * np.sign(together - expected[0])
    return signed


def _margins(counts: NgramCounts, bigrams: Ngrams) -> tuple[F64, F64, F64, float]:
    """C(xy), C(x), C(y), and the number of tokens."""
    together = counts.column(2).take(counts.rows_of(bigrams)).astype(np.float64)
    first, second = (
        counts.column(1).take(ids).astype(np.float64) for ids in bigrams.T.astype(np.int64)
    )
    return together, first, second, float(counts.totals(1, ROOT)[0])

"""The shape that every n-gram method has, and the three questions put to it.

At each order a method gives an n-gram some probability of its own, and a weight to the order
below. Under the unigrams lies the uniform distribution, 1/V. With h′ for h less its first token:

    interpolating    P(w | h) = own(h, w) + weight(h) · P(w | h′)
    backing off      P(w | h) = own(h, w) if hw was seen, else weight(h) · P(w | h′)

A method defines `terms` and nothing else. From that come whole distributions, the probabilities
of a batch, and explanations, so the three cannot disagree.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiscope.language.stream import gap_id
from lexiscope.native.arrays import F64, I64, U8, U32, Flags
from lexiscope.ngram.trie import ROOT, Ngrams, Trie

_WINDOW = 1 << 19  # positions, so that an endless line needs no more memory than many short ones


class Terms(NamedTuple):
    own: F64
    weight: F64
    own_formula: str
    weight_formula: str
    """Templates, to be filled in from `facts`."""
    facts: dict[str, Any]


class Estimator(ABC):
    name: ClassVar[str]
    rule: ClassVar[str]
    """The method's formula in symbols."""
    textbook_formula: ClassVar[str] = ""
    """A template for the whole probability, where textbooks do not split it into terms."""
    flat_sum: ClassVar[bool] = False
    """Whether textbooks write it with no recursion, as a sum of λ × count / total."""
    backs_off: ClassVar[bool] = False
    """True of the orders above 1. The unigrams always interpolate with the uniform floor."""
    single_order: ClassVar[bool] = False
    """Whether it looks at the longest context alone, seen or not, with only 1/V below."""

    def __init__(self, trie: Trie, order: int, predictable: Flags) -> None:
        self.trie, self.order = trie, order
        self.vocabulary_size = int(np.count_nonzero(predictable))
        self.uniform: F64 = predictable / self.vocabulary_size

    @abstractmethod
    def terms(self, n: int, contexts: I64, rows: I64) -> Terms:
        """For n-grams by their row (−1 if unseen) and their context's, or one context for all."""

    def notes(self) -> list[str]:
        """What a user should know of how the method took to these counts."""
        return []

    @cached_property
    def unigrams(self) -> F64:
        terms = self.terms(1, ROOT, np.arange(len(self.uniform)))
        return terms.own + terms.weight * self.uniform

    def contexts_used(self, context: U32) -> Iterator[tuple[int, I64]]:
        """Each order that has a say after these tokens, highest first, with its context's row."""
        rows = [ROOT, *(row[-1:] for row in self.trie.walk(context, len(context))[1:])]
        for n in [len(rows)] if self.single_order else range(len(rows), 0, -1):
            if self.single_order or rows[n - 1][0] >= 0:
                yield n, rows[n - 1]

    def distribution(self, context: U32) -> F64:
        """P(w | context) for every w. It goes over the vocabulary once, whatever the order."""
        base, weight_above = self.uniform, 1.0
        seen = []
        for n, row in self.contexts_used(context):
            if n == 1:
                base = self.unigrams
                break
            start, end = (int(edge[0]) for edge in self.trie.ranges(n, row))
            terms = self.terms(n, row, np.arange(start, end))
            seen.append((self.trie.words(n)[start:end], weight_above * terms.own))
            weight_above *= float(terms.weight[0])
        probabilities = base * weight_above
        for words, own in reversed(seen):
            if self.backs_off:
                probabilities[words] = own
            else:
                np.add.at(probabilities, words, own)
        return probabilities

    def in_stream(self, stream: U32) -> tuple[F64, U8]:
        """The probability of the token at each position, and the order that matched there."""
        if len(stream) <= _WINDOW:
            return self._in_window(stream)
        probabilities, matched = np.empty(len(stream)), np.empty(len(stream), np.uint8)
        for start in range(0, len(stream), _WINDOW):
            lead, end = min(self.order - 1, start), start + _WINDOW
            window = np.append(stream[start - lead : end], stream[-1])  # it ends in a gap too
            results = (each[lead:-1] for each in self._in_window(window))
            probabilities[start:end], matched[start:end] = results
        return probabilities, matched

    def _in_window(self, stream: U32) -> tuple[F64, U8]:
        """Every n-gram that the trie holds is extended by a token, an order at a time."""
        gap = gap_id(self.trie.size)
        probabilities = self.unigrams.take(stream, mode="clip")
        matched = np.ones(len(stream), np.uint8)
        places = _in_trie_order(stream, np.flatnonzero(stream != gap))
        rows = stream.take(places).astype(np.int64)
        going_on = np.ones(len(places), np.bool_)
        for n in range(2, self.order + 1):
            words = stream[1:].take(places)
            kept = np.flatnonzero(going_on & (words != gap))
            places, contexts, words = places.take(kept) + 1, rows.take(kept), words.take(kept)
            rows, probabilities[places] = self._step(n, contexts, words, probabilities.take(places))
            matched[places.compress(rows >= 0)] = n
            going_on = (rows >= 0) | self.single_order
        return probabilities, matched

    def of_ngrams(self, ngrams: Ngrams) -> F64:
        """The probability of each n-gram's last token, given the others."""
        words = ngrams[:, -1]
        probabilities = self.unigrams.take(words, mode="clip")
        for n in range(2, ngrams.shape[1] + 1):
            contexts = self.trie.rows_of(ngrams[:, -n:-1])
            kept = np.flatnonzero((contexts >= 0) | self.single_order)
            below = probabilities.take(kept)
            _, probabilities[kept] = self._step(n, contexts.take(kept), words.take(kept), below)
        return probabilities

    def _step(self, n: int, contexts: I64, words: U32, below: F64) -> tuple[I64, F64]:
        """The rows of some n-grams, and their probabilities from those of the order below."""
        rows = self.trie.find(n, contexts, words)
        if self.single_order:
            below = self.uniform.take(words, mode="clip")
        return rows, self.combine(self.terms(n, contexts, rows), rows, below)

    def combine(self, terms: Terms, rows: I64, below: F64) -> F64:
        """One step of the recursion, for an order above 1."""
        if self.backs_off:
            return np.where(rows >= 0, terms.own, terms.weight * below)
        return terms.own + terms.weight * below


def _in_trie_order(stream: U32, places: I64) -> I64:
    """By their first two tokens, as far as one sort key has room. Lookups then sweep through each
    array, and repeats of a context come together, where at random most would miss the cache."""
    place_bits, token_bits = len(stream).bit_length(), int(stream.max(initial=0)).bit_length()
    keys = stream.take(places).astype(np.int64) << token_bits | stream[1:].take(places)
    keys = keys >> max(2 * token_bits + place_bits - 63, 0) << place_bits | places
    keys.sort()
    return keys & (1 << place_bits) - 1


def ratio(numerator: Any, denominator: NDArray[Any], otherwise: float = 0.0) -> F64:
    """A division that gives `otherwise` for a context that nothing ever followed."""
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise, np.float64)
    # A masked division is several times slower, and seldom needed.
    np.divide(numerator, denominator, out=result, where=bool(denominator.all()) or denominator != 0)
    return result

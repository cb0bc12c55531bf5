"""A trie with counts: all that any smoothing method needs to know of a corpus."""

from __future__ import annotations

from typing import Literal, get_args

import numpy as np

from lexiscope.native.arrays import I64
from lexiscope.ngram.count_column import CountColumn, Tally
from lexiscope.ngram.trie import Trie
from lexiscope.storage.record import Record

Column = Literal["count", "adjusted"]
"""`count` is how often an n-gram occurs. `adjusted`, kept below the top order for Kneser-Ney, is
how many distinct tokens come before it, or its count if it starts a sequence."""

SPECTRUM = 10
"""Counts of counts are kept from 1 up to this."""


class NgramCounts(Trie):
    def __init__(self, levels: list[Record], size: int) -> None:
        super().__init__(levels, size)
        self._columns: dict[tuple[int, str], CountColumn] = {}
        self._spectra = {
            (n, name): [0, *(int(level.settings[f"{name}_spectrum"][k]) for k in range(SPECTRUM))]
            for n, level in enumerate(levels, 1)
            for name in get_args(Column)[: 1 + (n < self.order)]
        }

    def column(self, n: int, name: str = "count") -> CountColumn:
        if (n, name) not in self._columns:
            level = self.levels[n - 1]
            level.check(name in level.parts, f"it has no {name} column")
            self._columns[n, name] = CountColumn.from_record(level.parts[name], self.length(n))
        return self._columns[n, name]

    def tally(self, n: int, contexts: I64, name: Column = "count") -> Tally:
        """Sum up the n-grams that follow each context."""
        return self.column(n, name).tally(self.first_children(n - 1), contexts)

    def pruned(self, n: int, contexts: I64, name: Column = "count") -> I64:
        """The counts that pruning took from among each context's n-grams."""
        if n > 1 and f"pruned_{name}" in self.levels[n - 2].parts:
            return self.column(n - 1, f"pruned_{name}").take(contexts)
        return np.zeros(len(contexts), np.int64)

    def totals(self, n: int, contexts: I64) -> I64:
        """C(h): how often each context is followed by anything."""
        return self.tally(n, contexts).total + self.pruned(n, contexts)

    def counts_of_counts(self, n: int, name: Column = "count") -> list[int]:
        """Item k is the number of n-grams with count k, before any pruning. Item 0 is 0."""
        return self._spectra[n, name]

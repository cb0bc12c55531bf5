"""The entries of each order in, a trie of their probabilities out.

A run of entries is placed under its contexts as soon as it is read, on any thread, so an order is
never held with all its tokens.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.native.arrays import F32, I64, bounds_of
from lexiscope.ngram.arpa.parsing import Entries, malformed
from lexiscope.ngram.arpa.stored import StoredProbabilities
from lexiscope.ngram.trie import Ngrams, Trie
from lexiscope.storage.record import Record


class Placed(NamedTuple):
    keys: I64
    """`context << 32 | token`, which sorts as the trie does."""
    log10: F32
    backoff: F32
    orphans: Entries
    """Pruning can drop a context and keep what follows it."""


class TrieBuilder:
    def __init__(self, file: TextFile, size: int) -> None:
        self._file, self._size = file, size
        self._set([])

    @property
    def order(self) -> int:
        return len(self._levels)

    def place(self, entries: Entries) -> Placed:
        """Find the contexts of some entries of the next order."""
        contexts = np.zeros(len(entries.ngrams), np.int64)
        if self._levels:
            contexts = self._trie.rows_of(entries.ngrams[:, :-1])
        orphans = entries.only(contexts < 0)
        if len(orphans.ngrams):
            entries, contexts = entries.only(contexts >= 0), contexts[contexts >= 0]
        keys = contexts << 32 | entries.ngrams[:, -1]
        return Placed(keys, entries.log10, entries.backoff, orphans)

    def add_order(self, parts: Iterable[Placed]) -> None:
        *columns, strays = zip(*parts, strict=True)
        keys, log10, backoff = (np.concatenate(columns.pop(0)) for _ in range(3))
        orphans = Entries.join(strays)
        if len(orphans.ngrams):
            contexts = self._trie.ngrams(self.order, keys >> 32)
            ngrams = np.column_stack([contexts, keys.astype(np.uint32)])
            self._restore(np.unique(orphans.ngrams[:, :-1], axis=0))
            self.add_order(map(self.place, [Entries(ngrams, log10, backoff), orphans]))
            return
        if np.any(keys[1:] <= keys[:-1]):
            ranking = np.argsort(keys)
            keys, log10, backoff = (column.take(ranking) for column in (keys, log10, backoff))
            if np.any(keys[1:] == keys[:-1]):
                raise malformed(self._file, f"it has the same {self.order + 1}-gram twice")
        arrays = {"words": keys.astype(np.uint32), "log10": log10, "backoff": backoff}
        level = Record("level", {"length": len(keys)}, arrays)
        if self._levels:
            keys >>= 32
            followers = np.bincount(keys, minlength=self._trie.length(self.order))
            top, children = self._levels[-1], bounds_of(followers).astype(np.uint32)
            self._levels[-1] = replace(top, arrays={**top.arrays, "children": children})
        self._set([*self._levels, level])

    def finish(self) -> Trie:
        *lower, top = self._levels
        arrays = {name: top.arrays[name] for name in ("words", "log10")}
        return Trie([*lower, replace(top, arrays=arrays)], self._size)

    def _set(self, levels: list[Record]) -> None:
        self._levels = levels
        if levels:
            self._trie = Trie(levels, self._size)

    def _restore(self, ngrams: Ngrams) -> None:
        """Make the last order anew with these n-grams in it. They change nothing, since each has
        the probability that backing off would give it."""
        arrays, rows = self._levels[-1].arrays, np.arange(self._trie.length(self.order))
        present = Entries(self._trie.ngrams(self.order, rows), arrays["log10"], arrays["backoff"])
        self._set(self._levels[:-1])
        contexts = self._trie.rows_of(ngrams[:, :-1])
        backoffs = np.where(contexts >= 0, self._levels[-1].arrays["backoff"][contexts], 0)
        with np.errstate(divide="ignore"):
            below = np.log10(StoredProbabilities(self._trie).of_ngrams(ngrams[:, 1:]))
        log10 = (backoffs + below).astype(np.float32)
        self.add_order(map(self.place, [present, Entries(ngrams, log10, np.zeros_like(log10))]))

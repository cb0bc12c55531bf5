"""A tokenizer's merges replayed on a corpus, so that any step can be looked at straight away.

Every distinct piece is encoded once, noting the step at which each two symbols join. The state at
step k is then a view: symbols that join later are still apart.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.errors import how_many, require
from lexiscope.native.arrays import F64, I64, U32, largest
from lexiscope.progress import Progress
from lexiscope.tokenize.bpe.counting import PieceCounts
from lexiscope.tokenize.bpe.pair_counts import PairCounts
from lexiscope.tokenize.bpe.ranks import NEVER

if TYPE_CHECKING:
    from lexiscope.tokenize.bpe.model import BPE

_FEW_WORDS = 30


class Pair(NamedTuple):
    left: str
    right: str
    count: int  # type: ignore[assignment]
    chosen: bool
    """Whether the next merge takes it."""


class Word(NamedTuple):
    ids: list[int]
    occurrences: int


@dataclass(frozen=True)
class Branch:
    """A token, the step that made it (0 for the alphabet), and the two that it was made from."""

    token: str
    id: int
    step: int
    parts: tuple[Branch, ...]


class History:
    """Step k is the state after k merges. Every count is taken from this corpus."""

    COLUMNS = ("step", "left", "right", "count", "token", "id", "bytes_per_token")

    def __init__(self, bpe: BPE, corpus: Corpus, threads: int | None, progress: Progress) -> None:
        self.bpe, self.steps = bpe, len(bpe.table)
        counted = PieceCounts.of_corpus(corpus, bpe.pipeline, Workers(threads, progress))
        self._pieces, self._counts = counted.pieces, counted.counts
        progress.start("Replaying the merges")
        words = bpe.encoder.alphabet.spell(self._pieces)
        trace = bpe.table.trace(words)
        joins = np.flatnonzero(trace[:, 0] != NEVER)
        joins = joins[np.argsort(trace[joins, 1], kind="stable")]
        progress.advance(0)
        trace = trace[joins]
        self._first_join = np.searchsorted(trace[:, 1], np.arange(self.steps + 1))
        lengths = np.diff(words.bounds)
        self._joined_words = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[joins]
        weights = self._counts[self._joined_words]
        self._pairs = PairCounts(words, self._counts, bpe.table, trace, weights, progress)
        self._occurrences = self._pairs.of_merges(bpe.table, self._first_join)
        self.tokens: I64 = lengths @ self._counts - np.append(0, weights.cumsum())[self._first_join]
        """The length of the corpus in tokens, at each step."""
        self.bytes_per_token: F64 = self._pieces.lengths @ self._counts / self.tokens.clip(1)
        self.all_words = np.arange(len(self)) if self.is_small else largest(self._counts, len(self))
        """A few words as the corpus has them, or many with the commonest first."""
        self.made_at = np.zeros(bpe.size, np.int64)
        """The step that makes each token, or 0. Of several, it is the one that the corpus uses."""
        for ranks in (np.arange(self.steps)[::-1], trace[::-1, 0]):
            self.made_at[bpe.table.result[ranks]] = ranks + 1
        real = np.flatnonzero(bpe.raw.spellings.lengths)
        self.vocabulary: I64 = real[np.argsort(self.made_at[real], kind="stable")]
        """The ids in the order in which they come to be."""
        self.sizes: I64 = np.bincount(self.made_at[real], minlength=self.steps + 1).cumsum()
        """The size of the vocabulary at each step."""

    def rows(self) -> Iterator[tuple[int, str, str, int, str, int, float]]:
        """`COLUMNS` for each merge."""
        for step, left, right, token, number, _ in self.bpe.merges():
            ratio = float(self.bytes_per_token[step])
            yield step, left, right, self.occurrences(step), token, number, ratio

    def curve(self, first: int, last: int, points: int) -> tuple[I64, F64]:
        """Vocabulary size and compression at some steps, closer together early on."""
        steps = np.unique(np.geomspace(first + 1, last + 1, points).round().astype(np.int64)) - 1
        return self.sizes[steps], self.bytes_per_token[steps]

    @property
    def tie_rule(self) -> str:
        return "seen first" if self.bpe.level == "char" else "lowest ids"

    def occurrences(self, step: int) -> int:
        """How often the pair that this step merges stood in the corpus just before it."""
        require(1 <= step <= self.steps, f"The merges run from 1 to {self.steps:,}.")
        return int(self._occurrences[step - 1])

    def next_pairs(self, step: int, limit: int = 10) -> list[Pair]:
        """The commonest pairs after a step, in the order in which training would take them.

        The pair that the table takes next is always there: last, if it is not among those.
        """
        counts, table = self._counts_at(step), self.bpe.table
        limit = how_many(limit, int(np.count_nonzero(counts)))
        best = self._best(counts, step, limit).tolist() if limit > 0 else []
        rows = [(*self._pairs.tokens[pair].tolist(), int(counts[pair])) for pair in best]
        chosen = (int(table.left[step]), int(table.right[step])) if step < self.steps else None
        if chosen and chosen not in [row[:2] for row in rows]:
            pair = self._pairs.find(*chosen)
            rows = [*rows[: limit - (len(rows) < np.count_nonzero(counts))]]
            rows.append((*chosen, 0 if pair is None else int(counts[pair])))
        spell = self.bpe.vocabulary.texts
        return [Pair(spell([a])[0], spell([b])[0], n, (a, b) == chosen) for a, b, n in rows]

    def ties(self, step: int) -> int:
        """How many pairs share the highest count after a step."""
        counts = self._counts_at(step)
        return int(np.count_nonzero(counts == counts.max(initial=1)))

    def tied_with(self, step: int) -> int:
        """How many other pairs had the highest count, if this step's merge was one of them."""
        won = self.occurrences(step) == self._counts_at(step - 1).max(initial=1)
        return self.ties(step - 1) - 1 if won else 0

    def highest_count(self, words: I64) -> int:
        return int(self._counts[words].max(initial=0))

    def __len__(self) -> int:
        """The number of distinct words, which are numbered as they were first seen."""
        return len(self._counts)

    @property
    def is_small(self) -> bool:
        return len(self) <= _FEW_WORDS

    def word(self, number: int) -> str:
        return self._pieces[number].decode()

    def changed(self, step: int) -> I64:
        """The words that a step changed, commonest first."""
        self._check(step)
        joins = slice(self._first_join[max(step - 1, 0)], self._first_join[step])
        words: I64 = self._joined_words[joins].astype(np.int64)
        words = words[np.diff(words, prepend=-1) != 0]
        order = np.argsort(-self._counts[words], kind="stable")
        ranked: I64 = words[order]
        return ranked

    def words(self, step: int, which: I64) -> list[Word]:
        self._check(step)
        merged = self.bpe.encoder.merge(self._pieces.take(which), step)
        ids = [merged.ids[a:b].tolist() for a, b in pairwise(merged.bounds.tolist())]
        return list(map(Word, ids, self._counts[which].tolist()))

    def encode(self, step: int, text: str) -> list[int]:
        """A text's ids as they stand after a step."""
        self._check(step)
        ids: list[int] = self.bpe.encoder.locate(Block.of_texts([text]), False, step).ids.tolist()
        return ids

    def tree(self, token: int, depth: int = 64) -> Branch:
        (text,) = self.bpe.vocabulary.texts([token])
        step, table = int(self.made_at[token]), self.bpe.table
        parts = (table.left[step - 1], table.right[step - 1]) if step and depth else ()
        return Branch(text, token, step, tuple(self.tree(int(part), depth - 1) for part in parts))

    def search(self, text: str) -> I64:
        """The tokens that hold a text: those that are little else first, then by step."""
        query = self.bpe.normalize(text).encode(errors="replace")
        spans = self.bpe.vocabulary.spellings
        places = np.flatnonzero(spans.data == query[0]) if query else np.zeros(0, np.int64)
        for offset, byte in enumerate(query):
            places = places[spans.data.take(places + offset, mode="clip") == byte]
        owners = np.searchsorted(spans.starts, places, side="right") - 1
        ids = np.unique(owners[(owners >= 0) & (places + len(query) <= spans.ends[owners])])
        lengths = self.bpe.raw.spellings.lengths[ids]
        return ids[np.lexsort((self.made_at[ids], lengths))]

    def _check(self, step: int) -> None:
        require(0 <= step <= self.steps, f"The steps run from 0 to {self.steps:,}.")

    def _counts_at(self, step: int) -> I64:
        self._check(step)
        return self._pairs.after(int(self._first_join[step]))

    def _best(self, counts: I64, step: int, limit: int) -> I64:
        rivals = np.flatnonzero(counts >= counts[largest(counts, limit)[-1]])
        if self.bpe.level == "byte":
            left, right = self._pairs.tokens[rivals].astype(np.int64).T
            return rivals[np.lexsort((left << 32 | right, -counts[rivals]))[:limit]]
        seen = np.full(len(counts), np.inf)
        best, place = rivals[:limit], 0
        for pairs in self._pairs_in_order(step):
            np.minimum.at(seen, pairs, place + np.arange(len(pairs), dtype=np.float64))
            place += len(pairs)
            best = rivals[np.lexsort((seen[rivals], -counts[rivals]))[:limit]]
            if np.isfinite(seen[best]).all():
                break
        return best

    def _pairs_in_order(self, step: int) -> Iterator[U32]:
        """The corpus's pairs from its start, in growing helpings: a tie is soon settled."""
        start = 0
        while start < len(self):
            stop = 2 * start + 256
            words = self.bpe.encoder.merge(self._pieces.take(slice(start, stop)), step)
            yield self._pairs.number(words)[0]
            start = stop

"""A model's n-grams as a table: filtered and sorted as row numbers, spelled out by the window."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import get_args

import numpy as np

from lexiscope.errors import require
from lexiscope.language.explanation import Explanation
from lexiscope.language.markers import parse_pattern, parse_phrase
from lexiscope.native.arrays import F64, I64, largest
from lexiscope.native.threads import in_order
from lexiscope.ngram.explain import explain
from lexiscope.ngram.model import NgramModel
from lexiscope.ngram.rows import NgramRow, Sort, measure_ngrams, rows_for
from lexiscope.ngram.trie import Ngrams
from lexiscope.progress import Progress

_FIRST_SCREENS = 4096
_WINDOW = 1 << 16


class NgramTable:
    """The n-grams of one order that begin with `pattern`, in which `*` is any one token.

    `context` is plain text that comes just before the last token. With either, the order
    defaults to what they spell. `unseen` adds a row for every token that never followed the
    context, which is where smoothing shows. `association` and `pmi` sort bigrams.
    """

    def __init__(
        self,
        model: NgramModel,
        order: int | None = None,
        *,
        context: str = "",
        pattern: str = "",
        min_count: int = 1,
        max_count: int | None = None,
        unseen: bool = False,
        sort: Sort = "count",
        reverse: bool = False,
        progress: Progress | None = None,
    ) -> None:
        require(sort in get_args(Sort), f"--sort must be one of {', '.join(get_args(Sort))}.")
        require(not (context and pattern), "Give --context or --pattern, not both.")
        wanted = [*parse_phrase(model.tokenizer, context), *parse_pattern(model.tokenizer, pattern)]
        spelled = len(wanted) + bool(context)
        if order is None:
            order = min(spelled, model.order) if context else spelled or model.order
        require(1 <= order <= model.order, f"This model has orders from 1 to {model.order}.")
        if context:
            wanted = wanted[max(spelled - order, 0) :]
        require(len(wanted) <= order, f"The pattern has more than {order} tokens.")
        self.model, self.order = model, order
        self._progress = progress or Progress()
        self._reverse = reverse
        self.sort: Sort = "prob" if sort == "count" and model.counts is None else sort

        self._every_follower: Ngrams | None = None
        if unseen:
            self._every_follower = self._with_unseen(wanted)
            self._selected: range | I64 = range(len(self._every_follower))
        else:
            self._selected = self._counted(self._matching(wanted), min_count, max_count)
        self._keys = self._sort_keys()
        self._head = None if self._keys is None else largest(self._keys, _FIRST_SCREENS)

    def __len__(self) -> int:
        return len(self._selected)

    def __iter__(self) -> Iterator[NgramRow]:
        yield from self.rows(0, _FIRST_SCREENS)
        for start in range(_FIRST_SCREENS, len(self), _WINDOW):
            yield from self.rows(start, start + _WINDOW)

    def sort_fully(self) -> None:
        """Only the first screens are sorted at once. This does the rest ahead of need."""
        _ = self._ranking

    def ngrams(self, start: int, stop: int) -> Ngrams:
        """The ids in a window of the table."""
        stop = min(stop, len(self))
        if self._head is None:
            places = np.arange(start, stop)
            return self._spell(len(self) - 1 - places if self._reverse else places)
        return self._spell((self._head if stop <= _FIRST_SCREENS else self._ranking)[start:stop])

    def rows(self, start: int, stop: int) -> list[NgramRow]:
        return rows_for(self.model, self.ngrams(start, stop))

    def explain(self, index: int) -> Explanation:
        ngram = self.ngrams(index, index + 1)[0]
        return explain(self.model.estimator, self.model.vocabulary, ngram[:-1], int(ngram[-1]))

    def _spell(self, places: I64) -> Ngrams:
        if self._every_follower is not None:
            return self._every_follower[places]
        selected = self._selected
        rows = places + selected.start if isinstance(selected, range) else selected[places]
        return self.model.trie.ngrams(self.order, rows)

    def _with_unseen(self, wanted: Sequence[int | None]) -> Ngrams:
        context = [id for id in wanted[: self.order - 1] if id is not None]
        require(len(context) == self.order - 1, "Unseen n-grams need one whole context, with no *.")
        last = wanted[-1] if len(wanted) == self.order else None
        tokens = np.flatnonzero(self.model.estimator.uniform) if last is None else np.array([last])
        require(last != self.model.start_id, "<s> is never predicted, so no n-gram ends in it.")
        ngrams = np.empty((len(tokens), self.order), np.uint32)
        ngrams[:, :-1], ngrams[:, -1] = context, tokens
        return ngrams

    def _matching(self, wanted: Sequence[int | None]) -> range | I64:
        """Narrow down an order at a time. A run of rows stays a range as long as it can."""
        trie = self.model.trie
        rows: range | I64 = range(1)
        for n, id in enumerate([*wanted, *[None] * (self.order - len(wanted))], 1):
            if not isinstance(rows, range):
                if id is None:
                    rows = trie.followers(n, rows)[0]
                else:
                    found = trie.find(n, rows, np.full(len(rows), id, np.uint32))
                    rows = found[found >= 0]
                continue
            start, stop = trie.first_children(n - 1)[[rows.start, rows.stop]].tolist()
            rows = range(start, stop + (n == 1 < self.order))  # <s> is a context too
            if id is not None:
                rows = start + np.flatnonzero(trie.words(n)[start : rows.stop] == id)
        return rows

    def _counted(self, rows: range | I64, least: int, most: int | None) -> range | I64:
        if self.model.counts is None:
            require(least <= 1 and most is None, "An ARPA model has no counts to filter by.")
            return rows
        if least <= 1 < self.order and most is None:
            return rows
        counts = self._counts(rows)
        kept = np.flatnonzero((counts >= least) & (counts <= (np.inf if most is None else most)))
        return rows.start + kept if isinstance(rows, range) else rows[kept]

    def _counts(self, rows: range | I64) -> I64:
        assert self.model.counts
        column = self.model.counts.column(self.order)
        if self._every_follower is not None:
            return column.take(self.model.trie.rows_of(self._every_follower))
        return (
            column.between(rows.start, rows.stop) if isinstance(rows, range) else column.take(rows)
        )

    def _sort_keys(self) -> I64 | F64 | None:
        """Largest first."""
        if self.sort == "context":
            return None
        keys = self._counts(self._selected) if self.sort == "count" else self._measured()
        return -keys if self._reverse else keys

    def _measured(self) -> F64:
        def measure(start: int) -> F64:
            self._progress.advance(_WINDOW)
            ngrams = self._spell(np.arange(start, min(start + _WINDOW, len(self))))
            return measure_ngrams(self.model, ngrams, self.sort)

        self._progress.start("Sorting", len(self))
        return np.concatenate([np.zeros(0), *in_order(measure, range(0, len(self), _WINDOW))])

    @cached_property
    def _ranking(self) -> I64:
        assert self._keys is not None or self.sort == "context"
        if self._keys is None or not len(self):
            return np.zeros(0, np.int64)
        descending = -self._keys
        if self.sort == "count" and np.ptp(descending) <= 0xFFFF:
            descending = (descending - descending.min()).astype(np.uint16)  # numpy's radix sort
        return np.argsort(descending, kind="stable")

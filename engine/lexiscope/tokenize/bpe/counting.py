"""A corpus boiled down to its distinct pieces and their counts, which is all that BPE needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from numbers import Integral

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.blocks import NEWLINE
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block, Pieces, Spans
from lexiscope.corpus.units import PASSAGES
from lexiscope.errors import InputError, require
from lexiscope.native.arrays import I64, widened
from lexiscope.progress import Progress
from lexiscope.tokenize.bpe.pipeline import Pipeline
from lexiscope.tokenize.piece_table import PieceTable, number_pieces
from lexiscope.tokenize.tokenized import count_ids

_MOST_SYMBOLS = 1 << 62


class PieceCounts:
    """Pieces keep the order in which they were first seen, however the work is shared out."""

    def __init__(self) -> None:
        self._table = PieceTable(1 << 14)
        self._counts = np.zeros(0, np.int64)

    @property
    def pieces(self) -> Spans:
        return self._table.pieces

    @property
    def counts(self) -> I64:
        return self._counts[: len(self._table)]

    def add(self, pieces: Spans, counts: I64) -> None:
        numbers = self._table.add(pieces)
        if len(self._table) > len(self._counts):
            self._counts = widened(self._counts, 2 * len(self._table))
        np.add.at(self._counts, numbers, counts)

    @classmethod
    def of_corpus(cls, corpus: Corpus, pipeline: Pipeline, workers: Workers) -> PieceCounts:
        def count(texts: Spans) -> tuple[Spans, I64]:
            distinct, numbers = number_pieces(_cut(texts, pipeline))
            return distinct, count_ids(numbers, len(distinct))

        total = cls()
        cutting = PASSAGES if corpus.by_document or corpus.unit == "line" else corpus.cutting
        for pieces, counts in workers.over(corpus, _texts, count, cutting):
            total.add(pieces, counts)
        return total

    @classmethod
    def of_words(cls, words: Mapping[str, int], pipeline: Pipeline) -> PieceCounts:
        """Each word is split as a text of its own would be."""
        for word, count in words.items():
            if not isinstance(count, Integral) or count < 1:
                raise InputError(f"The count of {word!r} is {count!r}. Give 1 or more.")
        symbols = sum(int(count) * (4 * len(word) + 1) for word, count in words.items())
        require(symbols < _MOST_SYMBOLS, "The word counts are too large. Scale them down.")
        pieces = _cut(Block.of_texts(words), pipeline)
        total = cls()
        total.add(pieces, np.fromiter(words.values(), np.int64).repeat(np.diff(pieces.bounds)))
        return total


def _cut(texts: Spans, pipeline: Pipeline) -> Pieces:
    pieces, segments = pipeline.pieces(texts)
    return pieces if segments is None else pieces.regrouped(segments.bounds)


def _texts(corpus: Corpus, progress: Progress) -> Iterator[Spans]:
    """Whole documents, unless a unit was asked for."""
    if corpus.unit == "line":
        return map(_lines, corpus.passages(progress))
    if corpus.by_document:
        return corpus.passages(progress)
    return corpus.blocks(progress)


def _lines(block: Block) -> Spans:
    """Each line with its newline, as Hugging Face's trainer reads a file."""
    breaks = np.flatnonzero(block.data == NEWLINE) + 1
    edges = np.unique(np.concatenate([block.starts, block.ends, breaks]))
    passage = np.searchsorted(block.starts, edges[:-1], side="right") - 1
    inside = (passage >= 0) & (edges[:-1] < block.ends[passage])
    return Spans(block.data, edges[:-1][inside], edges[1:][inside])

"""Text to ids: the pipeline, the alphabet and the merges, one after another."""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from lexiscope.corpus.spans import Block, Spans, utf8
from lexiscope.native.arrays import I64, U32
from lexiscope.tokenize.bpe.alphabet import Alphabet, SpelledWords
from lexiscope.tokenize.bpe.merges import MergeTable
from lexiscope.tokenize.bpe.piece_cache import PieceCache
from lexiscope.tokenize.bpe.pipeline import TEXT, Pipeline, Segments
from lexiscope.tokenize.bpe.ranks import NEVER
from lexiscope.tokenize.tokenizer import LocatedTokens, Tokens
from lexiscope.tokenize.vocabulary import Vocabulary

_SHORT_TEXT = 120
_MOST_RECENT = 1 << 16


class Encoder:
    """Safe on many threads: each call borrows a cache that no other is using."""

    def __init__(
        self, pipeline: Pipeline, alphabet: Alphabet, table: MergeTable, whole: Vocabulary | None
    ) -> None:
        self.alphabet = alphabet
        self._pipeline, self._table, self._whole = pipeline, table, whole
        self._idle: list[PieceCache] = []
        self._recent: dict[str, list[int]] = {}

    def merge(self, pieces: Spans, steps: int = NEVER, locate: bool = False) -> SpelledWords:
        """The tokens of each piece, after so many steps."""
        finished = self._whole is not None and steps >= len(self._table)
        whole = self._whole.find(pieces) if self._whole is not None and finished else None
        return self._table.apply(self.alphabet.spell(pieces, whole, locate), steps)

    def encode_text(self, text: str, special: bool) -> list[int]:
        """A few words are quicker through the pattern and a dict than through any arrays."""
        short = isinstance(text, str) and len(text) <= _SHORT_TEXT
        split = self._pipeline.splitter if short and not special else None
        if split is None:
            ids: list[int] = self.encode(Block.of_texts([text]), special).ids.tolist()
            return ids
        known, pieces = self._recent, split(text)
        if missing := [piece for piece in pieces if piece not in known]:
            words = self.merge(Spans.of(map(utf8, missing)))
            merged, bounds = words.ids.tolist(), pairwise(words.bounds.tolist())
            known.update(zip(missing, (merged[a:b] for a, b in bounds), strict=True))
            if len(known) > _MOST_RECENT:
                self._recent = {}
        ids = []
        for piece in pieces:
            ids += known[piece]
        return ids

    def encode(self, block: Block, special: bool) -> Tokens:
        pieces, segments = self._pipeline.pieces(block, special)
        cache = None
        with suppress(IndexError):
            cache = self._idle.pop()
        cache = cache or PieceCache()
        ids, bounds = cache.encode(pieces, self.merge)
        if not cache.full:
            self._idle.append(cache)
        if segments is not None:
            ids, bounds = _with_added(segments, ids, bounds)
        return Tokens(ids, bounds, block.opens)

    def locate(self, block: Block, special: bool, steps: int = NEVER) -> LocatedTokens:
        pieces, segments = self._pipeline.pieces(block, special)
        words = self.merge(pieces, steps, locate=True)
        ids, starts, bounds = words.ids, words.starts, words.bounds[pieces.bounds]
        ends = np.append(starts[1:], 0)[: len(starts)]
        filled = np.diff(words.bounds) > 0
        ends[words.bounds[1:][filled] - 1] = pieces.ends[filled]
        if segments is not None:
            of_bytes, of_added = self._pipeline.origins(block, special)
            # A lone `</w>` covers nothing, at the end of its word.
            empty, ends = starts == ends, of_bytes[ends - 1, 1]
            starts = np.where(empty, ends, of_bytes[starts - empty, 0])
            places = bounds[:-1][segments.added != TEXT]
            starts = np.insert(starts, places, of_added[:, 0])
            ends = np.insert(ends, places, of_added[:, 1])
            ids, bounds = _with_added(segments, ids, bounds)
        return LocatedTokens(ids, bounds, block.opens, starts, ends)


def _with_added(segments: Segments, ids: U32, bounds: I64) -> tuple[U32, I64]:
    """Put the added tokens in their places, and group the ids by sequence."""
    added = segments.added != TEXT
    ids = np.insert(ids, bounds[:-1][added], segments.added[added])
    return ids, (bounds + np.append(0, np.cumsum(added)))[segments.bounds]

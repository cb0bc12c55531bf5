"""A corpus's text with a suffix array over its tokens. It belongs to the corpus, not to a model,
so that a model file can be shared without the text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.errors import how_many, require
from lexiscope.language.markers import parse_phrase, with_markers
from lexiscope.language.stream import gap_id, lay_out
from lexiscope.native.arrays import U32, largest
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.search.concordance import Concordance, LocatedText
from lexiscope.search.suffix_array import SuffixArray
from lexiscope.tokenize.tokenized import TokenizedCorpus, tokenize_corpus
from lexiscope.tokenize.tokenizer import LocatedTokens, Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary

Phrase = str | Sequence[int]
"""Text, in which `<s>` and `</s>` mark the ends of a sequence, or ids."""

MAX_TEXT_BYTES = 2**32 - 1


class Match(NamedTuple):
    text: str
    tokens: int
    count: int  # type: ignore[assignment]


class CorpusIndex:
    """
    >>> CorpusIndex.of(Corpus.read("gustave")).continuations("I")
    [('am', 2), ('love', 1)]
    """

    def __init__(self, tokenizer: Tokenizer, suffixes: SuffixArray, text: LocatedText) -> None:
        self.tokenizer, self._suffixes, self._text = tokenizer, suffixes, text

    @classmethod
    def of(
        cls,
        corpus: Corpus | TokenizedCorpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> CorpusIndex:
        progress = progress or Progress()
        tokenized = tokenize_corpus(corpus, threads=threads, progress=progress)
        tokenizer = tokenized.tokenizer
        require(
            tokenized.text_bytes < MAX_TEXT_BYTES, "Over 4 GB is too much to index. Use a part."
        )

        def locate(block: Block) -> tuple[bytes, U32, U32, U32]:
            return _lay_out_block(block, tokenizer.locate_block(block), tokenizer.size)

        parts = in_order(locate, tokenized.corpus.blocks(progress), threads)
        texts, streams, starts, ends = zip(*parts, strict=True)
        for start, end, base in zip(
            starts, ends, accumulate(map(len, texts), initial=0), strict=False
        ):
            start += base
            end += base
        suffixes = SuffixArray(np.concatenate(streams), gap_id(tokenizer.size), progress)
        text = LocatedText(b"".join(texts), np.concatenate(starts), np.concatenate(ends))
        return cls(tokenizer, suffixes, text)

    def count(self, phrase: Phrase) -> int:
        return sum(len(positions) for positions, _ in self._occurrences(phrase))

    def search(self, phrase: Phrase, *, sort: Literal["corpus", "right"] = "corpus") -> Concordance:
        """Every occurrence: in the corpus's order, or grouped by what follows."""
        require(sort in ("corpus", "right"), "--sort must be corpus or right.")
        found = self._occurrences(phrase)
        firsts = np.concatenate([positions for positions, _ in found])
        lasts = np.concatenate([positions + np.uint32(max(n - 1, 0)) for positions, n in found])
        if sort == "corpus":
            firsts.sort()
            lasts.sort()
        return Concordance(self._text, firsts, lasts)

    def continuations(self, phrase: Phrase, limit: int = 0) -> list[tuple[str, int]]:
        """The tokens that follow a phrase, commonest first, with their counts."""
        runs = [self._suffixes.followers(*spelling) for spelling in self._occurrences(phrase)]
        following, sizes = map(np.concatenate, zip(*runs, strict=True))
        ids, places = np.unique(following, return_inverse=True)
        counts = np.bincount(places, sizes).astype(np.int64)
        best = largest(counts, how_many(limit, len(counts)))
        tokens = self._vocabulary.texts(ids[best])
        return list(zip(tokens, counts[best].tolist(), strict=True))

    def longest_suffix(self, prompt: Phrase) -> Match:
        """As much of the end of a prompt as the corpus holds."""
        ids = self._ids(prompt)
        start = bisect_left(range(len(ids)), True, key=lambda i: self.count(ids[i:]) > 0)
        found = self.search(ids[start:], sort="right")
        lines = found.rows(0, 1, width=0)
        return Match(lines[0].match if lines else "", len(ids) - start, len(found))

    def copied(self, text: str, at_least: int = 6) -> list[tuple[int, int]]:
        """The slices of a text that lie in runs of `at_least` tokens which the corpus has word
        for word. Where two such runs overlap, the second starts at the end of the first."""
        require(at_least >= 1, "A copied run has at least 1 token.")
        ids, offsets = self._known(self.tokenizer.encode(text), text), self.tokenizer.offsets(text)
        slices: list[tuple[int, int]] = []
        covered = 0
        for start in range(len(ids) - at_least + 1):
            end = max(covered, start + at_least - 1)
            reached = end
            while reached < len(ids) and self.count(ids[start : reached + 1]):
                reached += 1
            if reached > end:
                slices.append((offsets[max(start, covered)][0], offsets[reached - 1][1]))
                covered = reached
        return slices

    def _ids(self, phrase: Phrase) -> list[int]:
        if isinstance(phrase, str):
            return self._known(parse_phrase(self.tokenizer, phrase), phrase)
        return list(phrase)

    def _known(self, ids: list[int], text: str) -> list[int]:
        """A word that the corpus lacks gets an id that nothing matches, and not `<unk>`'s."""
        if "<unk>" in text:
            return ids
        return [-1 if id == self.tokenizer.unknown_id else id for id in ids]

    def _occurrences(self, phrase: Phrase) -> list[tuple[U32, int]]:
        """For each way that the phrase is spelled in tokens, where it starts and how many it has.
        Byte-level BPE has two: one at the start of a line, and one that takes in a space."""
        spellings = [self._ids(phrase)]
        if isinstance(phrase, str) and self.tokenizer.keeps_spacing and phrase[:1].strip():
            spaced = self._ids(f" {phrase}")
            if spaced[-len(spellings[0]) :] != spellings[0]:
                spellings.append(spaced)
        return [(self._starts(ids), len(ids)) for ids in spellings]

    def _starts(self, ids: list[int]) -> U32:
        if not ids or min(ids) < 0 or max(ids) >= gap_id(self.tokenizer.size):
            return np.zeros(0, np.uint32)
        return self._suffixes.occurrences(np.array(ids, np.uint32))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return with_markers(self.tokenizer.vocabulary)


def _lay_out_block(block: Block, tokens: LocatedTokens, size: int) -> tuple[bytes, U32, U32, U32]:
    """The block's text, its stream, and where in the text each token of that starts and ends."""
    text = block.data[: block.ends[-1]].tobytes() + b"\n"
    stream = lay_out(tokens, size, markers=True)
    starts, ends = np.zeros((2, len(stream)), np.uint32)
    words, opening, closing = stream < size, stream == size + 1, stream == size
    starts[words], ends[words] = tokens.starts, tokens.ends
    starts[opening] = ends[opening] = block.starts
    starts[closing] = ends[closing] = block.ends
    return text, stream, starts, ends

"""A corpus's text with a suffix array over its tokens. It belongs to the corpus, not to a model,
so that a model file can be shared without the text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.errors import require
from lexiscope.language.markers import parse_phrase, with_markers
from lexiscope.language.stream import gap_id, lay_out
from lexiscope.native.arrays import U32, largest
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.search.suffix_array import SuffixArray
from lexiscope.tokenize.tokenized import TokenizedCorpus, tokenize_corpus
from lexiscope.tokenize.tokenizer import LocatedTokens, Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary

Phrase = str | Sequence[int]
"""Text, in which `<s>` and `</s>` mark the ends of a sequence, or ids."""

MAX_TEXT_BYTES = 2**32 - 1


class Line(NamedTuple):
    """An occurrence, with the text around it as the corpus has it."""

    left: str
    match: str
    right: str


class Match(NamedTuple):
    text: str
    tokens: int
    occurrences: int


@dataclass(frozen=True, eq=False)
class CorpusIndex:
    """
    >>> CorpusIndex.build(Corpus.read("gustave")).continuations("I")
    [('am', 2), ('love', 1)]
    """

    tokenizer: Tokenizer
    suffixes: SuffixArray
    text: bytes
    starts: U32
    ends: U32
    """The token at position p of the stream is `text[starts[p]:ends[p]]`."""

    @classmethod
    def build(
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
        return cls(
            tokenizer, suffixes, b"".join(texts), np.concatenate(starts), np.concatenate(ends)
        )

    def count(self, phrase: Phrase) -> int:
        return sum(len(positions) for positions, _ in self._occurrences(phrase))

    def search(self, phrase: Phrase, *, sort: Literal["corpus", "right"] = "corpus") -> Concordance:
        """Every occurrence: in the corpus's order, or grouped by what follows."""
        found = self._occurrences(phrase)
        firsts = np.concatenate([positions for positions, _ in found])
        lasts = np.concatenate([positions + np.uint32(max(n - 1, 0)) for positions, n in found])
        if sort == "corpus":
            firsts.sort()
            lasts.sort()
        return Concordance(self, firsts, lasts)

    def continuations(self, phrase: Phrase, limit: int | None = None) -> list[tuple[str, int]]:
        """The tokens that follow a phrase, commonest first, with their counts."""
        stream, found = self.suffixes.stream, self._occurrences(phrase)
        following = np.concatenate([stream[length:].take(positions) for positions, length in found])
        if len(found) > 1:
            following.sort()  # each spelling's are sorted already
        if not len(following) or following[0] == gap_id(self.tokenizer.size):
            return []
        firsts = np.append(0, np.flatnonzero(following[1:] != following[:-1]) + 1)
        counts = np.diff(firsts, append=len(following))
        best = largest(counts, len(counts) if limit is None else limit)
        tokens = self._vocabulary.texts(following[firsts[best]])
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
        return self.suffixes.occurrences(np.array(ids, np.uint32))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return with_markers(self.tokenizer.vocabulary)


@dataclass(frozen=True, eq=False)
class Concordance:
    index: CorpusIndex
    firsts: U32
    lasts: U32
    """Where in the stream each occurrence has its first token, and its last."""

    def __len__(self) -> int:
        return len(self.firsts)

    def __iter__(self) -> Iterator[Line]:
        return self.lines()

    def lines(self, width: int = 60) -> Iterator[Line]:
        for start in range(0, len(self), 1024):
            yield from self.rows(start, start + 1024, width)

    def rows(self, start: int, stop: int, width: int = 60) -> list[Line]:
        """A window of the lines, with up to `width` characters of the same line on each side."""
        require(width >= 0, "--width must be 0 or more.")
        index, text = self.index, self.index.text
        starts, ends = index.starts[self.firsts[start:stop]], index.ends[self.lasts[start:stop]]
        lines = []
        for first, last in zip(starts.tolist(), ends.tolist(), strict=True):
            # Four bytes hold any character; the one that this cuts in two is not shown.
            left = text[max(first - 4 * width, 0) : first].decode(errors="ignore")[-width:]
            right = text[last : last + 4 * width].decode(errors="ignore")[:width]
            match = text[first:last].decode(errors="backslashreplace")
            lines.append(Line(left.rpartition("\n")[2], match, right.partition("\n")[0]))
        return lines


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

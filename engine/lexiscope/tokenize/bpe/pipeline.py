"""From text to pieces: take out added tokens, normalise what is left, and split it."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans
from lexiscope.native.arrays import I64
from lexiscope.tokenize.bpe import splits
from lexiscope.tokenize.bpe.added import AddedToken, Finder

NORMALIZERS = ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")
TEXT = -1


@dataclass(frozen=True, eq=False)
class Segments(Spans):
    """Normalised runs of text, and the added tokens between them as empty runs."""

    added: I64
    """Each segment's id, or `TEXT`."""
    bounds: I64
    """Sequence i has the segments `bounds[i]` to `bounds[i + 1]`."""


class _Segment(NamedTuple):
    text: str
    added: int
    source: tuple[int, int]
    """The part of the sequence that was normalised as one."""
    within: tuple[int, int] | None
    """Where the segment lies in that part once normalised. None for all of it, as it was."""


@dataclass(frozen=True)
class Pipeline:
    patterns: tuple[str, ...]
    """Each cuts the pieces of the one before."""
    normalizers: tuple[str, ...] = ()
    added: tuple[AddedToken, ...] = ()
    prefix_space: bool = False
    drop_spaces: bool = False

    @property
    def split_label(self) -> str:
        return "+".join(splits.split_name(p) or "pattern" for p in self.patterns) or "none"

    def reads_passages(self, special: bool) -> bool:
        """Whether a long document may be cut between words or lines with no change of ids."""
        spaced = any(
            token.lstrip or token.rstrip or token.content.split() != [token.content]
            for token in self.added
            if special or not token.special
        )
        named = [splits.split_name(pattern) for pattern in self.patterns]
        known = all(named) and (self.drop_spaces or any(name in splits.SPLITS for name in named))
        return known and not self.prefix_space and not spaced

    def normalize(self, text: str) -> str:
        for name in self.normalizers:
            if name == "Lowercase":
                # Letter by letter, as Hugging Face does: a final Σ is σ too.
                text = text.replace("Σ", "σ").lower()
            else:
                form: Any = name
                text = unicodedata.normalize(form, text)
        return text

    def pieces(self, texts: Spans, special: bool = False) -> tuple[Pieces, Segments | None]:
        """The pieces of each segment, and the segments. With none, the pieces of each text."""
        segments = self._segments(texts, special)
        return self._cut(texts if segments is None else segments), segments

    def _cut(self, texts: Spans) -> Pieces:
        pieces = None
        for pattern in self.patterns:
            finer = splits.cut(texts if pieces is None else pieces, pattern, self.drop_spaces)
            pieces = finer if pieces is None else finer.regrouped(pieces.bounds)
        if pieces is None:
            return Pieces(texts.data, texts.starts, texts.ends, np.arange(len(texts) + 1))
        return pieces

    @cached_property
    def splitter(self) -> Callable[[str], list[str]] | None:
        """The whole pipeline as a function of plain text, where it is just one known pattern."""
        if self._always_rewrites or not (self.split_label in splits.SPLITS or self.drop_spaces):
            return None
        find_all: Callable[[str], list[str]] = splits.compiled(self.patterns[0]).findall
        return find_all

    def _segments(self, texts: Spans, special: bool) -> Segments | None:
        """None where the texts can be split just as they are."""
        if not (self._always_rewrites or (special and self.added)):
            return None
        found = [list(self._segments_of(text, special)) for text in texts.texts()]
        flat = [segment for segments in found for segment in segments]
        spans = Spans.of(segment.text.encode() for segment in flat)
        added = np.array([segment.added for segment in flat], np.int64)
        bounds = np.cumsum([0, *map(len, found)])
        return Segments(spans.data, spans.starts, spans.ends, added, bounds)

    def origins(self, texts: Spans, special: bool) -> tuple[I64, I64]:
        """The start and end in `texts` of each byte of its segments, and of each added token."""
        of_bytes, of_added = [np.zeros((0, 2), np.int64)], []
        for base, text in zip(texts.starts.tolist(), texts.texts(), strict=True):
            places = base + np.cumsum([0, *map(_width, text)])
            aligned, source = of_bytes[0], None
            for segment in self._segments_of(text, special):
                first, last = segment.source
                if segment.within is None:
                    of_added.append(places[[first, last]])
                    continue
                if source != segment.source:
                    aligned, source = places[first + self._align(text[first:last])], segment.source
                own = aligned[slice(*segment.within)]
                if segment.added != TEXT:
                    of_added.append([own[0, 0], own[-1, 1]])
                    continue
                if len(segment.text) > len(own):  # a prefix space goes with what follows it
                    own = np.concatenate([own[:1], own])
                of_bytes.append(np.repeat(own, list(map(_width, segment.text)), axis=0))
        return np.concatenate(of_bytes), np.array(of_added, np.int64).reshape(-1, 2)

    def _segments_of(self, text: str, special: bool) -> Iterator[_Segment]:
        raw, normalized = self._finders
        for first, last, outer in raw.split(text, special):
            if outer is not None:
                yield _Segment("", outer, (first, last), None)
                continue
            part = self.normalize(text[first:last])
            for start, end, inner in normalized.split(part, special):
                lead = " " if self.prefix_space and part[start] != " " else ""
                own, added = (lead + part[start:end], TEXT) if inner is None else ("", inner)
                yield _Segment(own, added, (first, last), (start, end))

    def _align(self, text: str) -> I64:
        """For each character of the normalised text, the characters that it came from."""
        if self.normalize(text) == text:
            return np.stack([np.arange(len(text)), np.arange(1, len(text) + 1)], axis=1)
        rows: list[tuple[int, int]] = []
        start = 0
        for end in range(1, len(text) + 1):
            following = text[end : end + 1]
            if following and unicodedata.combining(unicodedata.normalize("NFKD", following)[0]):
                continue
            done = self.normalize(text[start:end])
            if self.normalize(text[start : end + 1]) == done + self.normalize(following):
                rows += [(start, end)] * len(done)
                start = end
        return np.array(rows)

    @cached_property
    def _always_rewrites(self) -> bool:
        ordinary = any(not token.special for token in self.added)
        return bool(self.normalizers) or self.prefix_space or ordinary

    @cached_property
    def _finders(self) -> tuple[Finder, Finder]:
        return (
            Finder(token for token in self.added if not token.normalized),
            Finder((token for token in self.added if token.normalized), self.normalize),
        )


def _width(character: str) -> int:
    return len(character.encode())

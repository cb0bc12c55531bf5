"""The symbols that a piece is spelled in before any merge: its bytes, or its characters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexiscope.corpus.spans import Spans
from lexiscope.native.arrays import I64, U8, U32, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.tokenize.piece_table import MISSING
from lexiscope.tokenize.unicode import read_character
from lexiscope.tokenize.vocabulary import Vocabulary

Level = Literal["byte", "char"]

UNKNOWN = "<UNK>"
UNKNOWN_ID = 0
END_OF_WORD = "</w>"
END_MARK = b" "
"""How `</w>` is kept. No word holds a space, so a text's own `</w>` is never taken for it."""

_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_ORDER = _PRINTABLE + sorted(set(range(256)) - set(_PRINTABLE))
"""The bytes in the order of GPT-2's ids."""
STAND_INS = "".join(map(chr, [*_PRINTABLE, *range(256, 512 - len(_PRINTABLE))]))
"""The printable character that GPT-2's files write for each of `BYTE_ORDER`."""

_NONE = np.zeros(0, np.uint32)


@dataclass(frozen=True, eq=False)
class SpelledWords:
    """Pieces as token ids. Word i is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: U32
    bounds: I64
    starts: I64
    """Where each token starts in the text. Empty unless it was asked for."""


class Alphabet:
    """With `glued`, `</w>` is part of a word's last character, and not a symbol of its own."""

    def __init__(self, tokens: Vocabulary, level: Level, glued: bool = False) -> None:
        self._by_character = level == "char"
        self._end = MISSING
        if level == "byte":
            self._inner = self._last = tokens.find(Spans.of(bytes([b]) for b in range(256)))
        else:
            short = tokens.spellings.take(tokens.spellings.lengths <= 4 + glued).texts()
            characters = sorted({text[0] for text in short if text})
            self._inner = _by_code_point(tokens, characters, b"")
            self._last = _by_code_point(tokens, characters, END_MARK) if glued else self._inner
            if not glued:
                self._end = int(tokens.find(Spans.of([END_MARK]))[0])

    @property
    def ids(self) -> I64:
        every = np.concatenate([self._inner, self._last, [self._end]])
        return np.unique(every[every != MISSING])

    def spell(self, pieces: Spans, whole: U32 | None = None, locate: bool = False) -> SpelledWords:
        """A piece that has an id in `whole` is that one symbol. An unknown character is `<UNK>`.
        A byte that a foreign vocabulary lacks is left out, as its own tools leave it out."""
        room = int(pieces.lengths.sum()) + len(pieces)
        ids, starts = np.empty(room, np.uint32), np.empty(room if locate else 0, np.int64)
        bounds = np.zeros(len(pieces) + 1, np.int64)
        whole = _NONE if whole is None else whole
        tables = self._inner, self._last, self._end, self._by_character
        _spell(pieces.data, pieces.starts, pieces.ends, whole, *tables, ids, bounds, starts)
        return SpelledWords(ids[: bounds[-1]], bounds, starts[: bounds[-1]])


def _by_code_point(tokens: Vocabulary, characters: list[str], suffix: bytes) -> U32:
    """The last entry stands for every code point beyond the table."""
    codes = list(map(ord, characters))
    table = np.full(max(codes, default=0) + 2, UNKNOWN_ID, np.uint32)
    found = tokens.find(Spans.of(character.encode() + suffix for character in characters))
    table[codes] = np.where(found == MISSING, UNKNOWN_ID, found)
    return table


@kernel
def _spell(
    data: U8,
    starts: I64,
    ends: I64,
    whole: U32,
    inner: U32,
    last: U32,
    end_of_word: int,
    by_character: bool,
    ids: Out[U32],
    bounds: Out[I64],
    places: Out[I64],
) -> None:
    count = 0
    for piece in range(len(starts)):
        position, end = starts[piece], ends[piece]
        while position < end + (end_of_word != MISSING):
            if position == end:
                symbol, after = end_of_word, end + 1
            elif len(whole) and whole[piece] != MISSING:
                symbol, after = whole[piece], end
            elif by_character:
                code, after = read_character(data, position)
                code = min(code, len(inner) - 1)
                symbol = last[code] if after == end else inner[code]
            else:
                symbol, after = inner[data[at(position)]], position + 1
            if symbol != MISSING:
                ids[at(count)] = symbol
                if len(places):
                    places[count] = position
                count += 1
            position = after
        bounds[piece + 1] = count

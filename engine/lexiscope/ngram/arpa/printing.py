"""Ids and logarithms in, the lines of an ARPA file out."""

import numpy as np

from lexiscope.corpus.spans import PADDING, Spans, padded
from lexiscope.native.arrays import F64, U8, U32, Out, bounds_of
from lexiscope.native.decimals import FOUR_DIGITS, write_fixed
from lexiscope.native.intrinsics import at, load_word, prefetch, store_word
from lexiscope.native.jit import inline, kernel
from lexiscope.ngram.trie import Ngrams

_DECIMALS = 7
_NUMBERS_BYTES = 32  # at most, for those of one line
_AHEAD = 32
_TAB, _SPACE, _NEWLINE, _MINUS, _POINT, _ZERO = b"\t \n-.0"


class Printer:
    def __init__(self, words: Spans) -> None:
        # Packed tight, so that more of them stay in the processor's cache.
        self._data = padded(words.joined(_SPACE))
        self._sizes = (words.lengths + 1).astype(np.uint32)
        self._bounds = bounds_of(self._sizes).astype(np.uint32)

    def lines(self, ngrams: Ngrams, log10: F64, backoffs: F64) -> memoryview:
        """`backoffs` is empty for the top order."""
        ids = ngrams.ravel()
        size = _total(self._sizes, ids) + len(ngrams) * _NUMBERS_BYTES
        text = np.empty(size + PADDING, np.uint8)
        return text[: _print(ids, log10, backoffs, self._data, self._bounds, text)].data


@kernel
def _total(sizes: U32, ids: U32) -> int:
    total = 0
    for i in range(len(ids)):
        total += sizes[ids[i]]
    return total


@inline
def _write_logarithm(text: U8, position: int, value: float) -> int:
    """Nearly all have one digit before the point, and then all eight make one machine word."""
    scaled = int(abs(value) * 10.0**_DECIMALS + 0.5)
    if not 0 < scaled < 10**8:
        return write_fixed(text, position, value, _DECIMALS)
    text[at(position)] = _MINUS
    position += value < 0
    high = scaled // 10_000
    digits = FOUR_DIGITS[at(high)] | FOUR_DIGITS[at(scaled - 10_000 * high)] << 32
    store_word(text, position + 1, digits)
    text[at(position)], text[at(position + 1)] = digits & 0xFF, _POINT
    length = 8
    while digits >> 8 * (length - 1) & 0xFF == _ZERO:
        length -= 1
    return position + length + (length > 1)


@kernel
def _print(ids: U32, log10: F64, backoffs: F64, data: U8, bounds: U32, text: Out[U8]) -> int:
    n, position = len(ids) // len(log10), 0
    for row in range(len(log10)):
        position = _write_logarithm(text, position, log10[row])
        text[at(position)] = _TAB
        position += 1
        for i in range(row * n, row * n + n):
            prefetch(data, bounds[ids[at(min(i + _AHEAD, len(ids) - 1))]])
            id = ids[at(i)]
            start, size = bounds[id] + 0, bounds[at(id + 1)] + 0 - bounds[id]
            # Two words cover nearly any token, and spare a branch that could not be predicted.
            store_word(text, position, load_word(data, start))
            store_word(text, position + 8, load_word(data, start + 8))
            offset = 16
            while offset < size:
                store_word(text, position + offset, load_word(data, start + offset))
                offset += 8
            position += size
        if len(backoffs):
            text[at(position - 1)] = _TAB
            position = _write_logarithm(text, position, backoffs[row]) + 1
        text[at(position - 1)] = _NEWLINE
    return position

"""The published split patterns as compiled scanners. `splits` has the patterns themselves.

Each `_next_*` function takes the position where a piece starts and returns where it ends.
"""

from functools import cache

import numpy as np

from lexiscope.native.arrays import I64, U8, Out
from lexiscope.native.intrinsics import at, bytes_between, trailing_zeros
from lexiscope.native.jit import inline, kernel, subroutine
from lexiscope.tokenize.unicode import (
    CASELESS,
    LETTER,
    LOWER,
    MARK,
    NUMBER,
    SPACE,
    UPPER,
    character_classes,
    read_character,
)

GPT2, CL100K, O200K, DIGITS, WORDS = range(5)

_BREAK = 64  # CR or LF
_OTHER = 128
_SYMBOL = _OTHER | MARK  # [^\s\p{L}\p{N}]
_EITHER_CASE = CASELESS | MARK
_APOSTROPHE, _BLANK, _SLASH = b"' /"
_D, _E, _L, _M, _R, _S, _T, _V = b"delmrstv"


@cache
def split_classes() -> U8:
    """The one class that the patterns see in each code point."""
    classes = (character_classes() & (LETTER | MARK | NUMBER | SPACE)).astype(np.uint8)
    classes[classes == 0] = _OTHER
    classes[[10, 13]] |= _BREAK
    return classes


@inline
def _peek(data: U8, position: int, end: int, classes: U8) -> tuple[int, int]:
    """The class of the next character (none at the end), and the position after it."""
    if position >= end:
        return 0, position
    code, after = read_character(data, position)
    return classes[at(code)] + 0, after


@subroutine
def _run(data: U8, position: int, end: int, classes: U8, wanted: int) -> int:
    """`[wanted]*`"""
    while True:
        kind, after = _peek(data, position, end, classes)
        if not kind & wanted:
            return position
        position = after


@subroutine
def _contraction(data: U8, position: int, end: int, any_case: bool) -> int:
    """`('s|'t|'re|'ve|'m|'ll|'d)?`"""
    if position + 1 >= end or data[position] != _APOSTROPHE:
        return position
    fold = 32 if any_case else 0
    first, second = data[position + 1] | fold, data[position + 2] | fold
    if first in (_S, _T, _M, _D):
        return position + 2
    long_s = any_case and data[position + 1] == 0xC5 and data[position + 2] == 0xBF  # ſ folds to s
    pair = (first in (_R, _V) and second == _E) or (first == _L and second == _L)
    return position + 3 if long_s or (pair and position + 2 < end) else position


@subroutine
def _spaces(data: U8, start: int, end: int, classes: U8, breaks: bool, whole_tail: bool) -> int:
    r"""`\s+(?!\S)|\s+`, after `\s*[\r\n]+` with `breaks`, after `\s+$` with `whole_tail`."""
    position = last = after_break = start
    while True:
        kind, after = _peek(data, position, end, classes)
        if not kind & SPACE:
            break
        last, position = position, after
        if kind & _BREAK:
            after_break = after
    if breaks and after_break > start and not (whole_tail and position == end):
        return after_break
    return position if position == end or last == start else last


@subroutine
def _next_gpt2(data: U8, start: int, end: int, classes: U8) -> int:
    after = _contraction(data, start, end, False)
    if after > start:
        return after
    kind, after = _peek(data, start + (data[start] == _BLANK), end, classes)
    if not kind or kind & SPACE:
        return _spaces(data, start, end, classes, False, False)
    wanted = LETTER if kind & LETTER else NUMBER if kind & NUMBER else _SYMBOL
    return _run(data, after, end, classes, wanted)


@subroutine
def _cased_word(data: U8, start: int, end: int, classes: U8) -> int:
    """`[upper]*[lower]+|[upper]+`, where marks and caseless letters count as both."""
    position = after_either = start
    while True:
        kind, after = _peek(data, position, end, classes)
        if kind & LOWER:
            return _run(data, after, end, classes, LOWER | _EITHER_CASE)
        if not kind & (UPPER | _EITHER_CASE):
            return after_either if after_either > start else position
        position = after
        if kind & _EITHER_CASE:
            after_either = after


@subroutine
def _next_gpt4(
    data: U8, start: int, end: int, classes: U8, o200k: bool, digits: int, whole_tail: bool
) -> int:
    """cl100k and o200k, which differ in what makes a word."""
    after = start if o200k else _contraction(data, start, end, True)
    if after > start:
        return after
    kind, after = _peek(data, start, end, classes)
    if kind & NUMBER:
        for _ in range(digits - 1):
            kind, further = _peek(data, after, end, classes)
            if kind & NUMBER:
                after = further
        return after
    following, _ = _peek(data, after, end, classes)
    letter = LETTER | MARK if o200k else LETTER
    if kind & letter or (following & letter and not kind & _BREAK):
        first = start if kind & letter else after
        if o200k:
            return _contraction(data, _cased_word(data, first, end, classes), end, True)
        return _run(data, first, end, classes, LETTER)
    if kind & _SYMBOL or (data[start] == _BLANK and following & _SYMBOL):
        after = _run(data, after, end, classes, _SYMBOL)
        while after < end and (data[after] in (10, 13) or (o200k and data[after] == _SLASH)):
            after += 1
        return after
    return _spaces(data, start, end, classes, True, whole_tail)


@inline
def _plain_starts(data: U8, start: int, end: int, family: int, digits: int) -> int:
    """Where pieces start in the next 64 bytes, as bits, for as long as they are plain ASCII
    between single spaces. Most English is, and then needs no branch for each character."""
    lower, upper = bytes_between(data, start, 97, 122), bytes_between(data, start, 65, 90)
    letter, digit = lower | upper, bytes_between(data, start, 48, 57)
    blank, apostrophe = bytes_between(data, start, 32, 32), bytes_between(data, start, 39, 39)
    symbol = bytes_between(data, start, 33, 126) & ~(letter | digit | apostrophe)
    hard = ~(letter | digit | symbol | blank) | blank & blank << 1
    if end - start < 64:
        hard |= -1 << end - start
    starts = blank | (letter & ~(letter << 1) | symbol & ~(symbol << 1)) & ~(blank << 1)
    if family == GPT2:
        starts |= digit & ~((digit | blank) << 1)
    else:
        starts &= ~(letter & (symbol & starts) << 1)  # a lone symbol leads the word after it
        starts |= digit if digits == 1 else digit & ~(digit << 1)
        hard |= digit & digit << 1 & digit << 2 & digit << 3
        if family == O200K:
            starts |= upper & lower << 1
    found: int = starts & (hard & -hard) - 1 & ~1
    return found


@kernel
def scan_pieces(
    data: U8,
    starts: I64,
    ends: I64,
    piece_starts: Out[I64],
    piece_ends: Out[I64],
    bounds: Out[I64],
    classes: U8,
    family: int,
    digits: int,
    whole_tail: bool,
) -> None:
    count = 0
    for sequence in range(len(starts)):
        position, end = starts[sequence], ends[sequence]
        while position < end:
            plain = _plain_starts(data, position, end, family, digits) if family <= O200K else 0
            if plain:
                base = position
                while plain:
                    piece_starts[at(count)] = position
                    piece_ends[at(count)] = position = base + trailing_zeros(plain)
                    plain &= plain - 1
                    count += 1
                continue
            if family == GPT2:
                after = _next_gpt2(data, position, end, classes)
            elif family == WORDS:
                position = _run(data, position, end, classes, SPACE)
                after = _run(data, position, end, classes, ~(SPACE | _BREAK))
            elif family == DIGITS:
                kind, after = _peek(data, position, end, classes)
                if not kind & NUMBER:
                    after = _run(data, after, end, classes, ~NUMBER)
            else:
                after = _next_gpt4(
                    data, position, end, classes, family == O200K, digits, whole_tail
                )
            if after > position:
                piece_starts[at(count)], piece_ends[at(count)] = position, after
                count += 1
            position = after
        bounds[sequence + 1] = count

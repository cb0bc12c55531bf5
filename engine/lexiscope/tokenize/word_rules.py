"""The rules of the `words` tokenizer, as a scanner over UTF-8.

Each rule takes a position and returns where its token ends, or 0 if it does not apply.
docs/corpora.md lists the rules with examples.
"""

import numpy as np

from lexiscope.corpus.abbreviations import ABBREVIATIONS
from lexiscope.corpus.spans import Block, Pieces
from lexiscope.native.arrays import I64, U8, U16, Out
from lexiscope.native.intrinsics import at, bytes_between, load_word, trailing_zeros
from lexiscope.native.jit import inline, kernel, subroutine
from lexiscope.tokenize.characters import UNKNOWN_LENGTH, spells_unknown
from lexiscope.tokenize.scanning import scan
from lexiscope.tokenize.unicode import (
    JOINER,
    LETTER,
    LOWER,
    MARK,
    NUMBER,
    SPACE,
    UNSPACED,
    UPPER,
    character_classes,
    read_character,
)


def _packed(word: str) -> int:
    return int.from_bytes(word.encode(), "little")


_ALPHANUMERIC = LETTER | NUMBER
_DOT, _COMMA, _COLON, _SLASH, _HYPHEN, _UNDERSCORE, _AMPERSAND, _AT, _HASH = b".,:/-_&@#"
_APOSTROPHE, _PLUS, _PERCENT, _OPEN, _CLOSE, _QUOTE, _LESS, _GREATER = b"'+%()\"<>"
_CURLY_APOSTROPHE, _ZERO_WIDTH_JOINER = ord("’"), 0x200D
_FIRST_FLAG, _LAST_FLAG = 0x1F1E6, 0x1F1FF
_SENTENCE_PUNCTUATION = tuple(b".,;:!?']}*")
_SCHEME_END, _WWW, _LETTER_A, _LETTER_I = map(_packed, ("://", "www", "a", "i"))
_LONGEST_MAILBOX = 64
_ABBREVIATIONS = np.array([_packed(word) for word in sorted(ABBREVIATIONS)], np.int64)


def cut_words(block: Block) -> Pieces:
    return scan(block, _scan, character_classes(), _ABBREVIATIONS)


@subroutine
def _peek(data: U8, position: int, end: int, classes: U16) -> tuple[int, int, int]:
    """The character here, its class and the position after it. The end reads as a space."""
    if position >= end:
        return 32, SPACE, end
    character, after = read_character(data, position)
    return character, classes[at(character)] + 0, after


@inline
def _in_word(kind: int) -> bool:
    return kind & _ALPHANUMERIC != 0 and kind & UNSPACED == 0


@inline
def _lower_case(data: U8, start: int, end: int) -> int:
    """A short ASCII word as one integer, in lower case. A longer one gives 0."""
    if end - start > 7:
        return 0
    word: int = (load_word(data, start) | 0x2020202020202020) & (1 << 8 * (end - start)) - 1
    return word


@subroutine
def _run(data: U8, position: int, end: int, classes: U16) -> tuple[int, int, int]:
    """Letters and digits with their marks: the end, how many, and the class of the last."""
    count = last = 0
    while True:
        character, kind, after = _peek(data, position, end, classes)
        if _in_word(kind) or character == _UNDERSCORE:
            count += 1
            last = kind
        elif not kind & (MARK | JOINER):
            return position, count, last
        position = after


@subroutine
def _url(data: U8, start: int, position: int, end: int, classes: U16) -> int:
    """`https://…` or `www.…`, less the punctuation of the sentence around it."""
    scheme = load_word(data, position) & 0xFFFFFF == _SCHEME_END
    if not (scheme or (data[position] == _DOT and _lower_case(data, start, position) == _WWW)):
        return 0
    last = depth = 0
    while True:
        character, kind, position = _peek(data, position, end, classes)
        depth += (character == _OPEN) - (character == _CLOSE)
        foreign_punctuation = character > 127 and not kind & (_ALPHANUMERIC | MARK)
        delimiter = character in (_QUOTE, _LESS, _GREATER)
        if kind & SPACE or foreign_punctuation or delimiter or depth < 0:
            return last
        if character not in _SENTENCE_PUNCTUATION and character != _OPEN:
            last = position


@subroutine
def _email(data: U8, position: int, end: int, classes: U16) -> int:
    """The rest of an address whose mailbox has begun."""
    limit = position + _LONGEST_MAILBOX
    last = 0
    in_domain = dotted = False
    while in_domain or position < limit:
        character, kind, position = _peek(data, position, end, classes)
        if _in_word(kind) or kind & MARK:
            last = position if dotted else last
        elif character == _AT and not in_domain:
            in_domain = True
        elif character in (_DOT, _HYPHEN):
            if in_domain and not _in_word(_peek(data, position, end, classes)[1]):
                break
            dotted |= in_domain and character == _DOT
        elif in_domain or character not in (_UNDERSCORE, _PLUS, _PERCENT):
            break
    return last


@subroutine
def _word(data: U8, start: int, end: int, classes: U16, abbreviations: I64) -> int:
    """Runs of letters and digits, and the punctuation that belongs inside or after them."""
    position, length, last = _run(data, start, end, classes)
    if found := _url(data, start, position, end, classes) or _email(data, position, end, classes):
        return found
    dotted = False
    while True:
        joiner, _, after = _peek(data, position, end, classes)
        following = _peek(data, after, end, classes)[1]
        if not _in_word(following) or joiner == 32:
            break
        run_end, run_length, run_last = _run(data, after, end, classes)
        if last & following & NUMBER and joiner in (_DOT, _COMMA, _COLON, _SLASH):
            pass  # 3.14  1,000  10:30  01/02/2023
        elif joiner == _DOT and last & LETTER and following & LETTER:
            if not (following & LOWER or (length <= 2 and run_length == 1)):  # a.com  U.S  Ph.D
                break
            dotted = True
        elif joiner not in (_HYPHEN, _APOSTROPHE, _CURLY_APOSTROPHE, _AMPERSAND):
            break
        position, length, last = run_end, run_length, run_last
    if joiner != _DOT or not last & LETTER or (after < end and data[after] == _DOT):
        return position
    word = _lower_case(data, start, position)
    alone = length == 1 and read_character(data, start)[1] == position
    initial = alone and after < end and (word < 128 or last & UPPER != 0)
    keeps_dot = (dotted and length == 1) or (initial and word not in (_LETTER_A, _LETTER_I))
    for abbreviation in abbreviations:
        keeps_dot |= word == abbreviation
    return after if keeps_dot else position


@subroutine
def _symbol(data: U8, start: int, end: int, classes: U16) -> int:
    """One character with its marks, a whole emoji, or a run of dots or dashes."""
    previous, _, position = _peek(data, start, end, classes)
    half_a_flag = _FIRST_FLAG <= previous <= _LAST_FLAG
    while True:
        character, kind, after = _peek(data, position, end, classes)
        if not (
            kind & (MARK | JOINER)
            or (previous == _ZERO_WIDTH_JOINER and not kind & (SPACE | _ALPHANUMERIC))
            or (character == previous and character in (_DOT, _HYPHEN))
            or (half_a_flag and _FIRST_FLAG <= character <= _LAST_FLAG)
        ):
            return position
        previous, position, half_a_flag = character, after, False


@subroutine
def _token(data: U8, start: int, end: int, classes: U16, abbreviations: I64) -> int:
    character, kind, after = _peek(data, start, end, classes)
    if _in_word(kind) or character == _UNDERSCORE:
        return _word(data, start, end, classes, abbreviations)
    if spells_unknown(data, start, end):
        return start + UNKNOWN_LENGTH
    if character in (_HASH, _AT) and _in_word(_peek(data, after, end, classes)[1]):
        return _run(data, after, end, classes)[0]
    return _symbol(data, start, end, classes)


@kernel
def _scan(
    data: U8,
    starts: I64,
    ends: I64,
    piece_starts: Out[I64],
    piece_ends: Out[I64],
    bounds: Out[I64],
    classes: U16,
    abbreviations: I64,
) -> None:
    count = 0
    for sequence in range(len(starts)):
        start, end = starts[sequence], ends[sequence]
        while start < end:
            # Most tokens are ASCII letters and then a space, which needs none of the rules.
            letters = bytes_between(data, start, 65, 90) | bytes_between(data, start, 97, 122)
            stop = start + trailing_zeros(~letters)
            if start < stop < end and data[at(stop)] == 32:
                after = stop + 1
            else:
                _, kind, after = _peek(data, start, end, classes)
                if kind & SPACE:
                    start = after
                    continue
                stop = after = _token(data, start, end, classes, abbreviations)
            piece_starts[at(count)], piece_ends[at(count)] = start, stop
            count += 1
            start = after
        bounds[sequence + 1] = count

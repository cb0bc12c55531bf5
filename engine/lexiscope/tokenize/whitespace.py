"""Tokens are whatever lies between ASCII white space, as KenLM and word2vec read text."""

from lexiscope.corpus.spans import Block, Pieces
from lexiscope.native.arrays import I64, U8, Out
from lexiscope.native.intrinsics import at, bytes_between, shift_right, trailing_zeros
from lexiscope.native.jit import inline, kernel
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.scanning import scan


class Whitespace(LookupTokenizer):
    """
    >>> Whitespace().split("Isn't it, though?")
    ["Isn't", 'it,', 'though?']
    """

    kind = "whitespace"

    def cut(self, block: Block) -> Pieces:
        return scan(block, _scan)


@inline
def _write_positions(mask: int, base: int, positions: I64, count: int) -> int:
    while mask:
        positions[at(count)] = base + trailing_zeros(mask)
        mask &= mask - 1
        count += 1
    return count


@kernel
def _scan(
    data: U8, starts: I64, ends: I64, piece_starts: Out[I64], piece_ends: Out[I64], bounds: Out[I64]
) -> None:
    """Classify 64 bytes at a time, as bits. A token starts or ends wherever the bit changes."""
    opened = closed = 0
    for sequence in range(len(starts)):
        carry = 0
        for base in range(starts[sequence], ends[sequence] + 1, 64):
            filled = ~(bytes_between(data, base, 9, 13) | bytes_between(data, base, 32, 32))
            if ends[sequence] - base < 64:
                filled &= (1 << ends[sequence] - base) - 1
            before = filled << 1 | carry
            opened = _write_positions(filled & ~before, base, piece_starts, opened)
            closed = _write_positions(before & ~filled, base, piece_ends, closed)
            carry = shift_right(filled, 63)
        bounds[sequence + 1] = opened
